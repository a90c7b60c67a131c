"""Gradient boosting: start from a constant, and keep adding a small tree that corrects the rest.

A row's residual is its target less the prediction so far. Each round grows a regression tree on
the residuals, and adds a fraction of that tree's answer, the learning rate, to the row's score.
With two classes the targets are 0 and 1, and the prediction is the sigmoid of the score.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from treenet.data.cases import Cases, counted
from treenet.data.dataset import Array, Dataset, require_dataset
from treenet.data.rows import conform
from treenet.data.schema import Schema
from treenet.data.text import count
from treenet.errors import require, require_number, require_whole
from treenet.fast.quick import grow
from treenet.models.activations import sigmoid
from treenet.models.additive import Additive
from treenet.models.arrivals import arrivals
from treenet.models.tree import Tree
from treenet.progress import Progress

TINY = 1e-12


def gradient_boost(
    data: Dataset, rounds: int = 100, learning_rate: float = 0.1, max_depth: int | None = 3
) -> Additive:
    """A sum of trees that lowers the squared error; for two classes, the cross-entropy.

    The trees are its `members`. Boosting ends early if no residual is left.
    """
    require_dataset(data)
    require_whole("rounds", rounds, least=1)
    require_number("learning_rate", learning_rate, "(0, 2)")
    require(data.y.ndim == 1, "a tree predicts one number; y has several columns")
    data, numeric = counted(data), data.schema.regression
    data = data if numeric else with_two_classes(data)
    of_residuals = Schema(data.attributes, (), "residual", ("residual",))

    mean = float(np.average(data.y, weights=data.weights))
    start = mean if numeric else float(np.log(max(mean, TINY) / max(1 - mean, TINY)))
    scores, trees = np.full(len(data), start), []
    with Progress("boosting", rounds) as progress:
        for _ in range(rounds):
            predicted = scores if numeric else sigmoid(scores)
            residuals = Dataset(data.X, data.y - predicted, of_residuals, data.weights)
            if np.abs(residuals.y).max() <= TINY * np.ptp(data.y):
                break
            tree = grow(residuals, max_depth=max_depth)
            if not numeric:
                set_newton_steps(tree, residuals, predicted)
            trees.append(tree)
            scores = scores + learning_rate * tree.estimate(data.X)
            progress.advance()
    return Additive(tuple(trees), data.schema, start, float(learning_rate))


def set_newton_steps(tree: Tree, residuals: Dataset, p: Array) -> None:
    """Turn each node's mean residual, a change in probability, into a change in log-odds.

    A small change in the log-odds moves the probability p by p (1 - p) times as much, so we divide
    by the mean of that slope. This is one step of Newton's method.
    """
    slopes = np.maximum(p * (1 - p), TINY)
    for node, cases, parent in arrivals(tree.root, Cases.every(residuals), residuals):
        if cases.size > 0:
            node.label /= float(np.average(slopes[cases.rows], weights=cases.weights))
        elif parent:
            node.label = parent.label


def with_two_classes(data: Dataset) -> Dataset:
    """The table without the classes that have no rows, as when two of iris's three are picked."""
    if len(data.classes) == 2:
        return data
    present = tuple(label for label, n in zip(data.classes, data.counts()) if n)
    found = f"{data.schema.target!r} has {count(len(present), 'class', 'classes')}"
    advice = "use adaboost or bag, or make the table with regression=True if it is a number"
    require(len(present) == 2, f"gradient_boost takes two classes, but {found}; {advice}")
    return conform(data, replace(data.schema, classes=present))
