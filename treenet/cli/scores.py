"""How well each stage of `treenet run` does, as lines of text."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from treenet.data.dataset import Array, Dataset
from treenet.data.quantities import is_number
from treenet.data.text import columns, listing, number
from treenet.evaluate import agreement, confusion, paired_t_test
from treenet.evaluate.residuals import Residuals
from treenet.fast.quick import grow
from treenet.models.model import Model
from treenet.models.tree import Tree

MAX_CLASSES = 30  # listed one by one


def likeness(start: Model, tree: Tree, test: Dataset) -> str:
    if test.schema.regression:
        apart = number(Residuals(tree.predict(test), start.predict(test)).error, 3)
        return f"Untrained, it differs from its tree by an RMSE of {apart} on the held-out rows."
    alike = agreement(start, tree, test)
    return f"Untrained, it agrees with its tree on {alike:.1%} of the held-out rows."


def errors(stages: dict[str, Model], training: Dataset, test: Dataset) -> list[str]:
    """Each stage's error, under that of a tree with no test: the baseline that it has to beat."""
    numeric = test.schema.regression
    baseline = {"always the mean" if numeric else "majority baseline": grow(training, max_depth=0)}
    lines = [["RMSE" if numeric else "Error", "training", "held-out", ""]]
    for name, model in (baseline | stages).items():
        both = model.error(training), model.error(test)
        if numeric:
            r2 = Residuals(test.y, model.predict(test)).r2
            cells = [*(f"{number(error, 4):>8}" for error in both), f"(R^2 {r2:z.3f})"]
        else:
            wrong = round(both[1] * len(test))
            cells = [*(f"{error:8.1%}" for error in both), f"({wrong} of {len(test)})"]
        lines.append([f"  {name}", *cells])
    return columns(lines)


def by_class(models: dict[str, Model], test: Dataset) -> list[str]:
    """The share of each class's rows that a model finds. An overall error hides a rare class."""
    matrices = {name: confusion(model, test) for name, model in models.items()}
    sizes = test.counts()
    rarest = sorted(sorted(np.flatnonzero(sizes), key=lambda c: sizes[c])[:MAX_CLASSES])
    lines = [["Right, by class", "held-out rows", *models]]
    for c in rarest:
        shares = [f"{m.counts[c, c] / sizes[c]:{max(len(n), 6)}.1%}" for n, m in matrices.items()]
        lines.append([f"  {test.classes[c]}", f"{sizes[c]:13}", *shares])
    lines[0][2:] = [name.rjust(6) for name in models]
    notes = [f"  (the {MAX_CLASSES} rarest classes)"] if sum(sizes > 0) > MAX_CLASSES else []
    for name, matrix in matrices.items():
        unused = np.flatnonzero((matrix.counts.sum(axis=0) == 0) & (sizes > 0))
        if never := [test.classes[c] for c in unused]:
            notes.append(f"On these rows the {name} never predicts {listing(never, 5)}.")
    return columns(lines) + notes


def clearly_worse(model: Model, rival: Model, rows: Dataset) -> bool:
    """Worse by two points, or by a tenth of the RMSE; and on too many rows for it to be chance."""
    ours, theirs = model.error(rows), rival.error(rows)
    if len(rows) < 2 or ours <= (1.1 * theirs if rows.schema.regression else theirs + 0.02):
        return False
    t, p = paired_t_test(_misses(model, rows) - _misses(rival, rows))
    return t > 0 and p < 0.1


def about_the_target(net: Model, training: Dataset, test: Dataset) -> str:
    """Any sign that the trouble lies with the target, and not with the network."""
    classes = training.classes
    if len(classes) > 5 and all(is_number(str(label)) for label in classes):
        return "The classes are numbers. If they are amounts to predict, add --regression."
    if not classes and net.error(test) > 1.1 * grow(training, max_depth=0).error(test):
        return (
            "The network does worse than always answering the mean. A few very large targets\n"
            "can cause this, since a model learns them by heart. Try --min-cases 20."
        )
    return ""


def _misses(model: Model, rows: Dataset) -> Array:
    if rows.schema.regression:
        return np.abs(model.predict(rows) - rows.y)
    return (model.classify(rows.X) != rows.y).astype(float)


def reasons(net: Model, tree: Tree, training: Dataset, recipe: str) -> Iterator[str]:
    """Why a tuned network may have lost what its tree knew, and what to try."""
    tested = {literal.attribute for node in tree.nodes().values() for literal in node.branches}
    if np.isnan(training.X).mean() > 0.1:
        yield "- Many values are missing. A tree tries every branch there; a network has to guess."
    if clearly_worse(net, tree, training):
        yield "- It does not fit even its training rows as well as the tree. Try more --epochs."
    else:
        yield "- It fits its training rows, so it may have learnt their noise. Try fewer --epochs."
    if 2 * len(tested) < len(training.attributes):
        yield (
            f"- The tree tests only {len(tested)} of the {len(training.attributes)} columns, but "
            "the network sees them all. Leave out irrelevant ones with --ignore."
        )
    if recipe == "paper":
        yield "- Try --recipe modern, which is made for untidy tables."
