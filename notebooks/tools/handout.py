"""Make the students' copy of the course, with no solutions and no hidden tests in it."""

from __future__ import annotations

import argparse
import glob
import io
import posixpath
import re
import sys
import zipfile
from pathlib import Path

import nbformat

from treenet.errors import TreenetError, require
from treenet.io.atomic import make_folder, write_atomically

from build import check
from sources import ROOT, Source, assignments, choose, lessons

GIVEN = [  # only what is named here goes out, so a teacher's own files stay behind
    *("run.py", "README.md", "LICENSE", "pyproject.toml", "requirements.txt", "runtime.txt"),
    *("notebooks/*.md", "treenet/**/*", "docs/**/*"),
]
FOR_TEACHERS = {"teaching.md", "homework.md", "writing-lessons.md", "contributing.md"}
LINK = re.compile(r"\[([^][]+)\]\((?!\w+:)([^)#\s]+)[^)\s]*\)")  # its words, and its file


def main(words: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python run.py handout", description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="the notebooks, such as 01 02 hw1 (default: all)"
    )
    parser.add_argument(
        "-o", "--out", type=Path, default=ROOT / "handout", help="a new folder, or a name.zip"
    )
    options = parser.parse_args(words)
    try:
        write(contents(choose(lessons() + assignments(), options.names)), options.out)
    except (TreenetError, OSError) as error:
        print(f"handout: {error}", file=sys.stderr)
        return 2
    print(f"{options.out} is ready. In it, students run `python run.py lab`.")
    return 0


def contents(sources: list[Source]) -> dict[str, bytes]:
    for source in sources:
        check(source)  # a solution that was typed into the student's notebook must not go out
    notebooks = [source.student_path.relative_to(ROOT).as_posix() for source in sources]
    return for_students([*GIVEN, *map(glob.escape, notebooks)])


def for_students(patterns: list[str]) -> dict[str, bytes]:
    """The project's files that match, but for the teachers' pages, with no link left dead."""
    paths = [path for pattern in patterns for path in sorted(ROOT.glob(pattern)) if path.is_file()]
    files = {path.relative_to(ROOT): path for path in paths}
    given = {
        place.as_posix(): path.read_bytes()
        for place, path in files.items()
        if place.name not in FOR_TEACHERS
        and not any(part.startswith((".", "__pycache__")) for part in place.parts)
    }
    present = {*given, *(folder.as_posix() for name in given for folder in Path(name).parents)}
    for name, content in given.items():
        if name.endswith(".md"):
            given[name] = unlinked(name, content.decode(), present).encode()
        elif name.endswith(".ipynb"):
            notebook = nbformat.reads(content.decode(), as_version=4)
            for cell in notebook.cells:
                if cell.cell_type == "markdown":
                    cell.source = unlinked(name, cell.source, present)
            given[name] = f"{nbformat.writes(notebook)}\n".encode()
    return given


def unlinked(name: str, page: str, present: set[str]) -> str:
    """A page with plain words in place of each link to a file that stays behind."""

    def mend(link: re.Match[str]) -> str:
        if posixpath.normpath(posixpath.join(posixpath.dirname(name), link[2])) in present:
            return link[0]
        return link[1] + " (not in this copy)" * (not link[2].endswith(".ipynb"))

    return LINK.sub(mend, page)


def write(files: dict[str, bytes], out: Path) -> None:
    require(not out.exists(), f"{out} exists: remove it, or choose a new name with -o")
    if out.suffix.lower() == ".zip":
        with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
            for name, content in files.items():
                packed.writestr(f"{out.stem}/{name}", content)
        write_atomically(out, archive.getvalue())
        return
    for name, content in files.items():
        make_folder((out / name).parent)
        (out / name).write_bytes(content)


if __name__ == "__main__":
    sys.exit(main())
