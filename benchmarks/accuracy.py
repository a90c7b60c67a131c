"""The tree-born estimators' error and fitting time, beside their peers on the same five folds.

    python benchmarks/accuracy.py development   # the tables that the defaults were chosen on
    python benchmarks/accuracy.py aside         # the tables that were set aside
    python benchmarks/accuracy.py numbers --more cpu.csv energy.csv  # and any other tables
    python benchmarks/accuracy.py numbers-aside

For classes, --record replaces the figures that the lessons show.
"""

from __future__ import annotations

import argparse
import json
import time
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
from accuracy_tables import with_classes, with_numbers
from sklearn import ensemble, neural_network, tree

import treenet as tn
from treenet.data.dataset import Array
from treenet.data.text import columns
from treenet.extras.starts import random_start, soft_start
from treenet.extras.tuning import tune
from treenet.models.inputs import Inputs
from treenet.progress import Progress

RECORDED = Path(tn.__file__).parent / "extras" / "recorded"

Predict = Callable[[Array], Array]  # encoded rows to class numbers, or to numbers
Method = Callable[[tn.Dataset], Predict]
Figures = Mapping[str, Mapping[str, float]]  # by method, then by table


def ours(kind: Any) -> Method:
    def fit(train: tn.Dataset) -> Predict:
        model = kind().fit(train).model_
        return model.estimate if train.schema.regression else model.classify

    return fit


def random_weights(train: tn.Dataset) -> Predict:
    """The one network's shape, inputs and recipe, without the tree's weights."""
    start = random_start(soft_start(tn.C45Classifier().fit(train).rules_, train))
    return tune(start.copy(np.float32), train).classify


def own_tree(train: tn.Dataset) -> Predict:
    """The tree that `TreeNetRegressor` starts from."""
    return tn.TreeNetRegressor(epochs=0).fit(train).tree_.estimate


def peer(kind: Any) -> Method:
    """A scikit-learn estimator at its defaults, on standardised and one-hot inputs."""

    def fit(train: tn.Dataset) -> Predict:
        inputs = Inputs.standardised(train)
        with warnings.catch_warnings(action="ignore"):  # the MLP often stops at its 200 epochs
            model = kind(random_state=0).fit(inputs.encode(train.X), train.y)
        return lambda X: model.predict(inputs.encode(X))

    return fit


CLASSIFIERS = {
    "C4.5": ours(tn.C45Classifier),
    "one network": ours(tn.TreeNetClassifier),
    "random weights": random_weights,
    "forest of networks": ours(tn.TreeNetForestClassifier),
    "MLP": peer(neural_network.MLPClassifier),
    "random forest": peer(ensemble.RandomForestClassifier),
    "boosting": peer(ensemble.HistGradientBoostingClassifier),
}
REGRESSORS = {
    "TreeRegressor": ours(tn.TreeRegressor),
    "TreeNetRegressor": ours(tn.TreeNetRegressor),
    "its own tree": own_tree,
    "BackpropRegressor": ours(tn.BackpropRegressor),
    "their tree": peer(tree.DecisionTreeRegressor),
    "random forest": peer(ensemble.RandomForestRegressor),
}


def cross_validated(fit: Method, data: tn.Dataset) -> list[float]:
    """The mean error in percent (for numbers, the RMSE), and the mean CPU seconds a fit."""
    runs = []
    for train, test in tn.folds(data, 5, seed=0):
        start = time.process_time()
        predict = fit(train)
        seconds, miss = time.process_time() - start, predict(test.X) - test.y
        error = np.mean(miss**2) ** 0.5 if data.schema.regression else 100 * np.mean(miss != 0)
        runs.append((error, seconds))
    return [float(f"{mean:.5g}") for mean in np.mean(runs, axis=0)]


def show(title: str, figures: Figures, mean: Callable[[list[float]], Any] = np.mean) -> None:
    """A column per method and a row per table, then the means."""
    tables = list(next(iter(figures.values())))
    rows = [[t, *(f"{by[t]:.2f}" for by in figures.values())] for t in tables]
    means = [f"{mean(list(by.values())):.3f}" for by in figures.values()]
    print("\n".join([title, *columns([["", *figures], *rows, ["mean", *means]]), ""]))


def contest(error: Figures, one: str, other: str) -> str:
    gaps = [error[one][table] - error[other][table] for table in error[one]]
    wins = f"lower on {sum(gap < 0 for gap in gaps)} of {len(gaps)}"
    return f"{one} - {other}: {np.mean(gaps):+.2f}, {wins}, p = {tn.paired_t_test(gaps)[1]:.3f}"


def record(name: str, results: object) -> None:
    (RECORDED / f"{name}.json").write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")


def command(doc: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=doc.splitlines()[0])
    parser.add_argument("--record", action="store_true", help="save the figures in the package")
    return parser


def main() -> None:
    parser = command(__doc__)
    parser.add_argument("suite", choices=["development", "aside", "numbers", "numbers-aside"])
    parser.add_argument("--more", nargs="+", type=Path, default=[], help="more tables, as files")
    args = parser.parse_args()
    numbers = "numbers" in args.suite
    if numbers and args.record:
        parser.error("no lesson shows the figures for numbers, so there is nothing to --record")
    tables = (with_numbers if numbers else with_classes)(aside="aside" in args.suite)
    tables |= {file.name.split(".")[0]: tn.read(file, regression=numbers) for file in args.more}
    methods = REGRESSORS if numbers else CLASSIFIERS

    found: dict[str, dict[str, dict[str, float]]] = {"error": {}, "seconds": {}}
    with Progress("tables", len(methods) * len(tables)) as progress:
        for method, fit in methods.items():
            for name, data in tables.items():
                for what, figure in zip(found, cross_validated(fit, data)):
                    found[what].setdefault(method, {})[name] = figure
                progress.advance()

    error = found["error"]
    show("CPU seconds a fit", found["seconds"])
    if numbers:
        unit = error["random forest"]
        ratios = {method: {t: by[t] / unit[t] for t in by} for method, by in error.items()}
        show("RMSE over the random forest's, and the geometric mean", ratios, geometric_mean)
        return
    if args.record:
        record(args.suite, found)
    show("Error in %", error)
    for one in ("one network", "forest of networks"):
        print("\n".join(contest(error, one, other) for other in error if other != one))


if __name__ == "__main__":
    main()
