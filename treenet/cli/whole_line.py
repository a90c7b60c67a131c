"""`treenet run`: from a table to a tuned network, with each stage measured on held-out rows."""

from __future__ import annotations

from argparse import Namespace
from itertools import pairwise
from pathlib import Path
from typing import Any

from treenet.backprop import train
from treenet.cli import files, scores
from treenet.compiler import compile_rules
from treenet.data.dataset import Dataset
from treenet.data.rows import conform
from treenet.data.text import count
from treenet.errors import require_whole
from treenet.estimators.compiled import TreeNetClassifier, TreeNetRegressor
from treenet.estimators.trees import C45Classifier, TreeRegressor
from treenet.evaluate import confusion, split
from treenet.io.atomic import make_folder
from treenet.models.inputs import Inputs
from treenet.models.model import Model
from treenet.models.network import Network
from treenet.models.rules import RuleSet
from treenet.models.tree import Tree
from treenet.rules import extract_rules, simplify

EPOCHS = 140  # the paper's
MAX_WORK = 4e9  # the most weight updates for which the paper's recipe is the default
UPDATE_COST = 20_000  # what an update costs in Python, however small, as a number of weights
MODERN_UNITS = 600  # hidden units: few enough to keep a run short
MAX_LINES = 150  # of a tree or its rules


def run(options: Namespace) -> None:
    """Go from table to tuned network, with each stage's error on held-out rows."""
    if options.epochs is not None:
        require_whole("--epochs", options.epochs, least=0)
    data = files.dataset_for_network(options)
    training, test = split(data, seed=options.seed)
    training, left_out = files.without_names(training, options)
    test = conform(test, training.schema)
    kind = TreeRegressor if training.schema.regression else C45Classifier
    tree = kind(**files.tree_settings(options)).fit(training).tree_
    rules = simplify(extract_rules(tree))
    if options.out:
        make_folder(options.out)
        last = ("predictions", "steps") if data.schema.regression else ("confusion",)
        names = ("tree", "rules", "network", "learning", *last)
        files.require_ours(options.out, {f"{name}.png": files.PICTURE for name in names})

    print(f"{options.data}: {repr(data).splitlines()[0]} in column {data.schema.target!r}")
    print(
        *left_out,
        f"Learning from {count(len(training), 'row')}, with {len(test)} held out for testing.",
        sep="\n",
    )
    _section(f"Tree: {count(tree.n_leaves, 'leaf', 'leaves')}", str(tree), "tree")
    dropped = count(sum(len(rule.dropped) for rule in rules), "redundant literal")
    _section(f"Rules: {len(rules)}, with {dropped} dropped", str(rules), "rules")

    recipe = options.recipe or _usual_recipe(rules, len(training), options.epochs)
    if recipe == "paper":
        origin, start, tuned = tree, *_by_the_paper(rules, training, test, options)
    else:
        origin, start, tuned = _modern(tree, training, options)
    print(scores.likeness(start, origin, test))

    stages: dict[str, Model] = {"tree": tree, "rules": rules}
    stages |= {"the network's tree": origin} if origin is not tree else {}
    stages |= {"untrained network": start, "tuned network": tuned}
    if not data.schema.regression:
        print("", *scores.by_class({"tree": tree, "tuned network": tuned}, test), sep="\n")
    print("", *scores.errors(stages, training, test), sep="\n")
    if differing := int((tree.predict(test) != rules.predict(test)).sum()):
        print(
            f"The rules differ from the tree on {count(differing, 'held-out row')}, only because "
            "of missing values: there no rule fires."
        )
    if scores.clearly_worse(tuned, tree, test):
        print("\nThe tuned network is clearly worse than the tree on the held-out rows.")
        print(*scores.reasons(tuned, tree, training, recipe), sep="\n")
    if doubt := scores.about_the_target(tuned, training, test):
        print(f"\n{doubt}")
    if options.out:
        _figures(options.out, tree, rules, tuned, test)


