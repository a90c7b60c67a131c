"""Build the live site, serve it from a sub-folder, and use it in Chromium with no network."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import Error, sync_playwright

from treenet.errors import TreenetError

import browser_journeys as journeys
import website
from browser_page import Failure, Tab, new_tab
from sources import NOTEBOOKS, assignments, choose, lessons
from website_server import Server

OFFLINE = [  # no name but the server's can be looked up, and Chromium itself fetches nothing
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *("--no-proxy-server", "--disable-quic", "--disable-background-networking", "--disable-sync"),
    *("--disable-component-update", "--no-first-run", "--disable-gpu"),
]
OTHERS = ["phone", "workshop", "homework"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python run.py browser", description=__doc__)
    add, pyodide = parser.add_argument, os.environ.get("TREENET_PYODIDE")
    add("names", nargs="*", metavar="NAME", help=f"03, hw1, {', '.join(OTHERS)} (default: all)")
    add("--pyodide", type=Path, default=pyodide, metavar="DIR", help="default: TREENET_PYODIDE")
    options, chromium = parser.parse_args(), shutil.which("chromium")
    if not (options.pyodide and chromium):
        parser.error("this needs --pyodide, and chromium on PATH: see docs/browser.md")
    try:
        parts = dict(named_parts(options.names))
        with tempfile.TemporaryDirectory() as scratch:
            website.export(NOTEBOOKS, Path(scratch, "course"), live=True, pyodide=options.pyodide)
            with Server(Path(scratch), 0) as server, sync_playwright() as playwright:
                threading.Thread(target=server.serve_forever, daemon=True).start()
                browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
                home = f"{server.address}course/"
                failed = [name for name in parts if not attempt(name, parts[name], browser, home)]
                server.shutdown()
    except (TreenetError, Error) as error:
        parser.exit(2, f"browser: {error}\n")
    print(f"FAILED: {', '.join(failed)}" if failed else f"All {len(parts)} parts passed.")
    return int(bool(failed))


def named_parts(names: list[str]) -> Iterator[tuple[str, Callable[[Tab], str]]]:
    """With no name, every part."""
    notebooks = [name for name in names if name not in OTHERS]
    if notebooks or not names:
        for source in choose(lessons() + assignments(), notebooks):
            yield source.name, partial(journeys.lesson, path=source.student_path)
    others = names or OTHERS
    if "phone" in others:
        yield "phone", partial(journeys.phone, paths=[s.student_path for s in lessons()])
    if "workshop" in others:
        yield "workshop", journeys.workshop
    if "homework" in others:
        yield "homework", partial(journeys.homework, path=assignments()[0].student_path)


def attempt(name: str, part: Callable[[Tab], str], browser: Any, home: str) -> bool:
    try:
        with new_tab(browser, home) as tab:
            report = part(tab)
    except (Failure, Error) as failure:
        plain = re.sub(r"\x1b\[[\d;]*m", "", str(failure))
        print(f"FAIL {name}: {plain}", flush=True)
        return False
    print(f"ok   {name}: {report}", flush=True)
    return True


if __name__ == "__main__":
    sys.exit(main())
