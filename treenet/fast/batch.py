"""The cases of several nodes laid end to end, so that one numpy call can serve them all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from treenet.data.cases import Cases
from treenet.data.counts import divide
from treenet.data.dataset import Array
from treenet.fast.ranks import Ranks

CELLS = 1 << 18  # work on about this many numbers at a time, so that they stay in the cache


class Batch:
    """`rows`, `weights` and `node` have an entry per case; the rest have one per node."""

    def __init__(self, rows: Array, weights: Array, lengths: Array) -> None:
        self.rows, self.weights, self.lengths = rows, weights, lengths
        self.starts = lengths.cumsum() - lengths

    @staticmethod
    def of(nodes: Sequence[Cases]) -> Batch:
        rows, weights = (np.concatenate(field) for field in zip(*nodes))
        return Batch(rows, weights, np.array([len(cases.rows) for cases in nodes], np.intp))

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, i: int) -> Cases:
        part = slice(self.starts[i], self.starts[i] + self.lengths[i])
        return Cases(self.rows[part], self.weights[part])

    def some(self, nodes: Array) -> Batch:
        """Only these nodes, whose positions are in rising order."""
        if len(nodes) == len(self):
            return self
        lengths = self.lengths[nodes]
        shift = self.starts[nodes] - (lengths.cumsum() - lengths)
        cases = np.arange(lengths.sum()) + shift.repeat(lengths)
        return Batch(self.rows[cases], self.weights[cases], lengths)

    @cached_property
    def node(self) -> Array:
        return np.arange(len(self)).repeat(self.lengths)

    @cached_property
    def whole(self) -> bool:
        """Does every case weigh exactly 1?"""
        return bool((self.weights == 1).all())

    @cached_property
    def sizes(self) -> Array:
        return self.lengths.astype(float) if self.whole else self.sums(self.weights)

    def sums(self, values: Array) -> Array:
        return np.bincount(self.node, values, len(self))

    def spread(self, y: Array) -> tuple[Array, Array]:
        """Each node's mean of a numeric target, and its squared error."""
        y = y[self.rows].astype(float)
        first = y[np.minimum(self.starts, len(y) - 1)] if len(y) else np.zeros(len(self))
        mean = first + divide(self.sums(self.weights * (y - first[self.node])), self.sizes)
        return mean, self.sums(self.weights * (y - mean[self.node]) ** 2)

    def tally(self, ranks: Ranks) -> Array:
        """(ranks, classes, nodes, columns): the weight of the cases that have each value."""
        n_columns, slab = len(ranks.columns), len(self.lengths) * len(ranks.columns)
        size = (ranks.width + 1 << ranks.bits) * slab
        step, total = max(CELLS, 4 * size) // n_columns, None
        for part in (slice(i, i + step) for i in range(0, len(self.rows), step)):
            index = ranks.keys.take(self.rows[part], axis=0).astype(np.min_scalar_type(size))
            index *= slab
            index += np.arange(n_columns, dtype=index.dtype)
            if len(self.lengths) > 1:
                index = index.astype(np.intp) + self.node[part, None] * n_columns
            weights = None if self.whole else self.weights[part].repeat(n_columns)
            counts = np.bincount(index.astype(np.intp, copy=False).ravel(), weights, size)
            total = counts if total is None else total + counts
        return np.asarray(total).reshape(ranks.width + 1, -1, len(self.lengths), n_columns)[:-1]


def cells(X: Array, rows: Array, columns: Array) -> Array:
    """X[rows, columns] as floats. One index into a flat array is twice as quick as two."""
    found = (
        X.ravel().take(rows * X.shape[1] + columns) if X.flags.c_contiguous else X[rows, columns]
    )
    return found.astype(float, copy=False)


def branches(x: Array, value: Array, slack: Array) -> Array:
    """The branch that each x takes at a cut, or at a nominal test (value NaN); 0 if x is NaN."""
    above, nominal = x - value >= slack, value != value
    return np.fmax(x * nominal, above).astype(np.intp) if nominal.any() else above


def grouped(nodes: Array, costs: Array) -> Iterator[Array]:
    """The nodes in runs whose costs add up to about CELLS. A dearer node goes alone."""
    spent, start = np.cumsum(costs, dtype=np.int64), 0
    while start < len(nodes):
        limit = spent[start] - costs[start] + CELLS
        end = max(int(spent.searchsorted(limit, side="right")), start + 1)
        yield nodes[start:end]
        start = end


class Tallies:
    """Tables of counts, with a short cut for a child that has most of its parent's cases.

    Its table is the parent's less the other cases. Gain ratio grows lopsided trees, so this saves
    most of the counting.
    """

    def __init__(self, ranks: Ranks) -> None:
        self.ranks = ranks
        self.owner = np.full(len(ranks.keys), -1)  # the last remembered node that held each row
        self.marked = np.zeros(len(ranks.keys), dtype=bool)
        self.memory: dict[int, tuple[Array, Array]] = {}  # that node's rows and table
        self.serial = 0

    def of(self, cases: Cases) -> Array:
        """(ranks, classes, 1, columns) for one node."""
        rows = cases.rows
        if (cases.weights != 1).any():
            return Batch.of([cases]).tally(self.ranks)
        parent = int(self.owner[rows[0]])
        others, pool = self._siblings(parent, rows)
        if pool is not None and len(others) < len(rows):
            table = pool - self._count(others) if len(others) else pool
        else:
            table = self._count(rows)
            if pool is not None:
                self.memory[parent] = others, pool - table  # what is left for the siblings
        if len(rows) >= 4 * self.ranks.width:
            self.serial += 1
            self.owner[rows], self.memory[self.serial] = self.serial, (rows, table)
        return table

    def _siblings(self, parent: int, rows: Array) -> tuple[Array, Array | None]:
        """The parent's other rows not yet dealt with, and the table of those and these together."""
        if parent not in self.memory:
            return rows, None
        pooled, table = self.memory.pop(parent)
        self.marked[rows] = True
        others = pooled[~self.marked[pooled]]
        self.marked[rows] = False
        return others, table if len(others) == len(pooled) - len(rows) else None

    def _count(self, rows: Array) -> Array:
        return Batch(rows, np.ones(len(rows)), np.array([len(rows)])).tally(self.ranks)

    def forget_before(self, serial: int) -> None:
        """Free the tables that no child has claimed."""
        self.memory = {key: kept for key, kept in self.memory.items() if key > serial}
