"""The paper's charts (Figures 2, 3, 4, 6 and 7), redrawn from the study's results."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from treenet.errors import require
from treenet.papers.hall import diagrams, published
from treenet.papers.hall.tables import Results, name
from treenet.plot import style
from treenet.plot.palette import BLUE, GREEN, GREY, INK, ORANGE, PINK, tint

__all__ = ["figure"]

SIZES = dict.fromkeys(range(1, 8), (8.0, 4.4)) | {1: (8.0, 3.6), 5: (8.0, 3.4), 7: (9.0, 5.4)}


def figure(results: Results, number: int, ax: Axes | None = None) -> Axes:
    """Draw the paper's figure of this number, 1 to 7, from results of `replicate` or `recorded`."""
    require(number in range(1, 8), f"the paper has figures 1 to 7, not {number!r}")
    ax, plan, curves = style.axes(ax, SIZES[number]), results["plan"], results["curves"]
    if number == 1:
        title = diagrams.window(ax, plan["window"])
    elif number in (2, 3):
        measure = "per_residue" if number == 2 else "per_chain"
        title = f"C4.5 on the windows, {measure.replace('_', ' ')}"
        _sweep(ax, results, {"": curves["c45"]}, measure)
    elif number == 4:
        title = "The network, per residue"
        _epochs(ax, curves["network"])
    elif number == 5:
        title = diagrams.transformation(ax, 21 * plan["window"], plan["hidden"])
    elif number == 6:
        title = "C4.5 on hidden units, per residue"
        both = {f", epoch {plan[when]}": curves[f"hidden_{when}"] for when in ("late", "early")}
        _sweep(ax, results, both, "per_residue")
    else:
        title = "Closing the gap"
        _gap(ax, results)
    notes = ["simulated proteins"] * results["simulated"]
    notes += [f"{plan['share']:.0%} subsample"] * (plan["share"] < 1)
    note = f" ({', '.join(notes)})" if notes and number not in (1, 5) else ""
    return style.label(ax, f"Figure {number}. {title}{note}")


def save_all(results: Results, folder: Path) -> None:
    for number, size in SIZES.items():
        sheet = Figure(figsize=size, layout="constrained")
        figure(results, number, sheet.add_subplot())
        style.save(sheet, folder / f"hall-figure-{number}.png")


def _sweep(ax: Axes, results: Results, curves: dict[str, Any], measure: str) -> None:
    for (suffix, curve), dashes in zip(curves.items(), ("-", "--")):
        _lines(ax, range(len(curve["cf"])), curve, measure, suffix, dashes)
    level = results["systems"]["network"][measure]
    ax.axhline(level, color=GREY, ls=":", lw=2, label="network, test")
    ticks = [f"{cf:g}" if cf > 0.0005 else f"{cf:.0e}".replace("e-0", "e-") for cf in curve["cf"]]
    ax.set_xticks(range(len(ticks)), ticks)
    style.label(ax, x="certainty factor (harder pruning to the right)", y="accuracy, %")
    style.legend(ax, loc="upper right", handlelength=3.5)
    ax.set_ylim(top=ax.get_ylim()[1] + 3 * len(curves))


def _epochs(ax: Axes, curve: dict[str, Any]) -> None:
    _lines(ax, curve["epoch"], curve, "per_residue", "", "-")
    scores = curve["validation"]["per_residue"]
    ax.plot(curve["epoch"], scores, "^:", color=GREEN, lw=2, label="rehearsal, validation")
    ax.set_xscale("log")
    ticks = [epoch for epoch in (1, 2, 5, 10, 30, 100, 200) if epoch <= curve["epoch"][-1]]
    ax.set_xticks(ticks, [str(epoch) for epoch in ticks])
    ax.minorticks_off()
    style.label(ax, x="epoch", y="accuracy, %")
    style.legend(ax, loc="lower right")


def _lines(ax: Axes, x: Any, curve: dict[str, Any], measure: str, suffix: str, dashes: str) -> None:
    for part, colour, marker in (("train", ORANGE, "s"), ("test", BLUE, "o")):
        look: dict[str, Any] = {"color": colour, "marker": marker, "ls": dashes, "lw": 2}
        ax.plot(x, curve[part][measure], label=part + suffix, **look)


def _gap(ax: Axes, results: Results) -> None:
    colours = dict.fromkeys(["c45", "relabelled", "c45_best"], ORANGE)
    colours |= dict.fromkeys(["hidden_late", "hidden_late_best", "hidden_early_best"], GREEN)
    colours |= {"vote_pruned": GREEN, "linear": PINK, "network_early": BLUE, "network": BLUE}
    keys = [key for key in colours if key in results["systems"]]
    for row, key in enumerate(keys):
        ours = results["systems"][key]
        ax.axhline(row, color=tint(GREY, 0.15), lw=1, zorder=0)
        ax.plot(
            ours["interval"], [row, row], color=tint(colours[key], 0.5), lw=7, solid_capstyle="butt"
        )
        (here,) = ax.plot(ours["per_residue"], row, "o", color=colours[key], ms=9, mec=INK)
        label = f"{ours['per_residue']:.1f}"
        place = (ours["interval"][1], row)
        ax.annotate(label, place, (7, 0), textcoords="offset points", va="center", size=style.FONT)
        if key in published.ACCURACY:
            (paper,) = ax.plot(published.ACCURACY[key][0], row, "x", color=GREY, ms=8, mew=2)
    ax.set_yticks(range(len(keys)), [name(results, key) for key in keys])
    ax.margins(x=0.12)
    ax.invert_yaxis()
    style.label(ax, x="test accuracy per residue, %")
    labels = ["here, 95% interval", "paper, other proteins"]
    style.legend(ax, [here, paper], labels, loc="upper right", frameon=True)
