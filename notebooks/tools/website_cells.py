"""Cells and whole pages as HTML, by nbconvert. A local copy of MathJax typesets their formulas."""

from __future__ import annotations

import html
import shutil
from pathlib import Path

import jupyter_server_mathjax
import nbformat
from nbconvert import HTMLExporter
from nbconvert.filters import Highlight2HTML, markdown2html_mistune
from nbformat import NotebookNode, v4
from pygments.formatters import HtmlFormatter  # type: ignore[import-untyped]

from treenet.course.checking import UNSOLVED
from treenet.course.sliders import ADVICE

from cells import text_of

EXPORTER = HTMLExporter(
    template_name="basic",
    exclude_input_prompt=True,
    exclude_output_prompt=True,
    exclude_anchor_links=True,
)
MATHJAX = Path(jupyter_server_mathjax.__file__).with_name("static")
MATHS = """\
<script type="text/x-mathjax-config">MathJax.Hub.Config({
  tex2jax: {inlineMath: [["$", "$"]], processEscapes: true, ignoreClass: "output_text"},
  "HTML-CSS": {availableFonts: [], webFont: "STIX-Web", imageFont: null, matchFontHeight: false,
               scale: 112},
  showMathMenu: false, messageStyle: "none"})</script>
<script src="mathjax/MathJax.js?config=TeX-AMS-MML_HTMLorMML-full"></script>"""


def page(title: str, body: str, *, css: str, stamp: str) -> str:
    """`css` names a file in this folder. By the stamp we know a page that we may overwrite."""
    style = HtmlFormatter().get_style_defs(".highlight")
    style += Path(__file__).with_name(css).read_text(encoding="utf-8")
    return (
        f'<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n{stamp}\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{html.escape(title)}</title>\n<style>{style}</style>\n{MATHS}\n{body}\n</html>\n"
    )


def copy_mathjax(folder: Path) -> None:
    """Give the pages in this folder what `MATHS` refers to."""
    unused = shutil.ignore_patterns("localization", "a11y", "SVG", "otf", "eot")
    shutil.copytree(MATHJAX, folder / "mathjax", ignore=unused, dirs_exist_ok=True)


def render(cells: list[NotebookNode]) -> str:
    notebook = v4.new_notebook(metadata={"language_info": {"name": "python"}})
    for n, cell in enumerate(cells):
        notebook.cells.append(copy := nbformat.from_dict(cell | {"id": f"cell-{n}"}))
        if cell.cell_type == "code":
            copy.outputs = [_for_a_page(output) for output in copy.outputs if _is_shown(output)]
    return EXPORTER.from_notebook_node(notebook)[0]


def markdown(text: str) -> str:
    return markdown2html_mistune(text).replace(">&#182;</a>", "></a>")


def code(text: str) -> str:
    return Highlight2HTML()(text, "python")


def outputs(cell: NotebookNode) -> str:
    """A code cell's outputs alone; the empty string if it has none to show."""
    if not any(map(_is_shown, cell.outputs)):
        return ""
    return render([nbformat.from_dict(cell | {"metadata": {"transient": {"remove_source": True}}})])


def _is_shown(output: NotebookNode) -> bool:
    rich = set(output.get("data", {})) - {"text/plain"}
    return bool(rich or text_of(output)) and UNSOLVED not in text_of(output)


def _for_a_page(output: NotebookNode) -> NotebookNode:
    if "image/png" in output.get("data", {}):  # a model's picture shows what its text says
        output.metadata.setdefault("image/png", {}).setdefault("alt", text_of(output))
    elif text_of(output) == ADVICE:
        output.data["text/html"] = '<p class="note">Run the lesson to move the sliders.</p>'
    return output
