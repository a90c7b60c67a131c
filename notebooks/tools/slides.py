"""Export the saved lessons as slide decks: a web page each, which needs no server or network."""

from __future__ import annotations

import argparse
import base64
import io
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
from PIL import Image

from treenet.errors import TreenetError, require
from treenet.io.atomic import make_folder, write_atomically

from running import SMALLEST_TEXT
from sources import ROOT, Source, choose, lessons
from website_cells import code, copy_mathjax, markdown, outputs, page

STAMP = '<meta name="deck">'
LEGIBLE = 14  # pixels of font size, on a slide of 1280 x 720
KEYS = """\
const slides = [...document.querySelectorAll("section")];
let at = 0;
function show(n) {
  at = Math.max(0, Math.min(slides.length - 1, n));
  slides.forEach((slide, i) => slide.classList.toggle("current", i === at));
  history.replaceState(null, "", "#" + (at + 1));
}
const moves = {ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, End: Infinity,
               ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Home: -Infinity};
onkeydown = event => show(at + (moves[event.key] || 0));
onclick = event => event.target.closest("details, input, label, button, a")
  || show(at + (event.clientX < innerWidth / 4 ? -1 : 1));
onresize = () =>
  document.body.style.setProperty("--zoom", Math.min(innerWidth / 1280, innerHeight / 720));
onhashchange = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
onresize(); onhashchange();
"""
MEASURE = """n => {
  show(n);
  let over = 0, smallest = 99;
  for (const e of slides[n].querySelectorAll(":not(footer, .MathJax *, .MathJax_Preview)")) {
    const box = e.getBoundingClientRect();
    if (!e.checkVisibility() || !box.width) continue;
    if (!e.ownerSVGElement) over = Math.max(over, box.bottom - 690, box.right - 1260);
    if (/auto|scroll/.test(getComputedStyle(e).overflow))
      over = Math.max(over, e.scrollHeight - e.clientHeight, e.scrollWidth - e.clientWidth);
    if ([...e.childNodes].some(child => child.nodeType === 3 && child.data.trim()))
      smallest = Math.min(
        smallest, parseFloat(getComputedStyle(e).fontSize) * (e.getScreenCTM?.().a ?? 1));
  }
  const pictures = [...slides[n].querySelectorAll("img")].filter(e => e.checkVisibility()).map(
    e => [e.src, Math.min(e.clientWidth / e.naturalWidth, e.clientHeight / e.naturalHeight)]);
  return {over, smallest, pictures};
}"""


def main(words: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python run.py slides", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="such as 03 (default: all)")
    parser.add_argument("-o", "--out", type=Path, default=ROOT / "slides")
    parser.add_argument("--check", action="store_true", help="measure every slide in Chromium")
    options = parser.parse_args(words)
    try:
        decks = [export(source, options.out) for source in choose(lessons(), options.names)]
        copy_mathjax(options.out)
        print(*decks, sep="\n")
        if not options.check:
            return 0
        found = list(faults(decks))
    except (TreenetError, OSError) as error:
        print(f"slides: {error}", file=sys.stderr)
        return 2
    print("\n".join(found) or "Every slide fits, and every label can be read.")
    return int(bool(found))


def export(source: Source, folder: Path) -> Path:
    path, made = folder / f"{source.name}.html", slides(source)
    ours = not path.exists() or STAMP.encode() in path.read_bytes()
    require(ours, f"{path} is not one of our decks: choose another folder")
    body = "".join(
        f"<section>{slide}<footer>{n} / {len(made)}</footer></section>\n"
        for n, slide in enumerate(made, start=1)
    )
    body = f"<body>{body}<script>{KEYS}</script></body>"
    make_folder(folder)
    write_atomically(path, page(source.name, body, css="slides.css", stamp=STAMP).encode())
    return path


def slides(source: Source) -> list[str]:
    """The HTML of each slide, by the slide types in the student's notebook as it is saved."""
    made: list[str] = []
    heading = ""
    for cell in nbformat.read(source.student_path, as_version=4).cells:
        kind = cell.metadata.get("slideshow", {}).get("slide_type", "skip")
        is_text = cell.cell_type == "markdown"
        if kind not in ("skip", "notes"):
            if kind in ("slide", "subslide") or not made:
                made.append("" if is_text and cell.source.startswith("#") else markdown(heading))
            elif kind == "fragment":
                made.append(made[-1])
            if is_text:
                made[-1] += markdown(cell.source)
            elif cell.cell_type == "code":
                shown = outputs(cell)
                with_code = not shown or "show-code" in cell.metadata.get("tags", [])
                made[-1] += (code(cell.source) if with_code else "") + shown
        if is_text and (titles := re.findall(r"^#{1,3} (.+)", cell.source, re.M)):
            heading = f"## {titles[-1]}"
    return made


def faults(decks: list[Path]) -> Iterator[str]:
    """Each slide that overflows, or has text too small to read, in Chromium at 1280 x 720."""
    from playwright.sync_api import sync_playwright  # run.py installs it only for --check

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1280, "height": 720})
        for deck in decks:
            tab.goto(deck.resolve().as_uri())
            tab.evaluate("new Promise(done => MathJax.Hub.Queue(done))")
            for n in range(tab.locator("body > section").count()):
                seen, place = tab.evaluate(MEASURE, n), f"{deck.stem}, slide {n + 1}"
                if seen["over"] > 1:
                    yield f"{place}: overflows by {seen['over']:.0f} pixels"
                labels = [_smallest_label(address) * zoom for address, zoom in seen["pictures"]]
                if (size := min([seen["smallest"], *labels])) < LEGIBLE - 0.05:
                    yield f"{place}: has text of {size:.1f} pixels, and {LEGIBLE} are needed"


def _smallest_label(address: str) -> float:
    """The build notes this in each figure. One without the note counts as 10-point text."""
    form, _, content = address.partition(",")
    if form == "data:image/png;base64":
        notes = Image.open(io.BytesIO(base64.b64decode(content))).info
        if SMALLEST_TEXT in notes:
            return float(notes[SMALLEST_TEXT])
    return 10 * 100 / 72


if __name__ == "__main__":
    sys.exit(main())
