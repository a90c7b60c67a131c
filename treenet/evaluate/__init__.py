"""Measuring a model on rows that it has not seen, and looking into what it gets wrong."""

from treenet.evaluate.comparing import agreement, paired_t_test
from treenet.evaluate.explanation import explain
from treenet.evaluate.report import Confusion, confusion
from treenet.evaluate.splitting import folds, split
from treenet.evaluate.validation import cross_validate

__all__ = [
    "Confusion",
    "agreement",
    "confusion",
    "cross_validate",
    "explain",
    "folds",
    "paired_t_test",
    "split",
]
