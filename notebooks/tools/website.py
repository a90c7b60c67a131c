"""Export the saved lessons as web pages that need no server or network."""

from __future__ import annotations

import argparse
import html
import sys
from pathlib import Path

from treenet.errors import TreenetError, require
from treenet.io.atomic import write_atomically

import website_live
from build import check
from sources import NOTEBOOKS, ROOT, lessons
from website_cells import copy_mathjax, markdown, page
from website_lesson import Lesson, relinked

STAMP = '<meta name="generator" content="treenet">'
HOME = '<a href="index.html">All lessons</a>'
WELCOME = """\
# treenet

From a decision tree to a neural network, and back. These pages show the lessons with their saved
results. To move the sliders and try the exercises, """
AT_HOME = "run `python run.py lab` in your own copy."
IN_BROWSER = f"""\
choose **Run this lesson in your browser** at the top of a page. There is nothing to install.
[The workshop]({website_live.address(website_live.WORKSHOP)}) shows how to change the algorithms,
use your own table and hand in your homework."""


def main(words: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python run.py site", description=__doc__, allow_abbrev=False
    )
    parser.add_argument("-o", "--out", type=Path, metavar="DIR", help="default: site")
    parser.add_argument("--live", action="store_true", help="add an edition that runs in a browser")
    parser.add_argument("--pyodide", type=Path, metavar="DIR", help="bundle this copy of Pyodide")
    options = parser.parse_args(words)
    if options.pyodide and not options.live:
        parser.error("--pyodide needs --live")
    folder = options.out or ROOT / "site"
    try:
        for source in lessons():
            check(source)
        export(NOTEBOOKS, folder, live=options.live, pyodide=options.pyodide)
    except (TreenetError, OSError) as error:
        print(f"site: {error}", file=sys.stderr)
        return 2
    if options.live:
        place = f' "{folder}"' if options.out else ""
        print(f"Put {folder} on any static host, or try it here: python run.py serve{place}")
    else:
        print(f"Open {(folder / 'index.html').resolve().as_uri()}")
    return 0


def export(course: Path, folder: Path, *, live: bool = False, pyodide: Path | None = None) -> None:
    """Write a page for each built lesson in `course`, and an index."""
    found, pages = [Lesson(path) for path in sorted(course.glob("[0-9]*.ipynb"))], {}
    for before, lesson, after in zip([None, *found], found, [*found[1:], None]):
        links = [_link(before, "←&nbsp;{}", "prev"), HOME, _link(after, "{}&nbsp;→", "next")]
        nav = f"<nav>{''.join(links)}</nav>"
        address = website_live.address(lesson.path.name)
        run = f'<a class="live" href="{address}">Run this lesson in your browser</a>' * live
        body = f"{nav}\n{run}<main>{lesson.html()}</main>\n{nav}"
        pages[folder / lesson.page] = lesson.title, body
    items = "".join(f"<li>{_link(lesson, '{}')}{markdown(lesson.puzzle)}</li>" for lesson in found)
    welcome = markdown(WELCOME + (IN_BROWSER if live else AT_HOME))
    for glossary in course.glob("GLOSSARY.md"):
        words = relinked(markdown(glossary.read_text(encoding="utf-8")))
        pages[folder / "GLOSSARY.html"] = "Glossary", f"<nav>{HOME}</nav><main>{words}</main>"
        welcome += markdown("The [glossary](GLOSSARY.html) explains the terms of the course.")
    contents = f'<main>{welcome}<ul class="contents">{relinked(items)}</ul></main>'
    pages[folder / "index.html"] = "treenet: the lessons", contents

    edition = folder / website_live.FOLDER
    marks = {path: path for path in pages}
    if live:
        marks[edition] = edition / website_live.MARK
    for place, mark in marks.items():
        free = not place.exists() or mark.is_file() and STAMP.encode() in mark.read_bytes()
        require(free, f"{place} is not one of our pages: choose another folder")
    if live:
        website_live.build(edition, pyodide, stamp=STAMP)
    copy_mathjax(folder)
    (folder / ".nojekyll").touch()  # or GitHub Pages drops the files whose names start with _
    for path, (title, body) in pages.items():
        write_atomically(path, page(title, body, css="website.css", stamp=STAMP).encode())


def _link(lesson: Lesson | None, form: str, rel: str = "bookmark") -> str:
    if lesson is None:
        return "<span></span>"
    return f'<a rel="{rel}" href="{lesson.page}">{form.format(html.escape(lesson.title))}</a>'


if __name__ == "__main__":
    sys.exit(main())
