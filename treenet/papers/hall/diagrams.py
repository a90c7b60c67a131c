"""The paper's two diagrams (Figures 1 and 5), and a chain's structure drawn as a strip."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch, Rectangle

from treenet.datasets.protein import STRUCTURES, Chains
from treenet.errors import require
from treenet.plot import style
from treenet.plot.palette import BLUE, FAINT, GREEN, GREY, INK, ORANGE, tint

CENTRED: dict[str, Any] = {"ha": "center", "va": "center", "size": style.FONT}
ARROW = {"arrowstyle": "-|>", "color": INK, "lw": 1.5}


def structure(chain: Chains, predictions: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """One chain's true structure, and under it each named prediction (H, E or C per residue)."""
    require(len(chain) == 1, f"draw one chain, such as chains[0], not {len(chain)}")
    names, rows = ["true"], [chain.label.tolist()]
    for name, predicted in predictions.items():
        names.append(f"{name}: {chain.accuracy(predicted).per_residue:.0%}")
        rows.append([STRUCTURES.index(p) if isinstance(p, str) else int(p) for p in predicted])
    ax, colours = style.axes(ax, (9.0, 1.5 + 0.45 * len(rows))), [BLUE, ORANGE, FAINT]
    edges = np.arange(chain.n_residues + 1) + 0.5
    for i, row in enumerate(rows):
        ax.pcolormesh(edges, [i - 0.4, i + 0.4], [row], cmap=ListedColormap(colours), clim=(0, 2))
    ax.set_yticks(range(len(rows)), names, **style.PLAIN)
    ax.invert_yaxis()
    style.label(
        ax, f"{'Simulated chain' if chain.simulated else 'Chain'} {chain.ids[0]}", "residue"
    )
    keys = [Patch(color=colour) for colour in colours]
    return style.legend(ax, keys, ["helix", "strand", "coil"], loc=6, bbox_to_anchor=(1, 0.5))


def window(ax: Axes, size: int) -> str:
    """Figure 1, for a window that hangs over the start of a chain. Returns its title."""
    reach = size // 2
    beyond = min(2, reach)
    for i in range(size + 4):
        inside, real = i < size, i >= beyond
        shade = ORANGE if i == reach else tint(BLUE, 0.45 if inside else 0.15)
        if real:
            left = i + (0.08 if inside else 0.25)  # clear of the window's frame
            _box(ax, left, 4.2, 0.84, 0.6, shade, str(i - beyond + 1) * (size < 22))
        if inside:
            _box(ax, i + 0.08, 1.6, 0.84, 2.0, shade if real else "white", "" if real else "0")
            _box(ax, i + 0.08, 0.9, 0.84, 0.6, "white" if real else GREEN, "0" if real else "1")
    ax.add_patch(Rectangle((0, 4.05), size, 0.9, fill=False, ec=INK, lw=2))
    ax.text(reach + 0.5, 5.3, f"is residue {reach - beyond + 1} helix, strand or coil?", **CENTRED)
    for y, words in ((4.5, "chain"), (2.6, "20 scores"), (1.2, "terminus bit")):
        ax.text(-0.3, y, words, ha="right", va="center", size=style.FONT)
    ax.text(size / 2, 0.35, f"{size} positions × (20 + 1) = {21 * size} attributes", **CENTRED)
    ax.set(xlim=(-0.2 * (size + 4), size + 4.2), ylim=(0, 5.7))
    ax.set_axis_off()
    return "A window becomes a row"


def transformation(ax: Axes, inputs: int, hidden: int) -> str:
    """Figure 5. Returns its title."""
    _box(ax, 0.1, 1.2, 2.0, 2.0, tint(BLUE), f"a window:\n{inputs} inputs")
    _box(ax, 3.0, 1.5, 2.2, 1.4, tint(GREEN), f"{hidden} hidden\nunits")
    _box(ax, 6.2, 2.7, 3.7, 1.0, tint(BLUE), "3 outputs: H, E, C")
    table = f"a new table for C4.5:\n{hidden} attributes,\nthe same class"
    _box(ax, 6.2, 0.1, 3.7, 1.7, tint(ORANGE), table)
    for start, end in (((2.1, 2.2), (3.0, 2.2)), ((5.2, 2.5), (6.2, 3.2)), ((5.2, 1.9), (6.2, 1))):
        ax.annotate("", end, start, arrowprops=ARROW)
    ax.text(2.6, 3.6, "the trained network, held fixed", color=GREY, **CENTRED)
    ax.set(xlim=(0, 10), ylim=(0, 4))
    ax.set_axis_off()
    return "Hidden units become a tree's attributes"


def _box(ax: Axes, x: float, y: float, width: float, height: float, fill: str, text: str) -> None:
    ax.add_patch(Rectangle((x, y), width, height, fc=fill, ec=GREY))
    ax.text(x + width / 2, y + height / 2, text, **CENTRED)
