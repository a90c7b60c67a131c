"""A model that adds up small regression trees, as gradient boosting makes them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from treenet.data.dataset import Array
from treenet.data.rows import encode
from treenet.data.schema import Schema
from treenet.data.text import count, number
from treenet.errors import require, require_whole
from treenet.models.activations import sigmoid
from treenet.models.model import Model
from treenet.models.tree import Tree


@dataclass(frozen=True, eq=False, repr=False)
class Additive(Model):
    """A row's score is `start`, plus `learning_rate` times the sum of the trees' answers.

    For a numeric target the score is the prediction. For two classes it is the log-odds of the
    second, which is the logarithm of (its probability / the first's probability).
    """

    members: tuple[Tree, ...]
    schema: Schema
    start: float
    learning_rate: float

    def __post_init__(self) -> None:
        ours, theirs = self.schema, [tree.schema for tree in self.members]
        fit = all(s.regression and s.attributes == ours.attributes for s in theirs)
        require(fit, "the members must be regression trees with the table's attributes")
        one_score = len(ours.outputs) == 1 or len(ours.classes) == 2
        require(one_score, "a sum of trees predicts one number, or one of two classes")

    def estimate(self, X: Array) -> Array:
        total = sum((tree.estimate(X) for tree in self.members), np.zeros(len(X)))
        return self.start + self.learning_rate * total

    def probabilities(self, X: Array) -> Array:
        self._require_classes()
        return sigmoid(np.outer(self.estimate(X), [-1, 1]))

    def predict_proba(self, rows: Any) -> Array:
        """(rows, 2): the probability of each class."""
        return self.probabilities(encode(rows, self.schema))

    def classify(self, X: Array) -> Array:
        return self.probabilities(X).argmax(axis=1)

    def first(self, n: int) -> Self:
        """The model after n rounds. After 0 it is only the starting guess."""
        require_whole("the number of members", n, least=0)
        return replace(self, members=self.members[:n])

    def __str__(self) -> str:
        trees = f"{number(self.learning_rate, 4)} x the sum of {count(len(self.members), 'tree')}"
        what = self.schema.target
        if not self.schema.regression:
            what = f"log-odds of {self.schema.classes[1]}"
        return f"{what} = {number(self.start, 4)} + {trees}"
