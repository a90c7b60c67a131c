"""Inputs that let a network see a table as a tree sees it.

A tree uses only the order of a column's values, and only the columns that it tests. So wild values,
long tails and irrelevant columns hardly trouble it. A network inherits that if a lopsided column's
values are replaced by scores for their ranks, and if it is not shown a crowd of useless columns.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from treenet.data.cases import counted
from treenet.data.dataset import Array, Dataset
from treenet.data.text import number
from treenet.errors import TreenetError
from treenet.models.inputs import ROUNDING, Inputs, Map
from treenet.models.literal import Combination, Literal
from treenet.models.node import walk
from treenet.models.tree import Tree
from treenet.models.wild import normal_scores
from treenet.textbook.chi_square import chi_squared

EVEN = 0.9  # a column whose values have this correlation with their scores needs no mending
REACH = 0.1  # how far a network for numbers follows a column past its range, as a share of it
WILD = 50  # a target this many times as far out as the next is wild
LEVEL = 0.05  # an irrelevant column passes the chi-squared test with this probability
CROWD = 5  # fewer irrelevant columns than this do little harm
MANY = 20  # a nominal column with more values than this is a crowd of inputs by itself


def ranked_inputs(data: Dataset, literals: Iterable[Literal], only_tested: bool = False) -> Inputs:
    """The inputs for a network that must express these literals.

    A column in an oblique test gets no map, since that would bend the test's straight line.
    """
    data, asked = counted(data), {literal.attribute for literal in literals}
    summed = {name for a in asked if isinstance(a, Combination) for _, name, _ in a.terms}
    tested = summed | {a for a in asked if isinstance(a, str)}
    untested = tuple(name for name in data.schema.names if name not in tested)
    ignored = untested if only_tested else idle_columns(data, tested)
    X, maps = data.X.astype(float), {}
    for attribute, x in zip(data.attributes, X.T):
        known = ~np.isnan(x)
        exempt = attribute.nominal or attribute.name in summed or attribute.name in ignored
        if not exempt and known.any() and x[known].min() < x[known].max():
            own = column_map(x[known], data.row_weights()[known])
            maps[attribute.name] = extended(own) if data.schema.regression else own
            x[:] = maps[attribute.name](x)
    return replace(Inputs.standardised(replace(data, X=X)), maps=maps, ignored=ignored)


def column_map(x: Array, weights: Array) -> Map:
    """Normal scores if the column has wild values or a long tail; else one straight line.

    Scores would bend a straight boundary, so they are used only where they are needed. Under
    either map a new value counts as no more extreme than the most extreme one seen.
    """
    ranks = normal_scores(x, weights)
    (xx, xs), (_, ss) = np.cov(x / np.abs(x).max(), ranks(x), aweights=weights, ddof=0)
    even = xs >= EVEN * np.sqrt(xx * ss)
    return Map(np.array([x.min(), x.max()]), np.array([0.0, 1.0])) if even else ranks


def extended(own: Map) -> Map:
    """The map, carried on past both ends at their own slopes, but at no more than its mean slope.

    >>> extended(Map(np.array([0, 8]), np.array([0, 1])))([-9, 8.4, 99]).round(2).tolist()
    [-0.1, 1.05, 1.1]
    """
    x, z = own
    shares = np.diff(x / 2)[[0, -1]] / (x[-1] / 2 - x[0] / 2)  # of the range, in the end pieces
    with np.errstate(divide="ignore", over="ignore"):
        fall, rise = REACH * np.minimum(np.diff(z)[[0, -1]] / shares, z[-1] - z[0])
    reach = REACH * x[-1] - REACH * x[0]
    return Map(np.r_[x[0] - reach, x, x[-1] + reach], np.r_[z[0] - fall, z, z[-1] + rise])


def require_tame_target(data: Dataset) -> None:
    """Refuse a few wild targets. Their squared error is all that a network would learn from."""
    rows = np.flatnonzero(data.row_weights())
    if len(rows) < 30 or data.y.ndim > 1:
        return
    far = np.abs(data.y[rows] - np.median(data.y[rows]))
    order = np.argsort(-far)[: len(rows) // 100 + 2]  # the furthest one in a hundred, and the next
    top, row = far[order], rows[order[0]]
    if ((top[:-1] / WILD > top[1:]) & (top[1:] > 0)).any():
        raise TreenetError(
            f"{data.schema.target!r} is {number(data.y[row])} in training row {row}, over "
            f"{WILD} times as far from its median as in 99% of the rows, and a network would learn "
            "nothing else. Correct or remove such rows, predict the logarithm, or use TreeRegressor"
        )


def idle_columns(data: Dataset, tested: set[str]) -> tuple[str, ...]:
    """The columns to ignore. None of them is among those that the tree has `tested`.

    A column that does not vary is always ignored. For a numeric target no other is: one that
    matters only beside a stronger one would seem unrelated, and `tune` has a better way.

    For classes, if most columns seem unrelated to the class, so is each whose relation is not
    beyond doubt: among so many, some will look related by luck. The same proof is asked of any
    column with many values.
    """
    chance = {}  # of so strong a relation, if there were really none
    for attribute, x in zip(data.attributes, data.X.T):
        known = ~np.isnan(x)
        x = x[known].astype(float)
        if not len(x) or x.max() / 2 - x.min() / 2 <= ROUNDING * np.abs(x).max():
            continue
        if data.schema.regression:
            tested = tested | {attribute.name}
        else:
            groups = x.astype(np.intp) if attribute.nominal else _thirds(x)
            table = np.zeros((groups.max() + 1, data.y.max() + 1))
            np.add.at(table, (groups, data.y[known]), data.row_weights()[known])
            chance[attribute.name] = chi_squared(table).p

    sure = tested | {name for name, p in chance.items() if p < LEVEL / len(chance)}
    related = sum(p < LEVEL for p in chance.values())
    crowded = sure and related < len(chance) / 3 and len(chance.keys() - sure) >= CROWD
    few = {name for name in chance if len(data.schema[name].codes) <= MANY}
    kept = sure if crowded else sure | few
    return tuple(name for name in data.schema.names if name not in kept)


def without_idle_columns(data: Dataset, tree: Tree) -> Dataset:
    """The same table, with every value missing in the columns that are idle for this tree."""
    tested = {str(b.attribute) for node in walk(tree.root) for b in node.branches}
    idle = np.isin(data.schema.names, idle_columns(counted(data), tested))
    return replace(data, X=np.where(idle, np.nan, data.X)) if idle.any() else data


def _thirds(x: Array) -> Array:
    """0, 1 or 2 for each number: is its rank low, middling or high? Equal numbers stay together."""
    _, which, counts = np.unique(x, return_inverse=True, return_counts=True)
    return (3 * (np.cumsum(counts) - counts / 2) / len(x)).astype(np.intp)[which]
