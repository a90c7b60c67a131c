"""Imports run one way, the heart stays small, and the public names stay."""

import ast
import importlib
import inspect
import pkgutil
import re
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest
from helpers import ROOT

import treenet as tn

LINE = [
    "dataset",
    "splits",
    "choosing",
    "tree",
    "pruning",
    "rules",
    "network",
    "compiler",
    "backprop",
]
LAYERS = [
    {*LINE, "errors", "parts", "fast"},
    {"evaluate", "extras"},
    {"estimators"},
    {"io", "datasets"},
    {"plot", "course"},
    {"papers"},
    {"cli", "__main__"},
]
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "treenet").rglob("*.py")
}


def imports(module):
    """The package's own modules that this one imports, at the top or inside a function."""
    found = set()
    for node in ast.walk(ast.parse(FILES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            inside = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {name if name in FILES else node.module for name in inside}
    return found & FILES.keys() - {"treenet"}


GRAPH = {module: imports(module) for module in FILES if module != "treenet"}


def layer(module):
    return next(i for i, names in enumerate(LAYERS) if module.split(".")[1] in names)


def test_the_top_of_the_package_is_the_line():
    top = {path.stem for path in (ROOT / "treenet").glob("*.py")}
    assert top == {*LINE, "errors", "__init__", "__main__"}


def test_no_module_imports_from_a_later_layer():
    assert not [(m, other) for m in GRAPH for other in GRAPH[m] if layer(other) > layer(m)]


def test_each_step_of_the_line_imports_only_earlier_steps():
    steps = [f"treenet.{name}" for name in LINE]
    for i, step in enumerate(steps):
        assert not GRAPH[step] & set(steps[i:]), step


def test_there_is_no_import_cycle():
    assert set(TopologicalSorter(GRAPH).static_order()) == set(GRAPH)


@pytest.mark.parametrize("name", ["tree", "rules", "compiler", "backprop"])
def test_the_heart_stays_short(name):
    assert len(FILES[f"treenet.{name}"].read_text(encoding="utf-8").splitlines()) < 200


def test_importing_treenet_loads_only_numpy():
    code = "import sys, treenet; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "treenet.tree" in loaded.split()
    assert not {"matplotlib", "sklearn", "scipy", "pandas", "IPython"} & set(loaded.split())


PUBLIC = [
    line.replace("(", " ").replace(")", "").replace(",", "").split()
    for line in (ROOT / "tests" / "public_names.txt").read_text().splitlines()
    if line and not line.startswith("#")
]


def test_every_public_name_keeps_its_arguments():
    """Those before a * may be passed by position, so they must also keep their places."""
    for name, *promised in PUBLIC:
        thing = pkgutil.resolve_name(name)
        if promised:
            actual = inspect.signature(thing).parameters
            placed = promised[: promised.index("*")] if "*" in promised else promised
            assert [p for p in actual if p != "self"][: len(placed)] == placed, name
            assert set(promised) - {"*"} <= set(actual), name


def test_nothing_is_exported_by_accident():
    listed = {name for name, *_ in PUBLIC}
    for module in FILES.keys() - {"treenet.__main__", "treenet.plot.lessons"}:
        for name in getattr(importlib.import_module(module), "__all__", ()):
            again = name in tn.__all__ and f"treenet.{name}" in listed
            assert again or f"{module}.{name}" in listed


def test_the_manual_mentions_every_public_name():
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    words = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`[^`]+`", manual, re.DOTALL))))
    assert not [name for name, *_ in PUBLIC if name.rpartition(".")[2] not in words]
