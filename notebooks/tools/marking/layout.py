"""An assignment's cells as nbgrader wants them, and the parts that they give marks for."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from cells import CAPTIONS, HIDDEN_TESTS, SOLUTION, Cell, SourceError

HEADING = re.compile(r"^### Exercise (\d+)(.*)", re.M)
LABEL = re.compile(r":? *(?P<name>.*?)(?: *\((?P<marks>\d+) marks?\))? *")
MARKS = re.compile(r"(\d+) marks?\)")
PREFACE = """\
## Kept for the marking

The folded cells below are for the marking's own tests, so leave them as they are."""


class Part(NamedTuple):
    """Code that raises an error, or earns all its marks. Code worth none prepares for the rest."""

    name: str
    marks: int
    code: str


def for_marking(cells: list[Cell]) -> list[Cell]:
    """Give each cell its role, each written answer its own cell, and put the hidden tests last."""
    shown: list[Cell] = []
    tests: list[Cell] = []
    exercise, marks = "", 0
    for cell in [piece for whole in cells for piece in _answers_apart(whole) if piece.text.strip()]:
        if cell.kind == "markdown" and (headings := HEADING.findall(cell.text)):
            exercise, title = headings[-1]
            marks = int(found[1]) if "written" in title and (found := MARKS.search(title)) else 0
        if "hidden-tests" in cell.tags:
            tests.append(_as_test(cell, exercise, tests))
            continue
        if SOLUTION.search(cell.text):
            by_hand = cell.kind == "markdown"
            name = f"{'written' if by_hand else 'answer'}-{exercise}"
            _cast(cell, name, shown, solution=True, points=marks if by_hand else None)
            marks *= not by_hand  # an exercise's marks go to its first written answer
        elif cell.hidden:
            _cast(cell, f"check-{exercise}", shown)
        shown.append(cell)
    return shown + [Cell("markdown", PREFACE, test.line) for test in tests[:1]] + tests


def parts(cells: list[Cell]) -> list[Part]:
    """The hidden tests among an assignment's cells."""
    return [Part(cell.name, cell.nbgrader["points"], cell.text) for cell in cells if cell.name]


def _as_test(cell: Cell, exercise: str, before: list[Cell]) -> Cell:
    test = HIDDEN_TESTS.match(cell.text)
    label = LABEL.fullmatch(test[1]) if test else None
    if not test or not label or re.search(r"\(.*(mark|point)", label["name"]):
        raise SourceError(f"line {cell.line}: write `### BEGIN HIDDEN TESTS: name (2 marks)`")
    marks = int(label["marks"] or 1)
    name = f"{exercise if marks else ''} {label['name'] or f'test {len(before) + 1}'}".strip()
    if marks and any(part.marks and part.name == name for part in parts(before)):
        raise SourceError(f"two hidden tests are called {name!r}")
    caption = f"{CAPTIONS['hidden-tests']} {name} ({marks} mark{'s' * (marks != 1)})"
    text = f"{caption}\n### BEGIN HIDDEN TESTS\n{test[2]}### END HIDDEN TESTS"
    cell = replace(cell, text=text, name=name)
    _cast(cell, re.sub(r"\W+", "-", name, flags=re.A), before, points=marks)
    return cell


def _answers_apart(cell: Cell) -> list[Cell]:
    if cell.kind == "code":
        return [cell]
    answers = [edge for answer in SOLUTION.finditer(cell.text) for edge in answer.span()]
    edges = sorted({0, *answers})
    return [
        Cell("markdown", cell.text[start:end], cell.line, [] if start else cell.tags)
        for start, end in zip(edges, [*edges[1:], None])
    ]


def _cast(
    cell: Cell, name: str, before: list[Cell], *, solution: bool = False, points: int | None = None
) -> None:
    """Write nbgrader's metadata. Its ids come from the exercises' numbers, so edits keep them."""
    repeats = sum(c.nbgrader.get("grade_id", "").rpartition("-")[0] == name for c in before)
    cell.nbgrader = {
        "schema_version": 3,
        "grade_id": f"{name}-{repeats + 1}",
        "grade": points is not None,
        "solution": solution,
        "locked": not solution,
        "task": False,
    } | ({} if points is None else {"points": points})
