"""Pencil-and-paper problems, a different one for each student, each with a worked key.

>>> [problem.sheet.title for problem in make("id3", count=2)]
['Grow a tree with ID3: problem 1 (seed 0)', 'Grow a tree with ID3: problem 2 (seed 0)']
"""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from treenet.course.problems import networks, trees
from treenet.course.problems.problem import Problem
from treenet.course.steps.markup import NEW_PAGE, page
from treenet.errors import require, require_whole
from treenet.io.atomic import expand, make_folder, write_atomically

MOST = 1000
KINDS = {  # each draws a problem at random, and gives None if that one would not do
    "id3": trees.id3,
    "pruning": trees.pruning,
    "rules": trees.rules,
    "compiling": networks.compiling,
    "backprop": networks.backprop,
}


def make(kind: str, count: int = 30, *, seed: int = 0) -> list[Problem]:
    """So many different problems. A larger count adds to the set, and changes none of it."""
    require(kind in KINDS, f"the kinds of problem are {', '.join(KINDS)}, not {kind!r}")
    require_whole("count", count, least=1)
    require(count <= MOST, f"count must be {MOST} or less, not {count}")
    require_whole("seed", seed, least=0)
    rng = np.random.default_rng(seed)
    found: dict[str, Problem] = {}
    while len(found) < count:
        if problem := KINDS[kind](rng):
            sheet, key, given = problem
            title = f"{sheet.title}: problem {len(found) + 1} (seed {seed})"
            key = replace(key, title=f"KEY. {title}")
            found.setdefault(repr(given), Problem(replace(sheet, title=title), key, given))
    return list(found.values())


def write(kind: str, out: str | os.PathLike[str], count: int = 30, *, seed: int = 0) -> list[Path]:
    """Write `out/worksheets/KIND-01.html`, `out/keys/KIND-01-key.html` and so on.

    For printing, `out/KIND-worksheets-01-to-30.html` holds them all, each on a new page, and
    `out/KIND-keys-01-to-30.html` the keys. Those two come last in the list of files.

    No file is replaced by a different one: its worksheet may have been handed out already.
    """
    pages, folder, sheets, keys = {}, expand(out), [], []
    for n, (sheet, key, _) in enumerate(make(kind, count, seed=seed), start=1):
        sheets.append(sheet.html())
        keys.append(key.html())
        pages[folder / "worksheets" / f"{kind}-{n:02}.html"] = page(sheet.title, sheets[-1])
        pages[folder / "keys" / f"{kind}-{n:02}-key.html"] = page(key.title, keys[-1])
    for name, bodies in [("worksheets", sheets), ("keys", keys)]:
        together = page(f"{kind} {name}", NEW_PAGE.join(bodies))
        pages[folder / f"{kind}-{name}-01-to-{count:02}.html"] = together
    for path, text in pages.items():
        same = not path.exists() or (path.is_file() and path.read_bytes() == text.encode())
        require(same, f"{path} is there already, and differs; choose another folder, or remove it")
    for name in ("worksheets", "keys"):
        make_folder(folder / name)
    for path, text in pages.items():
        write_atomically(path, text.encode())
    return list(pages)
