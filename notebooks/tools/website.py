"""Make one site of the lessons, the homework and the manual. It needs no server or network."""

from __future__ import annotations

import argparse
import posixpath
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from treenet.errors import TreenetError, require
from treenet.io.atomic import make_folder, write_atomically

import website_live
from handout import students_files, write_into
from sources import ROOT, Source, assignments, choose, lessons
from website_notebooks import page_cells
from website_reference import reference_pages
from website_shared import copy_mathjax

SETTINGS = Path(__file__).with_name("website_sphinx")
STAMP = '<meta name="generator" content="treenet">'  # in each page of a site that has no RECORD
RECORD = ".treenet-site"  # the names of the files that the last build wrote
LINK = re.compile(r"(```.*?```|`[^`\n]*`)|(!?)\[([^][]+)\]\((?!\w+:)([^)#\s]+)([^)\s]*)\)", re.S)
WELCOME = """\
# treenet

From a decision tree to a neural network, and back. These pages show the lessons with their saved
results. To move the sliders and try the exercises, """
AT_HOME = "run `python run.py lab` in your own copy."
IN_BROWSER = f"""\
choose **Run this in your browser** at the top of a page. There is nothing to install.
<a href="{website_live.address(website_live.WORKSHOP)}">The workshop</a> shows how to change the
algorithms, use your own table and hand in your homework."""
GUIDE = """\
[The plan of the course](README.md) says which lessons come first, and the
[glossary](GLOSSARY.md) explains its terms. Below are the [lessons](#lessons), the
[homework](#homework), the [manual](#manual) and a [reference](#reference) to each function."""


def main(words: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python run.py site", description=__doc__, allow_abbrev=False
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="such as 01 hw1 (default: all)")
    parser.add_argument("-o", "--out", type=Path, metavar="DIR", help="default: site")
    parser.add_argument("--live", action="store_true", help="add an edition that runs in a browser")
    parser.add_argument("--pyodide", type=Path, metavar="DIR", help="bundle this copy of Pyodide")
    options = parser.parse_args(words)
    if options.pyodide and not options.live:
        parser.error("--pyodide needs --live")
    folder = options.out or ROOT / "site"
    try:
        sources = choose(lessons() + assignments(), options.names)
        export(folder, sources, live=options.live, pyodide=options.pyodide)
    except (TreenetError, OSError) as error:
        print(f"site: {error}", file=sys.stderr)
        return 2
    if options.live:
        place = f' "{folder}"' if options.out else ""
        print(f"Put {folder} on any static host, or try it here: python run.py serve{place}")
    else:
        print(f"Open {(folder / 'index.html').resolve().as_uri()}")
    return 0


def export(
    folder: Path, sources: list[Source], *, live: bool = False, pyodide: Path | None = None
) -> None:
    """Build the site elsewhere, and only then put it in `folder`."""
    with tempfile.TemporaryDirectory() as scratch:
        made = render(gather(sources, live), Path(scratch))
    stale = replaceable(folder, made)
    if live:
        edition = folder / website_live.FOLDER
        ours = not edition.exists() or (edition / website_live.MARK).is_file()
        require(ours, f"{edition} is not one of our pages: choose another folder")
        website_live.build(edition, pyodide, sources=sources)
    make_folder(folder)
    for path in stale:
        path.unlink()
    write_atomically(folder / RECORD, "\n".join(made).encode())
    write_into(folder, made)


