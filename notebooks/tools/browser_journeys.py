"""What a student does on the live site. Each journey raises a Failure or says how it went."""

from __future__ import annotations

import re
import tempfile
from pathlib import Path

from treenet.course.checking import RIGHT, UNSOLVED, WRONG
from treenet.course.sliders import ADVICE

from browser_page import NOTEBOOK, VISIBLE, Cell, Tab, expect, pictures, said, saved_cells

UNTRUE = "Note: the text says"  # what a claim prints when it does not hold
RUN_IT = "Run this lesson in your browser"
SLIDERS = f"{VISIBLE} .jp-OutputArea:has(.treenet-sliders)"
REDRAWN = """([area, before]) => area.innerText.includes("Could not draw")
    || [...area.querySelectorAll("img")].some(image => !before.includes(image))"""
PHONE = """() => ({
    formulas: [...document.querySelectorAll("script[type^='math/tex']")].filter(script =>
        !script.previousSibling?.querySelector?.(".math") ||
        script.previousSibling.querySelector(".noError, .merror, [style*='color: red']") ||
        script.previousSibling.checkVisibility() && script.previousSibling.offsetWidth < 3
    ).map(script => script.text),
    "wrapped tables": [...document.querySelectorAll("pre")].filter(
        pre => getComputedStyle(pre).whiteSpace !== "pre").map(pre => pre.innerText),
    "text cut off": [...document.querySelectorAll("main .cell")].filter(
        cell => cell.checkVisibility() && cell.getBoundingClientRect().left + cell.scrollWidth > 391
    ).map(cell => cell.innerText.slice(0, 60)),
    "alt text": [...document.images].map(image => image.alt).filter(
        alt => /^$|^<figure|no labels/i.test(alt)),
})"""


def lesson(tab: Tab, path: Path) -> str:
    """Run every cell and move every slider. Then type in the solutions, and run their checks."""
    if path.parent.name == "homework":
        tab.visit(f"homework/{path.name}")
    else:
        tab.follow(f"{path.stem}.html", RUN_IT)
    saved, began = saved_cells(path), tab.cpu_seconds()
    blanks = {index: cell for index, cell in enumerate(saved) if cell["cell_type"] == "code"}
    for index, desktop in blanks.items():
        compare(tab.run(index), desktop, f"cell {index + 1}")
    spent = tab.cpu_seconds() - began
    panels = sum(said(cell).count("<figure with sliders") for cell in saved)
    expect(tab.page.locator(SLIDERS).count() >= min(1, panels), "the sliders are missing")
    move_sliders(tab)

    given, exercises = [cell["source"] for cell in blanks.values()], False
    for index, desktop in enumerate(saved_cells(path.parent / "solutions" / path.name)):
        if desktop["cell_type"] == "code" and (exercises or desktop["source"] not in given):
            cell, exercises = tab.run(tab.add("".join(desktop["source"]))), True
            compare(cell, desktop, f"solved cell {index + 1}")
    expect(not tab.broken_pictures(), "a picture is broken")
    return f"the student's cells took {spent:.0f} s of processor time"


def compare(cell: Cell, desktop: Cell, place: str) -> None:
    """Pictures and verdicts must be as on a desktop. Other text, such as a timing, may differ."""
    text = said(cell)
    warnings = said({"outputs": [o for o in cell["outputs"] if o.get("name") == "stderr"]})
    expect(not warnings, f"{place} wrote a warning: {warnings}")
    expect(pictures(cell) >= min(1, pictures(desktop)), f"{place} lacks its picture")
    for verdict in (RIGHT, UNSOLVED, WRONG, UNTRUE):
        same = text.count(verdict) == said(desktop).count(verdict)
        expect(same, f"{place} says {text!r}, but on a desktop {said(desktop)!r}")


def move_sliders(tab: Tab) -> None:
    """Click on each slider, at the end that is further from its handle. The picture must follow."""
    for area in tab.page.locator(SLIDERS).all():
        area.locator(".noUi-handle").first.wait_for(state="attached")
        for track in area.locator(".noUi-base").all():
            handle = track.locator(".noUi-handle")
            now, top = (float(handle.get_attribute(f"aria-value{end}")) for end in ("now", "max"))
            before = area.evaluate_handle("area => [...area.querySelectorAll('img')]")
            x = 1 if now > top / 2 else track.bounding_box()["width"] - 1
            track.click(position={"x": x, "y": 2})
            tab.page.wait_for_function(REDRAWN, arg=[area.element_handle(), before], polling=50)
            expect("Could not draw" not in area.inner_text(), area.inner_text())


