"""`treenet replicate banerjee`."""

from __future__ import annotations

import multiprocessing
import sys
from collections.abc import Mapping
from pathlib import Path
from threading import Thread

from treenet.io.atomic import make_folder, write_atomically
from treenet.papers.banerjee.experiment import STACKS, replicate
from treenet.papers.banerjee.paper import EPOCHS, FIGURE
from treenet.papers.banerjee.report import draw_curves, summary
from treenet.papers.banerjee.results import Result, to_json
from treenet.papers.workers import workers
from treenet.progress import Progress


def main(
    *, quick: bool = False, data: str | None = None, out: str | None = None, seed: int = 0
) -> None:
    """Run the experiment on every core, print its tables, and put its figures in `out`."""
    if data is not None:
        print("Banerjee's tables ship with treenet, so --data is not used.", file=sys.stderr)
    if out is not None:
        make_folder(out)  # if it cannot be made, find out before the training

    results = _with_progress({name: n // 10 if quick else n for name, n in EPOCHS.items()}, seed)
    text = "A quick run: a tenth of the epochs.\n\n" * quick + summary(results)
    if out is not None:
        _write(results, text, Path(out))
    print(text, flush=True)
    hint = "Add --out DIR for Figures 1.3-1.5." if out is None else f"The figures are in {out}."
    print(f"\n{hint}", file=sys.stderr)


def _with_progress(epochs: Mapping[str, int], seed: int) -> dict[str, Result]:
    """The workers report each epoch down a pipe, and a thread here draws the bar."""
    bar = Progress("training", total=len(STACKS) * sum(epochs.values()))
    reports, sender = multiprocessing.Pipe(duplex=False)

    def listen() -> None:
        while reports.recv() is not None:
            bar.advance()

    listener = Thread(target=listen, daemon=True)
    listener.start()
    with workers(most=len(STACKS) * len(epochs)) as pool:
        results = replicate(epochs, seed=seed, executor=pool, on_epoch=sender.send)
    sender.send(None)
    listener.join()
    return results


def _write(results: Mapping[str, Result], text: str, folder: Path) -> None:
    from matplotlib.figure import Figure

    from treenet.plot.style import save

    write_atomically(folder / "banerjee.txt", f"{text}\n".encode())
    write_atomically(folder / "banerjee.json", to_json(results).encode())
    for name in results:
        figure = Figure(figsize=(6.4, 4), layout="constrained")
        draw_curves(results, name, figure.add_subplot())
        save(figure, folder / f"figure-{FIGURE[name]}-{name}.png", dpi=110)
