"""Running a notebook, to fill in its outputs."""

from __future__ import annotations

import os
import re
from pathlib import Path

from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, v4

from treenet.course.sliders import WIDGET

from sources import SourceError, kernel_settings

SMALLEST_TEXT = "Smallest text"  # a PNG's note of its smallest font, in pixels, for the slides
MEASURE_TEXT = f"""\
def _measure_text():
    from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
    draw_text, print_png, notes = RendererAgg.draw_text, FigureCanvasAgg.print_png, {{}}

    def measured(self, gc, x, y, text, font, *rest, **options):
        if text.strip():
            size = font.get_size_in_points() * self.dpi / 72
            size = min(size, float(notes.get({SMALLEST_TEXT!r}, size)))
            notes[{SMALLEST_TEXT!r}] = str(round(size, 2))
        return draw_text(self, gc, x, y, text, font, *rest, **options)

    def noted(self, file, *, metadata=None, pil_kwargs=None, **unused):
        notes.clear()
        notes.update(metadata or {{}})
        return print_png(self, file, metadata=notes, pil_kwargs=pil_kwargs)

    RendererAgg.draw_text, FigureCanvasAgg.print_png = measured, noted

_measure_text()
"""


def execute(notebook: NotebookNode, folder: Path, trials: dict[str, str]) -> None:
    """Fill in a notebook's outputs in a fresh kernel, and then run the named trials there."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    extra = [v4.new_code_cell(trial, metadata={"trial": name}) for name, trial in trials.items()]
    _run([v4.new_code_cell(MEASURE_TEXT), *code, *extra], folder)
    for number, cell in enumerate(code, start=1):
        cell.execution_count = number
        for output in cell.outputs:
            output.get("data", {}).pop(WIDGET, None)  # its model dies with the kernel
            if "execution_count" in output:
                output.execution_count = number


def _run(cells: list[NotebookNode], folder: Path) -> None:
    notebook = v4.new_notebook()
    notebook.cells = cells
    this_python = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook,
        this_python,
        timeout=900,
        record_timing=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
    )
    try:
        client.execute(cwd=str(folder), env={**os.environ, **kernel_settings()}, cleanup_kc=True)
    except CellExecutionError as error:
        last = [cell for cell in cells if cell.execution_count][-1]
        if trial := last.metadata.get("trial"):
            raise SourceError(f"{trial}: {error.ename}: {error.evalue}") from None
        raise SourceError(re.sub(r"\x1b\[[\d;]*m", "", str(error))) from None
    except (CellTimeoutError, DeadKernelError) as error:
        raise SourceError(str(error)) from None
