"""A tab of Chromium with JupyterLite in it, worked as a student would work it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from cells import text_of
from website_live import address

Cell = dict[str, Any]
PATIENCE = 600  # seconds, for Python to start or for one cell
NOTEBOOK = "jupyterapp.shell.currentWidget"
VISIBLE = ".jp-NotebookPanel:not(.lm-mod-hidden)"
WAITING = re.compile(  # what only a slow computer prints, such as a progress bar
    r"(Matplotlib is building the font cache|This will take about|.* \[[# ]{25}\] ).*\s*"
)
RUN_CELL = f"""async ([index, seconds]) => {{
    const panel = {NOTEBOOK};
    panel.content.activeCellIndex = index;
    const late = new Promise(done => setTimeout(() => done(null), 1000 * seconds));
    const ran = jupyterapp.commands.execute("notebook:run-cell");
    return Promise.race([late, ran.then(() => panel.content.model.cells.get(index).toJSON())]);
}}"""
BROKEN_PICTURES = """images => Promise.allSettled(images.map(image => image.decode()))
    .then(results => results.filter(result => result.status === "rejected").length)"""


class Failure(Exception):
    """Something that a student would find wrong."""


def expect(condition: object, complaint: str) -> None:
    if not condition:
        raise Failure(complaint)


def saved_cells(path: Path) -> list[Cell]:
    return json.loads(path.read_text(encoding="utf-8"))["cells"]


def said(cell: Cell) -> str:
    """The text of a cell's outputs."""
    return WAITING.sub("", text_of(*cell.get("outputs", [])))


def pictures(cell: Cell) -> int:
    return sum("image/png" in output.get("data", {}) for output in cell.get("outputs", []))


class Tab:
    def __init__(self, page: Any, home: str) -> None:
        self.page, self.home = page, home
        page.set_default_timeout(120_000)

    def follow(self, file: str, link: str) -> None:
        """Open a page of the site, and click through to a notebook."""
        self.page.goto(self.home + file)
        self.page.get_by_role("link", name=link).click()
        self.wait_for_kernel()

    def visit(self, path: str) -> None:
        self.page.goto(self.home + address(path))
        self.wait_for_kernel(path)

    def open(self, path: str) -> None:
        self.command("docmanager:open", path=path)
        if path.endswith(".ipynb"):
            self.wait_for_kernel(path)

    def wait_for_kernel(self, path: str = ".ipynb") -> None:
        self.page.wait_for_function(
            f"""path => window.jupyterapp?.shell.currentWidget?.context?.path.endsWith(path)
                && {NOTEBOOK}.sessionContext.session?.kernel?.status === "idle" """,
            arg=path,
            polling=100,
            timeout=1000 * PATIENCE,
        )

    def command(self, name: str, **arguments: object) -> None:
        script = "([name, args]) => jupyterapp.commands.execute(name, args).then(() => 0)"
        self.page.evaluate(script, [name, arguments])

    def upload(self, path: Path) -> None:
        """Put a file in the folder that the list of files shows."""
        with self.page.expect_file_chooser() as chooser:
            self.page.locator("[data-jp-item-name=uploader]").click()
        chooser.value.set_files(path)
        self.page.locator(".jp-DirListing-item", has_text=path.name).wait_for()

    def cells(self) -> list[Cell]:
        cells = self.page.evaluate(f"{NOTEBOOK}.content.model.toJSON().cells")
        return [cell | {"source": "".join(cell["source"])} for cell in cells]

    def find(self, text: str) -> int:
        """The first code cell that holds this text."""
        for index, cell in enumerate(self.cells()):
            if cell["cell_type"] == "code" and text in cell["source"]:
                return index
        raise Failure(f"no cell holds {text!r}")

    def write(self, index: int, source: str) -> None:
        cell = f"{NOTEBOOK}.content.model.cells.get({index})"
        self.page.evaluate(f"source => {cell}.sharedModel.setSource(source)", source)

    def add(self, source: str) -> int:
        """Make a code cell at the end of the notebook, and return its index."""
        script = f"""source => {{
            const notebook = {NOTEBOOK}.content.model.sharedModel;
            notebook.addCell({{cell_type: "code", source, metadata: {{trusted: true}}}});
            return notebook.cells.length - 1;
        }}"""
        return self.page.evaluate(script, source)

    def run(self, index: int) -> Cell:
        """Run a cell, which must raise no error."""
        cell = self.page.evaluate(RUN_CELL, [index, PATIENCE])
        expect(cell, f"cell {index + 1} still ran after {PATIENCE} s")
        for output in cell["outputs"]:
            if output["output_type"] == "error":
                trace = "\n".join("\n".join(output["traceback"]).splitlines()[-14:])
                raise Failure(f"cell {index + 1} raised an error:\n{trace}")
        return cell

    def cpu_seconds(self) -> float:
        """What the pages have used. Unlike the clock, it does not count other programs' turns."""
        session = self.page.context.browser.new_browser_cdp_session()
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        return sum(process["cpuTime"] for process in processes if process["type"] == "renderer")

    def broken_pictures(self) -> int:
        return self.page.locator(f"{VISIBLE} .jp-RenderedImage img").evaluate_all(BROKEN_PICTURES)


@contextmanager
def new_tab(browser: Any, home: str) -> Iterator[Tab]:
    """A first visit, with nothing stored. To ask for anything outside the site is a failure."""
    context = browser.new_context(viewport={"width": 1400, "height": 1000})
    outside = []

    def note(request: Any) -> None:
        heartbeat = urljoin(home, "/api/service-worker-heartbeat")  # answered within the browser
        if request.url.startswith("http") and not request.url.startswith((home, heartbeat)):
            outside.append(request.url)

    context.on("request", note)
    try:
        yield Tab(context.new_page(), home)
    finally:
        context.close()
    expect(not outside, f"it asked for {', '.join(sorted(set(outside)))}")
