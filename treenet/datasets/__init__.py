"""The tables that ship with the package. tables/CREDITS.md says who made them."""

from __future__ import annotations

from pathlib import Path

from treenet.data.dataset import Dataset
from treenet.errors import require
from treenet.io.tables.reading import read

__all__ = ["NAMES", "load"]

FILES = {
    path.name.split(".")[0]: path
    for path in sorted(Path(__file__).with_name("tables").glob("*.csv*"))
}
NAMES = tuple(FILES)
REGRESSION = ("auto-mpg", "concrete")  # their targets are numbers


def load(name: str) -> Dataset:
    """A shipped table, such as "iris". `treenet.datasets.NAMES` lists them.

    "auto-mpg" and "concrete" have a numeric target; the others have classes.
    """
    known = f"there are {', '.join(NAMES)}. For a file of your own, use treenet.read"
    require(name in NAMES, f"no shipped table is called {name!r}; {known}")
    return read(FILES[name], regression=name in REGRESSION)
