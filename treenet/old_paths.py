"""The paths from which released notebooks import, each leading to where its names live."""

import sys
from importlib import import_module
from types import ModuleType

from treenet.models.literal import Literal
from treenet.rules import excludes, implies

MOVED = {
    "treenet.dataset": ["treenet.data.dataset"],
    "treenet.network": ["treenet.models.activations", "treenet.models.network"],
    "treenet.splits": ["treenet.tree"],
    "treenet.parts": [],
    "treenet.parts.progress": ["treenet.progress"],
}
for part in ("cases", "raw", "rows", "text"):
    MOVED[f"treenet.parts.{part}"] = [f"treenet.data.{part}"]
for part in ("inputs", "literal", "model", "node", "training"):
    MOVED[f"treenet.parts.{part}"] = [f"treenet.models.{part}"]


def keep_alive() -> None:
    """Make each old path a module with the same names in it."""
    for function in (implies, excludes):  # released notebooks call these as `a.implies(b)`
        setattr(Literal, function.__name__, function)
    for old, homes in MOVED.items():
        module = sys.modules[old] = ModuleType(old, f"An old path to {' and '.join(homes)}.")
        for home in homes:
            vars(module).update({k: x for k, x in vars(import_module(home)).items() if k[0] != "_"})
        package, _, name = old.rpartition(".")
        setattr(sys.modules[package], name, module)
