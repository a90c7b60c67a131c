"""Some boundaries are as sharp as a tree's. Soft units and jitter blur them, so check for that.

The check costs several more fits, so it stops as soon as the tree is seen to be the worse model.
For classes that is when the tree does worse on rows that it has not seen than the tuned network
does on its own. For numbers the network's own error is no guide, so a fold at a time decides.

For numbers the folds are judged by the mean size of the misses, and not by their squares. A tree
that has found the right steps is exact on most rows, and far off on the few that lie just beside a
step. Squared, those few would decide the matter, and they are a matter of luck.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np

from treenet.data.cases import counted
from treenet.data.dataset import Dataset
from treenet.models.model import Model
from treenet.models.tree import Tree

FOLDS = 3
FEWEST_ROWS = 30  # with fewer, the folds say nothing
LEAD = 0.9  # the firm network is chosen if it has less than this share of the soft one's error
CLEAR = 1.25  # for numbers, a tree with this many times the soft network's error has clearly lost


def needs_firmness(
    tuned: Model,
    data: Dataset,
    grow: Callable[[Dataset], Tree],
    fit: Callable[[Tree, Dataset, bool], Model],
    seed: int,
) -> bool:
    """Does a network that starts firm beat one that starts soft, on inner folds of this data?

    tuned: the soft network, tuned on all the rows. fit: (tree, rows, firm?) gives a tuned network.
    """
    data, regression = counted(data), data.schema.regression
    if len(data) < FEWEST_ROWS:
        return False
    fold = np.random.default_rng(seed).permutation(len(data)) % FOLDS
    parts = [(data[fold != i], data[fold == i]) for i in range(FOLDS)]
    trees = cache(lambda i: grow(parts[i][0]))

    def by_tree(i: int) -> float:
        return _error(trees(i), parts[i][1])

    def by_network(i: int, firm: bool) -> float:
        return _error(fit(trees(i), parts[i][0], firm), parts[i][1])

    if not regression and np.mean([by_tree(i) for i in range(FOLDS)]) > tuned.error(data) + 0.03:
        return False
    tree = soft = 0.0  # errors, summed over the folds so far
    for i in range(FOLDS):
        tree, soft = tree + by_tree(i), soft + by_network(i, firm=False)
        if regression and tree > CLEAR * soft:
            return False
    if tree >= soft:
        return False
    if regression:  # a firm network stays very close to its tree, so there is no need to fit one
        return True
    return sum(by_network(i, firm=True) for i in range(FOLDS)) < LEAD * soft


def _error(model: Model, rows: Dataset) -> float:
    """The share of the rows that are wrong, or for numbers the mean absolute error."""
    if not rows.schema.regression:
        return model.error(rows)
    return float(np.average(np.abs(model.estimate(rows.X) - rows.y), weights=rows.weights))