def phone(tab: Tab, paths: list[Path]) -> str:
    """On a narrow screen, every formula is typeset, nothing is lost, and pictures have words."""
    tab.page.set_viewport_size({"width": 390, "height": 800})
    found = []
    for path in paths:
        tab.page.goto(f"{tab.home}{path.stem}.html")
        tab.page.evaluate("new Promise(done => MathJax.Hub.Queue(done))")
        faults = tab.page.evaluate(PHONE).items()
        found += [f"{path.stem}, {kind}: {cases}" for kind, cases in faults if cases]
    expect(not found, "\n".join(found))
    return f"{len(paths)} pages"


def workshop(tab: Tab) -> str:
    """Change tree.py, take a CSV down the line, move a slider, and find it all after a reload."""
    page = tab.page
    tab.follow("index.html", "The workshop")
    grow, table = tab.find("reload(tree)"), tab.find('name = "iris"')
    before = said(tab.run(grow))
    tab.open("workshop/tree.py")
    page.wait_for_function(f"{NOTEBOOK}.context.path.endsWith('.py') && {NOTEBOOK}.context.isReady")
    source = page.evaluate(f"{NOTEBOOK}.context.model.toString()")
    changed = re.sub(r"(?s)(def grow\(.*?max_depth[^=]*= ?)None", r"\g<1>1", source, count=1)
    page.evaluate(f"text => {NOTEBOOK}.context.model.fromString(text)", changed)
    tab.command("docmanager:save")
    tab.open("workshop/workshop.ipynb")
    after = said(tab.run(grow))
    expect(after.count("\n") < before.count("\n"), f"the tree is no smaller:\n{after}")

    with tempfile.TemporaryDirectory() as scratch:
        rows = [f"{n},{'früh' if n < 12 else 'spät'}\r\n" for n in range(24)]
        (csv := Path(scratch, "mine.csv")).write_bytes("".join(["hour,when\r\n", *rows]).encode())
        tab.upload(csv)
    tab.write(table, tab.cells()[table]["source"].replace('"iris"', '"mine.csv"'))
    cell = tab.run(table)
    expect("spät" in said(cell) and pictures(cell), f"the table was not read: {said(cell)}")
    expect(not tab.broken_pictures(), "a picture is broken")

    drawing = "slider(lambda k: plt.title(k), k=[1, 2])"
    imports = "import matplotlib.pyplot as plt\nfrom treenet.course import slider"
    tab.write(table, f"{imports}\ndisplay(pruned)\n{drawing}")
    tab.run(table)
    expect(page.locator(SLIDERS).count(), "the slider is missing")
    move_sliders(tab)
    expect(not tab.broken_pictures(), "a picture is broken")
    page.wait_for_function(f"!{NOTEBOOK}.context.model.dirty")  # it saves itself
    page.reload()
    for name in ("workshop", "workshop.ipynb"):  # JupyterLite comes back with no file open
        page.locator(".jp-DirListing-item").get_by_text(name, exact=True).dblclick()
    tab.wait_for_kernel()
    expect(drawing in tab.cells()[table]["source"], "a reload lost the notebook's changes")
    expect(said(tab.run(grow)) == after, "a reload lost the change to tree.py")
    area = page.locator(SLIDERS)
    seen = area.inner_text().strip()
    expect(seen == ADVICE and area.locator("img").last.is_visible(), f"old sliders show {seen!r}")
    return "changed tree.py, read a CSV, moved a slider, reloaded"


def homework(tab: Tab, path: Path) -> str:
    """Solve an assignment's first exercise, see the verdict change, and download the notebook."""
    tab.visit(f"homework/{path.name}")
    solved = saved_cells(path.parent / "solutions" / path.name)
    codes = [index for index, cell in enumerate(solved) if cell["cell_type"] == "code"]
    check = next(index for index in codes if RIGHT in said(solved[index]))
    codes = codes[: codes.index(check) + 1]
    expect(UNSOLVED in [said(tab.run(i)) for i in codes][-1], "a blank was not noticed")
    for index in codes:
        tab.write(index, "".join(solved[index]["source"]))
    expect(RIGHT in [said(tab.run(i)) for i in codes][-1], "the solution was not accepted")
    tab.command("docmanager:save")
    tab.page.get_by_role("menuitem", name="File").click()
    with tab.page.expect_download() as download:
        tab.page.locator(".lm-Menu [data-command='docmanager:download']").click()
    handed_in = saved_cells(Path(download.value.path()))
    name = download.value.suggested_filename  # JupyterLite puts the folder's name in front
    expect(name.endswith(path.name), f"the download is called {name}")
    expect(RIGHT in said(handed_in[check]), "the download lacks the work")
    return f"solved and downloaded {name}"
