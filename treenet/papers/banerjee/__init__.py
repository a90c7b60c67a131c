"""Banerjee, "Initializing Neural Networks using Decision Trees": the experiment of section 1.4."""

from treenet.papers.banerjee.experiment import replicate
from treenet.papers.banerjee.report import draw_curves, error_table, significance_table
from treenet.papers.banerjee.results import Result, recorded

__all__ = [
    "Result",
    "draw_curves",
    "error_table",
    "recorded",
    "replicate",
    "significance_table",
]
