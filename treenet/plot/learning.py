"""Learning curves: one run's, or the mean of many with a band around it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from treenet.data.dataset import Array
from treenet.errors import TreenetError, require
from treenet.models.network import Curve, Network
from treenet.plot import style
from treenet.plot.palette import GREY, colour

DASHES = ("-", "--", "-.", ":")


def curves(
    runs: Any,
    ax: Axes | None = None,
    *,
    measure: str = "error",
    levels: Mapping[str, float] | None = None,
    epochs: ArrayLike | None = None,
    title: str | None = None,
) -> Axes:
    """Draw error or loss against the epoch. Several runs give their mean ± one standard error.

    runs: a trained network, its `curve`, or a list of either, drawn for the training rows and any
        validation rows; or numbers, (epochs,) or (runs, epochs). A dict of such things gets a line
        for each name: for the validation rows, if there were any.
    measure: "error" (a fraction, shown as a percentage; for a numeric target, the RMSE) or "loss".
    levels: flat lines to compare with, by name, such as {"tree": tree.error(test)}.
    epochs: the epoch of each entry, if not 0, 1, 2, ...
    """
    require(measure in ("error", "loss"), f'measure must be "error" or "loss", not {measure!r}')
    lines, rows = _lines(runs, measure)
    for name, values in lines.items():
        fits = epochs is None or np.shape(epochs) == values.shape[1:]
        require(fits, f"{name or 'the curve'} has {values.shape[1]} entries; epochs must match")

    ax, handles = style.axes(ax), []
    for i, (name, values) in enumerate(lines.items()):
        x, mean = np.arange(values.shape[1]) if epochs is None else epochs, values.mean(axis=0)
        look: dict[str, Any] = {"ls": DASHES[i % len(DASHES)], "marker": "o" * (len(mean) == 1)}
        drawn = ax.plot(x, mean, color=colour(i), lw=2, label=name, **look)
        handles += drawn if name else []
        if len(values) > 1:
            spread = values.std(axis=0, ddof=1) / np.sqrt(len(values))
            ax.fill_between(x, mean - spread, mean + spread, color=colour(i), alpha=0.2, lw=0)
    for i, (name, level) in enumerate((levels or {}).items()):
        handles.append(ax.axhline(level, color=GREY, ls=DASHES[-1 - i % 4], lw=2, label=name))
    ax.xaxis.set_major_locator(MaxNLocator(nbins="auto", integer=True, steps=[1, 2, 5, 10]))
    if measure == "error" and _numeric(runs):
        measure = "RMSE"
    elif measure == "error" and not any(values.max() > 1 for values in lines.values()):
        style.percent(ax)
    ax.update_datalim([(ax.dataLim.x0, 0)])  # so that the margin at the top is a share of it all
    ax.autoscale_view()
    ax.set_ylim(bottom=0)
    style.label(ax, title, "epoch", f"{rows} {measure}".strip())
    return style.legend(ax, handles) if handles else ax


def _numeric(runs: Any) -> bool:
    """Do the runs say that they predict a number? Bare curves do not."""
    groups = runs.values() if isinstance(runs, Mapping) else [runs]
    firsts = [group[0] if isinstance(group, list | tuple) else group for group in groups]
    return any(isinstance(run, Network) and run.schema.regression for run in firsts)


def _lines(runs: Any, measure: str) -> tuple[dict[str, Array], str]:
    """The (runs, epochs) of each line, and which rows they all describe, if the same ones."""
    if not isinstance(runs, Mapping):
        return _series(runs, measure), ""
    require(runs, "there are no runs to draw")
    chosen = {str(name): _series(group, measure).popitem() for name, group in runs.items()}
    kinds = {rows for rows, _ in chosen.values()}
    if len(kinds) == 1:
        return {name: values for name, (_, values) in chosen.items()}, kinds.pop()
    return {f"{name} ({rows})" if rows else name: v for name, (rows, v) in chosen.items()}, ""


def _series(group: Any, measure: str) -> dict[str, Array]:
    """One group's figures: for training and then validation rows, or unnamed."""
    group = [group] if isinstance(group, Network | Curve) else group
    if not (isinstance(group, list | tuple) and group and isinstance(group[0], Network | Curve)):
        return {"": _table(group)}
    found = [run.curve if isinstance(run, Network) else run for run in group]
    require(all(isinstance(c, Curve) for c in found), "only a trained network has a learning curve")
    series = {"training": _table([getattr(curve, measure) for curve in found])}
    held_out = [getattr(curve, f"validation_{measure}") for curve in found]
    if all(values is not None for values in held_out):
        series["validation"] = _table(held_out)
    return series


def _table(values: Any) -> Array:
    advice = "expected trained networks, their curves or rows of numbers, all of one length"
    try:
        table = np.array(values, dtype=float)
    except (TypeError, ValueError):
        raise TreenetError(advice) from None
    require(table.ndim in (1, 2) and table.size, advice)
    return np.atleast_2d(table)