def replaceable(folder: Path, made: dict[str, bytes]) -> list[Path]:
    """The files that an earlier build left in the folder. No other file may be in the way."""
    record = folder / RECORD
    recorded = set(record.read_text(encoding="utf-8").splitlines() if record.exists() else [])
    found = []
    for path in filter(Path.is_file, folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if name in recorded:
            found.append(path)
        elif name in made and (content := path.read_bytes()) != made[name]:
            require(STAMP.encode() in content, f"{path} is not ours: choose another folder")
    return found


def gather(sources: list[Source], live: bool) -> dict[str, bytes]:
    """What Sphinx reads: the students' files, with the notebooks' folder as the top."""
    files = students_files(sources)
    given = {_place(name): content for name, content in files.items()}
    for name in [name for name in files if name.endswith(".md")]:
        given[_place(name)] = relinked(name, files[name].decode(), files).encode()
    contents: dict[str, list[str]] = {"Lessons": ["README.md"], "Homework": []}
    puzzles = []
    for source in sources:
        name = source.student_path.relative_to(ROOT).as_posix()
        place, notebook = _place(name), nbformat.reads(files[name].decode(), as_version=4)
        is_lesson = "/" not in place
        notebook.cells = page_cells(notebook, source if is_lesson else None)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = relinked(name, cell.source, files)
        contents["Lessons" if is_lesson else "Homework"].append(place)
        if is_lesson:
            puzzles.append(_puzzle(notebook, place))
        if live:
            address = "../" * place.count("/") + website_live.address(place)
            link = f'<p><a class="live" href="{address}">Run this in your browser</a></p>'
            title, _, rest = notebook.cells[0].source.partition("\n")
            notebook.cells[0].source = f"{title}\n\n{link}\n\n{rest}"
        given[place] = nbformat.writes(notebook).encode()
    manual = [name for name in given if name.endswith(".md") and name != "README.md"]
    reference = reference_pages()
    contents |= {"Manual": manual, "Reference": list(reference)}
    pages = reference | {"index.md": _front_page(contents, puzzles, live)}
    return given | {name: text.encode() for name, text in pages.items()}


def relinked(name: str, page: str, files: dict[str, bytes]) -> str:
    """A page whose links lead to the files' places on the site. Any other link is plain words."""

    def mend(link: re.Match[str]) -> str:
        code, is_picture, words, file, anchor = link.groups()
        if code:
            return code
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), file))
        if target not in files:
            return words
        path = posixpath.relpath(_place(target), posixpath.dirname(_place(name)) or ".")
        return f"{is_picture}[{words}]({path}{anchor})"

    return LINK.sub(mend, page)


def render(given: dict[str, bytes], scratch: Path) -> dict[str, bytes]:
    """The site's files. Sphinx's warnings, such as of a broken link, go to standard error."""
    print("Building the pages. This takes about half a minute.", file=sys.stderr)
    pages, site = scratch / "pages", scratch / "site"
    write_into(pages, given)
    words = ["-q", "-c", SETTINGS, "-d", scratch / "trees", pages, site]
    failed = subprocess.run([sys.executable, "-m", "sphinx", *map(str, words)]).returncode
    require(not failed, "Sphinx could not build the pages, for the reason above")
    copy_mathjax(site / "_static")
    (site / ".nojekyll").touch()  # or GitHub Pages drops the files whose names start with _
    found = filter(Path.is_file, sorted(site.rglob("*")))
    return {path.relative_to(site).as_posix(): path.read_bytes() for path in found}


def _place(name: str) -> str:
    return "about.md" if name == "README.md" else name.removeprefix("notebooks/")


def _puzzle(notebook: NotebookNode, place: str) -> str:
    """A lesson's entry on the front page: its title, and the puzzle that it opens with."""
    heading, *opening = notebook.cells[0].source.split("\n\n")[:4]
    leads_on = opening and opening[0].endswith(":")  # into a quotation, say
    title = heading.splitlines()[0].removeprefix("# ")
    return f"**[{title}]({place})**\\\n" + "\n\n".join(opening if leads_on else opening[:1])


def _front_page(contents: dict[str, list[str]], puzzles: list[str], live: bool) -> str:
    parts = [WELCOME + (IN_BROWSER if live else AT_HOME), GUIDE]
    for heading, places in contents.items():
        parts.append(f"## {heading}")
        parts += puzzles if heading == "Lessons" else [f"- []({place})" for place in places]
        tree = ["```{toctree}", ":hidden:", f":caption: {heading}", *places, "```"]
        parts.append("\n".join(tree) if places else "There is none yet.")
    return "\n\n".join(parts)


if __name__ == "__main__":
    sys.exit(main())
