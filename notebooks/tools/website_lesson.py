"""A built lesson as HTML, with each solution folded under its exercise."""

from __future__ import annotations

import os
import re
from difflib import SequenceMatcher
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbformat import NotebookNode, v4

from cells import HIDDEN
from website_cells import render


class Lesson:
    def __init__(self, path: Path) -> None:
        self.path, self.page = path, f"{path.stem}.html"
        self.student, self.solved = _cells(path), _cells(path.parent / "solutions" / path.name)
        heading, *opening = self.student[0].source.split("\n\n")[:4]
        self.title = heading.splitlines()[0].removeprefix("# ")
        leads_on = opening and opening[0].endswith(":")  # into a quotation, say
        self.puzzle = "\n\n".join(opening if leads_on else opening[:1])

    def cells(self) -> list[NotebookNode]:
        """The student's cells. What the solved notebook has in their place follows, folded."""
        ours, theirs = (  # the solutions lie one folder deeper, so their links differ
            [cell.source.replace("../", "") for cell in cells]
            for cells in (self.student, self.solved)
        )
        made = []
        for kind, i, j, k, m in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
            blanks, fulls = self.student[i:j], self.solved[k:m]
            if kind == "replace" and len(blanks) == len(fulls):
                made += [cell for pair in zip(blanks, fulls) for cell in _exercise(*pair)]
            else:
                made += blanks + ([] if kind == "equal" else _folded("Solution", fulls))
        return made

    def html(self) -> str:
        page = BeautifulSoup(render(self.cells()), "html.parser")
        for summary in ("Solution", "Answer"):
            for cell in page.select(f".celltag_{summary}"):
                cell.wrap(page.new_tag("details"))
                cell.insert_before(page.new_tag("summary", string=summary))
        return relinked(str(page))


def relinked(html: str) -> str:
    """Point links at the site's pages. A link to another of the project's files gives its name."""
    page = BeautifulSoup(html, "html.parser")
    for link in page.select("a[href]"):
        url = str(link["href"])
        if re.match(r"\d\w+\.(ipynb|html)|GLOSSARY\.md", url):
            link["href"] = re.sub(r"\.\w+", ".html", url, count=1)
        elif not re.match("https?:|#", url):
            place = os.path.normpath(f"notebooks/{url}").replace(os.sep, "/")
            if place not in link.text:
                link.append(f" in {place}")
            link.unwrap()
    return str(page)


def _exercise(blank: NotebookNode, full: NotebookNode) -> list[NotebookNode]:
    if blank.cell_type == "code":
        full.source = re.sub(r" *### (BEGIN|END) .*\n?", "", full.source)
        return [blank, *_folded("Solution", [full])]
    shared = os.path.commonprefix([blank.source, full.source]).rpartition("\n")[0]
    answer = full.source.removeprefix(shared).strip().removeprefix("**Answer.**")
    return [v4.new_markdown_cell(shared), *_folded("Answer", [v4.new_markdown_cell(answer)])]


def _folded(summary: str, cells: list[NotebookNode]) -> list[NotebookNode]:
    for cell in cells:
        cell.metadata.tags = [summary]  # nbconvert makes a class of it
    return cells


def _cells(path: Path) -> list[NotebookNode]:
    cells = nbformat.read(path, as_version=4).cells
    return [cell for cell in cells if not HIDDEN & set(cell.metadata.get("tags", []))]
