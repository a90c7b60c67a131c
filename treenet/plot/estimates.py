"""Pictures of models that predict a number."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from treenet.data.dataset import Array, Dataset, require_dataset
from treenet.data.text import number
from treenet.errors import require
from treenet.estimators.base import model_of
from treenet.evaluate.residuals import Residuals
from treenet.models.inputs import OUTSIDE
from treenet.models.model import Model
from treenet.plot import style
from treenet.plot.boundaries import MAX_POINTS, mark_values, slice_note, span, typical_rows
from treenet.plot.palette import GREY, colour

STEPS = 1000  # along the attribute
NAMES = {"Tree": "tree", "RuleSet": "rules", "Network": "network"}


def predictions(
    model: Any, data: Dataset, ax: Axes | None = None, *, title: str | None = None
) -> Axes:
    """Draw each row's predicted number against its true one. Exact answers lie on the diagonal."""
    fit = Residuals(data.y, _model(model, data).predict(data), data.weights)
    ax = style.axes(ax, (4.8, 4.6))
    _dots(ax, fit.actual, fit.predicted, colour(0))
    low, high = np.sort([ax.get_xlim(), ax.get_ylim()], axis=None)[[0, -1]]
    ax.plot([low, high], [low, high], color=GREY, ls="--", lw=1.5, zorder=1)
    ax.set(xlim=(low, high), ylim=(low, high), aspect="equal")
    ax.locator_params(nbins=5)  # long numbers would run into each other
    title = f"RMSE {number(fit.error, 3)}, R² {fit.r2:.2f}" if title is None else title
    name = data.schema.outputs[0]
    return style.label(ax, title, f"true {name}", f"predicted {name}")


def steps(
    models: Any,
    data: Dataset,
    ax: Axes | None = None,
    *,
    attribute: str | None = None,
    title: str | None = None,
) -> Axes:
    """Draw the rows along one attribute, under a tree's steps and a network's curve.

    models: a model, a list of them, or a dict of them by name.
    attribute: by default the first. Any others are held at their median or commonest value. The
        picture is then a slice, and says so: the lines need not pass through the points.
    """
    listed = models if isinstance(models, list | tuple) else [models]
    given = list(models.items()) if isinstance(models, Mapping) else [("", one) for one in listed]
    require(given, "there are no models to draw")
    named = [(str(name), _model(one, data)) for name, one in given]
    j = 0 if attribute is None else data.schema.position(attribute)
    xs = np.linspace(*span(data, j), STEPS)
    grid = typical_rows(data, {j: xs})

    ax = style.axes(ax, (6.4, 4.2))
    _dots(ax, data.X[:, j], data.y, "#999999")
    names = [name or NAMES.get(type(model).__name__, "ensemble") for name, model in named]
    for i, (name, (_, model)) in enumerate(zip(names, named)):
        name += f" {names[: i + 1].count(name)}" * (names.count(name) > 1)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", OUTSIDE)  # the margins are not the user's rows
            ax.plot(xs, model.predict(grid), color=colour(i), lw=2.5, label=name, zorder=3)
    ax.set_xlim(xs[0], xs[-1])
    mark_values(ax.xaxis, data.attributes[j])
    below = data.schema.names[j] + slice_note(len(data.attributes) - 1)
    style.label(ax, title, below, data.schema.outputs[0])
    return style.legend(ax, ax.get_lines()[-len(named) :])


def _model(thing: Any, data: Dataset) -> Model:
    require_dataset(data)
    advice = "this picture needs a table with one numeric target; for classes, see plot.regions"
    require(len(data.schema.outputs) == 1, advice)
    require(model_of(thing).schema.regression, "the model predicts classes, and not a number")
    return model_of(thing)


def _dots(ax: Axes, x: Array, y: Array, hue: str) -> None:
    step = -(-len(x) // MAX_POINTS)
    ax.scatter(x[::step], y[::step], s=22 if len(x) <= 400 else 10, c=hue, alpha=0.6, lw=0)
