"""A learner is any way to get a model from a table: an estimator, or a function."""

from __future__ import annotations

import copy
from typing import Any

from treenet.data.dataset import Dataset
from treenet.errors import require
from treenet.models.model import Model


def require_learner(learner: Any) -> None:
    usable = (callable(learner) or hasattr(learner, "fit")) and not isinstance(learner, type)
    advice = "an estimator such as C45Classifier(), or a function from data to a model"
    given = f"a {type(learner).__name__}" if isinstance(learner, Model) else f"{learner!r:.40}"
    require(usable, f"the learner must be {advice}, not {given}")


def is_foreign(learner: Any) -> bool:
    """Is it another package's estimator, which takes `data.X` in place of a dataset?"""
    return hasattr(learner, "fit") and not getattr(learner, "_takes_datasets", False)


def fitted(learner: Any, data: Dataset) -> Any:
    """What the function makes of the data, or a fitted copy of the estimator."""
    if is_foreign(learner):
        model = copy.deepcopy(learner)
        weights = {} if data.weights is None else {"sample_weight": data.weights}
        model.fit(data.X, data.labels, **weights)
    else:
        model = copy.deepcopy(learner).fit(data) if hasattr(learner, "fit") else learner(data)
    require(hasattr(model, "predict"), f"the learner gave {type(model).__name__}, not a model")
    return model
