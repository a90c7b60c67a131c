"""Decision trees, and how to grow one (Quinlan's ID3 and C4.5).

To grow a tree for some cases: if they are all of one class, make a leaf. Otherwise choose the
best test, send each case down its branch, and grow a tree for each branch in the same way.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from treenet.choosing import Chooser, chooser
from treenet.dataset import Array, Dataset, Schema, require_dataset
from treenet.errors import require_whole
from treenet.fast.routing import Router
from treenet.fast.search import Search
from treenet.parts.cases import Cases, partition
from treenet.parts.literal import Literal
from treenet.parts.model import Model
from treenet.parts.node import Node, flatten, majority, outline, paths, unflatten, walk
from treenet.parts.rows import encode
from treenet.splits import EPS


def grow(
    data: Dataset,
    criterion: str | Callable[[Array], float] = "gain_ratio",
    *,
    min_cases: int | None = None,
    max_depth: int | None = None,
) -> Tree:
    """Grow an unpruned tree.

    criterion: "gain_ratio" grows as C4.5 does, and "gain" as ID3 does. A function of your own,
        from a table of counts (branches by classes) to a score, takes the place of ID3's gain.
    min_cases: a test must send this many cases down two of its branches. Unless you say
        otherwise it is 2 for C4.5, else 1. At a large node, C4.5 asks up to 25 of a numeric test.
    max_depth: the most tests on any path.
    """
    require_dataset(data)
    if max_depth is not None:
        require_whole("max_depth", max_depth, least=0)
    choose, search = chooser(data, criterion, min_cases)
    return grow_with(choose, data, max_depth, search)


def grow_with(
    choose: Chooser, data: Dataset, max_depth: int | None = None, search: Search | None = None
) -> Tree:
    """The textbook recursion, a level at a time, so that no tree is too deep for Python.

    `choose(cases)` gives the best test as a literal per branch, or none if no test will do.
    If it asks a `search`, pass that too: shown a whole level at once, it answers much sooner.
    """
    cases = Cases.every(data)
    counts = cases.counts(data)
    root = Node(counts, majority(counts))
    level, depth = [(root, cases)], 0
    while level and depth != max_depth:
        impure = [(node, cases) for node, cases in level if node.errors >= EPS]
        if search:
            search.prepare([cases for _, cases in impure])
        level, depth = [], depth + 1
        for node, cases in impure:
            test = choose(cases)
            branches = partition(cases, test, data) if test else []
            if sum(len(branch.rows) > 0 for branch in branches) < 2:
                continue  # nothing separates these cases: the node stays a leaf
            for literal, branch in zip(test, branches):
                counts = branch.counts(data)
                child = Node(counts, majority(counts, otherwise=node.label))
                node.branches[literal] = child
                level.append((child, branch))
    return Tree(root, data.schema)


@dataclass(frozen=True, eq=False, repr=False)
class Tree(Model):
    """A decision tree. Treat its nodes as read-only: to change a tree, make a new one."""

    root: Node
    schema: Schema

    def classify(self, X: Array) -> Array:
        return self._router.classify(X)

    def probabilities(self, X: Array) -> Array:
        return self._router.probabilities(X)

    def predict_proba(self, rows: Any) -> Array:
        """(rows, classes): the class frequencies at each row's leaf.

        A row that lacks a tested value, or has one that the test has no branch for, goes down
        every branch, and gets the leaves' frequencies mixed by the branches' training sizes.
        """
        return self.probabilities(encode(rows, self.schema))

    def path(self, row: Any) -> list[Literal]:
        """The branches that one row takes, as far as its leaf or its first missing value."""
        X, node, taken = encode([row], self.schema), self.root, []
        while holding := [b for b in node.branches if self._holds(b, X)]:
            taken.append(holding[0])
            node = node.branches[holding[0]]
        return taken

    @property
    def n_leaves(self) -> int:
        return sum(not node.branches for node in walk(self.root))

    @property
    def n_nodes(self) -> int:
        return sum(1 for _ in walk(self.root))

    @property
    def depth(self) -> int:
        return max(len(path) for path, _ in paths(self.root))

    def __str__(self) -> str:
        return outline(self.root, self.schema.classes)

    def _holds(self, literal: Literal, X: Array) -> bool:
        return bool(literal.holds(literal.column(X, self.schema), self.schema)[0])

    @cached_property
    def _router(self) -> Router:
        return Router(self.root, self.schema)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle and deepcopy recurse, so hand them a flat list."""
        return _rebuild, (flatten(self.root), self.schema)


def _rebuild(flat: Sequence[tuple[Array, int, tuple[Literal, ...]]], schema: Schema) -> Tree:
    return Tree(unflatten(flat), schema)
