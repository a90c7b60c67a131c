"""A learner is any way to get a model from a table. Bagging and boosting call one many times."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from treenet.data.dataset import Array, Dataset, Schema
from treenet.data.text import listing
from treenet.errors import require
from treenet.evaluate.learners import fitted
from treenet.models.model import Model


def learn(learner: Any, data: Dataset) -> Model:
    """A model of the data. An estimator is copied first, so that it is left as it is."""
    model = fitted(learner, data)
    model = getattr(model, "model_", model)
    if not isinstance(model, Model):
        return Outsider(model, data.schema)
    advice = "to try fewer attributes, give grow a shortlist"
    same = model.schema == data.schema
    require(same, f"the learner's model must have the table's attributes and classes; {advice}")
    return model


@dataclass(frozen=True, eq=False, repr=False)
class Outsider(Model):
    """A model from outside treenet. Its `predict` is given rows as numbers, as in `Dataset.X`."""

    model: Any
    schema: Schema

    def classify(self, X: Array) -> Array:
        labels = np.asarray(self.model.predict(X)).tolist()
        unknown = [*{*labels} - {*self.schema.classes}]
        require(not unknown, f"the model predicted {listing(unknown)}, which is not a class here")
        return np.array([self.schema.classes.index(label) for label in labels], int)

    def estimate(self, X: Array) -> Array:
        return np.asarray(self.model.predict(X), float)