def _section(title: str, text: str, command: str) -> None:
    lines = text.split("\n")
    if len(lines) > MAX_LINES:
        lines[20:] = [
            f"... and {len(lines) - 20:,} more lines. `treenet {command}` prints in full."
        ]
    print("", title, *(f"  {line}" for line in lines), sep="\n", flush=True)


def _usual_recipe(rules: RuleSet, n_rows: int, epochs: int | None) -> str:
    """The paper's is for classes, and updates every weight after every row: slow on a big table."""
    literals = {literal for rule in rules for literal in rule.literals}
    shape = len(Inputs.unscaled(rules.schema)), len(literals), len(rules), len(rules.schema.classes)
    weights = sum(before * after for before, after in pairwise(shape))
    work = n_rows * (EPOCHS if epochs is None else max(epochs, 1)) * (weights + UPDATE_COST)
    return "paper" if work <= MAX_WORK and not rules.schema.regression else "modern"


def _by_the_paper(
    rules: RuleSet, training: Dataset, test: Dataset, options: Namespace
) -> tuple[Network, Network]:
    """The held-out rows serve only for the figure of the learning curve."""
    epochs = EPOCHS if options.epochs is None else options.epochs
    start = compile_rules(rules, training, seed=options.seed)
    print(f"\nNetwork: {_layers(start)}")
    print(
        f"Compiled and tuned by Banerjee's recipe: {count(epochs, 'epoch')}, a row at a time.",
        flush=True,
    )
    return start, train(start, training, epochs=epochs, validation=test, seed=options.seed)


def _modern(tree: Tree, training: Dataset, options: Namespace) -> tuple[Tree, Network, Network]:
    """The network's tree (`tree` itself, unless it differs), and the network before and after."""
    kind = TreeNetRegressor if training.schema.regression else TreeNetClassifier
    units = min(MODERN_UNITS, kind.max_units or MODERN_UNITS)
    settings = {**files.tree_settings(options), "epochs": options.epochs}
    model = kind(max_units=units, random_state=options.seed, **settings).fit(training)
    print(f"\nNetwork: {_layers(model.start_, '; with spare units')}")
    print(f"Compiled and tuned by the modern recipe of {kind.__name__}.")
    if options.recipe is None and kind is TreeNetClassifier:
        print("Banerjee's recipe would be slow on a table this big; --recipe paper insists on it.")
    if str(model.tree_) == str(tree):
        return tree, model.start_, model.network_
    if kind is TreeNetRegressor:
        why = "since a few smooth units can do the work of many steps"
    else:
        why = f"to fit {units} units"
    leaves = count(model.tree_.n_leaves, "leaf", "leaves")
    print(f"It starts from another tree, with {leaves}.\nThat one is kept small, {why}.")
    return model.tree_, model.start_, model.network_


def _layers(net: Network, remark: str = "") -> str:
    last = "output" if net.schema.regression else "ORs"
    return f"{'-'.join(map(str, net.shape))} (inputs, literals, ANDs, {last}{remark})"


def _figures(out: Path, tree: Tree, rules: RuleSet, tuned: Network, test: Dataset) -> None:
    from matplotlib import pyplot  # only now: it takes a second to load

    from treenet import plot
    from treenet.plot.style import save

    pyplot.switch_backend("agg")
    held_out = tuned.curve is not None and tuned.curve.validation_error is not None
    drawings: dict[str, Any] = {
        "tree": lambda: plot.tree(tree),
        "rules": lambda: plot.rules(rules),
        "network": lambda: plot.network(tuned),
        "learning": lambda: plot.curves(
            tuned, levels={"tree, held out": tree.error(test)} if held_out else None
        ),
    }
    if test.schema.regression:
        first = next((str(literal.attribute) for literal in tree.root.branches), None)
        drawings["predictions"] = lambda: plot.predictions(tuned, test)
        drawings["steps"] = lambda: plot.steps([tree, tuned], test, attribute=first)
    else:
        drawings["confusion"] = lambda: plot.confusion(confusion(tuned, test))
    for name, draw in drawings.items():
        save(draw().figure, out / f"{name}.png", dpi=120)
        pyplot.close()
    print(f"\nFigures in {out}: {', '.join(f'{name}.png' for name in drawings)}")
