"""Hall, Liu, Bowyer and Banfield (2003): why a network beats a tree on protein structure.

    results = hall.replicate(*protein.load(), hall.QUICK)   # or hall.recorded(), at full size
    print(hall.report(results))

`treenet.papers.hall.figures.figure(results, 7)` draws a figure. docs/hall.md has the method.
"""

from treenet.papers.hall.command import recorded
from treenet.papers.hall.network import linear_model, snapshots
from treenet.papers.hall.plan import QUICK, Plan
from treenet.papers.hall.study import replicate
from treenet.papers.hall.tables import report

__all__ = ["QUICK", "Plan", "linear_model", "recorded", "replicate", "report", "snapshots"]
