"""Cross-validation: learn on all the folds but one, test on that one, and do so for each."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from treenet.data.dataset import Array, Dataset, require_dataset
from treenet.data.raw import target_array
from treenet.data.schema import Schema
from treenet.data.text import number
from treenet.errors import require_whole
from treenet.evaluate.learners import fitted, predictions, require_learner, require_no_leak
from treenet.evaluate.report import Confusion
from treenet.evaluate.residuals import Residuals
from treenet.evaluate.splitting import folds
from treenet.models.inputs import OUTSIDE
from treenet.progress import Progress


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation:
    errors: Array  # each fold's error rate, or its RMSE
    pooled: Confusion | Residuals  # all the folds' predictions together

    @property
    def error(self) -> float:
        """The fraction of all the predictions that were wrong; for numbers, their RMSE."""
        return self.pooled.error

    @property
    def baseline(self) -> float:
        """The error of always answering the commonest class, or the mean."""
        return self.pooled.baseline

    @property
    def confusion(self) -> Confusion:
        if isinstance(self.pooled, Residuals):
            raise AttributeError("a numeric target has no confusion matrix; see error and r2")
        return self.pooled

    @property
    def r2(self) -> float:
        """R², the share of a numeric target's variance that the predictions explain."""
        if isinstance(self.pooled, Confusion):
            raise AttributeError("classes have no R²; see error and confusion")
        return self.pooled.r2

    def __repr__(self) -> str:
        n, low, high = len(self.errors), self.errors.min(), self.errors.max()
        if isinstance(self.pooled, Residuals):
            spread = f" ({n} folds, from {number(low, 4)} to {number(high, 4)}),"
            return str(self.pooled).replace(",", spread, 1)
        return f"error {self.error:.1%} ({n} folds, from {low:.1%} to {high:.1%})"


def compare(
    schema: Schema, actual: Array, predicted: Any, weights: Array | None = None
) -> Confusion | Residuals:
    """Predictions beside the true classes or numbers, with each row counted by its weight."""
    if schema.regression:
        return Residuals(actual, target_array(predicted), weights)
    return Confusion.of(actual, predicted, schema.classes, weights=weights)


def cross_validate(
    learner: Any, data: Dataset, n: int = 5, *, repeats: int = 1, seed: int = 0
) -> CrossValidation:
    """The error of a way of learning, on n folds. For a numeric target it is the RMSE.

    learner: an estimator, which is left as it is; or a function from a dataset to a model.
        Each fold starts from an unfitted copy of the estimator.
    repeats: how often to deal the folds afresh. The same seed deals every learner the same folds,
        so two results' `errors` pair up for `paired_t_test`.
    """
    require_learner(learner)
    require_no_leak(learner)
    require_dataset(data)
    require_whole("repeats", repeats, least=1)
    require_whole("seed", seed, least=0)
    require_whole("the number of folds", n, least=2)
    actual, predicted, weights = [], [], []
    pairs = (pair for i in range(repeats) for pair in folds(data, n, seed=seed + i))
    with Progress("cross-validating", repeats * n) as progress, warnings.catch_warnings():
        warnings.filterwarnings("ignore", OUTSIDE)  # some fold must hold each extreme row
        for training, test in pairs:
            answers = predictions(fitted(learner, training), test)
            actual.append(test.labels)
            predicted.append(np.asarray(answers, dtype=object))
            weights.append(test.row_weights())
            progress.advance()
    errors = [compare(data.schema, *fold).error for fold in zip(actual, predicted, weights)]
    together = None if data.weights is None else np.concatenate(weights)
    pooled = compare(data.schema, np.concatenate(actual), np.concatenate(predicted), together)
    return CrossValidation(np.array(errors), pooled)
