"""Many rows sent down a tree at once.

Most rows meet only thresholds that they have a value for. Those descend together, a level per
step, through the tree laid out as arrays. The rest go node by node, in fractions where need be.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from treenet.data.cases import EPS
from treenet.data.dataset import Array
from treenet.data.precision import is_narrow, rounded
from treenet.data.schema import Schema
from treenet.models.literal import Literal
from treenet.models.node import Node

LEAST = 5e-324  # the least float above zero


def as_cuts(literals: Sequence[Literal], schema: Schema) -> tuple[Array, Array, Array]:
    """Columns, values and slacks: an upper bound holds if x[column] - value < slack.

    Any other literal has NaN for a value. One that is about several attributes has column -1.
    """
    cuts = {}
    for key, b in dict(zip(map(id, literals), literals)).items():  # many nodes share a literal
        column = schema.position(b.attribute) if isinstance(b.attribute, str) else -1
        value = b.value if b.op[0] == "<" and column >= 0 else np.nan
        cuts[key] = column, value, b.slack or (LEAST if b.op == "<=" else 0.0)
    flat = np.fromiter(chain.from_iterable(map(cuts.__getitem__, map(id, literals))), float)
    return flat[::3].astype(np.intp), flat[1::3], flat[2::3]


class Router:
    """A tree as arrays with an entry per node, numbered so that siblings are neighbours."""

    def __init__(self, root: Node, schema: Schema) -> None:
        self.schema, self.nodes = schema, [root]
        for node in self.nodes:  # the list grows as we go
            self.nodes += node.branches.values()
        self.fan = np.array([len(node.branches) for node in self.nodes])
        self.first = 1 + self.fan.cumsum() - self.fan  # the node's first child
        self.leaf, self.label = self.fan == 0, np.array([node.label for node in self.nodes])

        self.column = np.full(len(self.nodes), -1)
        self.value, self.slack = np.full((2, len(self.nodes)), np.nan)
        inner, asked = ~self.leaf, [next(iter(n.branches)) for n in self.nodes if n.branches]
        self.column[inner], self.value[inner], self.slack[inner] = as_cuts(asked, schema)
        self.directed = any(b.missing is not None for b in asked)  # do gaps take just one branch?

    def slack_for(self, dtype: np.dtype[Any]) -> Array:
        """The slacks that put a narrow number on its threshold, where `Literal.column` would."""
        if not is_narrow(dtype):
            return self.slack
        excess = rounded(self.value, dtype, was_seen=self.slack > LEAST) - self.value
        wider = np.maximum(self.slack, np.nextafter(excess, np.inf))
        return np.where(self.slack > 0, wider, np.minimum(excess, 0))

    @cached_property
    def size(self) -> Array:
        return np.array([node.size for node in self.nodes])

    @cached_property
    def frequencies(self) -> Array:
        """An empty leaf answers as its parent would; in a tree without data, with its own class.

        In a regression tree there is one column, of the nodes' means.
        """
        if self.schema.regression:
            return self.label.astype(float)[:, None]
        counts, empty = np.array([node.counts for node in self.nodes], float), self.size <= EPS
        parents = np.append(0, np.arange(len(self.nodes)).repeat(self.fan))
        counts[empty] = counts[parents[empty]]
        unseen = np.flatnonzero(counts.sum(axis=1) <= EPS)
        counts[unseen, self.label[unseen]] = 1
        return counts / counts.sum(axis=1, keepdims=True)

    def classify(self, X: Array) -> Array:
        at = self._descend(X)
        labels, rest = self.label[at], np.flatnonzero(~self.leaf[at])
        if len(rest):
            p, leaf = self._spread(X[rest])
            mixed = (p >= p.max(axis=1, keepdims=True) - EPS).argmax(axis=1)
            labels[rest] = np.where(leaf >= 0, self.label[leaf], mixed)
        return labels

    def probabilities(self, X: Array) -> Array:
        at = self._descend(X)
        p, rest = self.frequencies[at], np.flatnonzero(~self.leaf[at])
        p[rest] = self._spread(X[rest])[0]
        return p

    @np.errstate(over="ignore")  # an infinite excess still has the right sign
    def _descend(self, X: Array) -> Array:
        """The node where each row meets a leaf, a missing value, or a test of another kind."""
        stops, slack = np.zeros(len(X), dtype=np.intp), self.slack_for(X.dtype)
        for start in range(0, len(X), 4096):  # few enough rows to stay in the cache
            cells = np.ascontiguousarray(X[start : start + 4096]).ravel()
            rows = np.arange(min(4096, len(X) - start))
            at = np.zeros_like(rows)
            while len(rows) and X.shape[1]:
                excess = cells.take(rows * X.shape[1] + self.column.take(at)) - self.value.take(at)
                stops[start + rows] = at
                moving = (excess == excess).nonzero()[0]  # NaN is not equal to itself
                at = self.first.take(at) + (excess >= slack.take(at))
                rows, at = rows.take(moving), at.take(moving)
        return stops

    def _spread(self, X: Array) -> tuple[Array, Array]:
        """Each row's class probabilities, and its leaf: -1 if it was split among several."""
        p, leaf = np.zeros((len(X), self.frequencies.shape[1])), np.full(len(X), -1)
        todo = [(0, np.arange(len(X)), np.ones(len(X)))]
        while todo:
            i, rows, weights = todo.pop()
            test = list(self.nodes[i].branches)
            if not test:
                p[rows] += weights[:, None] * self.frequencies[i]
                leaf[rows[weights == 1]] = i
                continue
            column = test[0].column(X, self.schema, rows)
            takes = [literal.holds(column, self.schema) for literal in test]
            unknown = ~np.logical_or.reduce(takes)
            sizes = self.size[self.first[i] : self.first[i] + len(test)]
            shares = sizes / sizes.sum() if sizes.sum() > EPS else np.full(len(test), 1 / len(test))
            for child, (taken, share) in enumerate(zip(takes, shares), start=self.first[i]):
                fraction = taken + unknown * share
                if (goes := fraction > 0).any():
                    todo.append((child, rows[goes], (weights * fraction)[goes]))
        return p, leaf
