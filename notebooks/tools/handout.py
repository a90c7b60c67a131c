"""Make the students' copy of the course, with no solutions and no hidden tests in it."""

from __future__ import annotations

import argparse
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
from sources import NOTEBOOKS, ROOT, Source, assignments, choose, lessons

LIST = NOTEBOOKS / "for_students.txt"
LINK = re.compile(  # code, which stays as it is; or a link's words, and its file
    r"```.*?```|`[^`\n]*`|\[([^][]+)\]\((?!\w+:)([^)#\s]+)[^)\s]*\)", re.S
)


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
        write(students_files(choose(lessons() + assignments(), options.names)), options.out)
    except (TreenetError, OSError) as error:
        print(f"handout: {error}", file=sys.stderr)
        return 2
    print(f"{options.out} is ready. In it, students run `python run.py lab`.")
    return 0


def students_files(sources: list[Source]) -> dict[str, bytes]:
    """All that students get, by its path in the project: these notebooks, their data, the list."""
    paths = listed() + [path for source in sources for path in source.data_files(hidden=False)]
    files = {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in paths}
    notebooks = {s.student_path.relative_to(ROOT).as_posix(): with_outputs(s) for s in sources}
    names = [*files, *notebooks]
    present = {*names, *(folder.as_posix() for name in names for folder in Path(name).parents)}
    for name in [name for name in files if name.endswith(".md")]:
        files[name] = unlinked(name, files[name].decode(), present).encode()
    for name, notebook in notebooks.items():
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = unlinked(name, cell.source, present)
        files[name] = f"{nbformat.writes(notebook)}\n".encode()
    return files


def listed() -> list[Path]:
    """The files that the list names."""
    paths = []
    for line in map(str.strip, LIST.read_text(encoding="utf-8-sig").splitlines()):
        if line and not line.startswith("#"):
            found = [path for path in sorted(ROOT.glob(line.lstrip("/"))) if path.is_file()]
            require(found, f"{LIST} names {line}, but {ROOT} has no such file")
            paths += [path for path in found if "/." not in f"/{path.relative_to(ROOT).as_posix()}"]
    return paths


def with_outputs(source: Source) -> nbformat.NotebookNode:
    """The student's notebook, made from its source. The saved one gives only the outputs."""
    check(source)
    made, saved = source.notebook(solved=False), nbformat.read(source.student_path, as_version=4)
    for cell, run in zip(made.cells, [cell for cell in saved.cells if cell.source.strip()]):
        cell.update({key: run[key] for key in ("outputs", "execution_count") if key in run})
    return made


def unlinked(name: str, page: str, present: set[str]) -> str:
    """A page with plain words in place of each link to a file that stays behind."""

    def mend(link: re.Match[str]) -> str:
        folder = posixpath.dirname(name)
        if not link[2] or posixpath.normpath(posixpath.join(folder, link[2])) in present:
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
    else:
        write_into(out, files)


def write_into(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        make_folder((folder / name).parent)
        (folder / name).write_bytes(content)


if __name__ == "__main__":
    sys.exit(main())
