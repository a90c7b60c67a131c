"""Why one row gets its answer: its path, the rule that fires, and the units that light."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from treenet.data.text import count
from treenet.errors import require
from treenet.models.literal import Literal
from treenet.models.model import Model
from treenet.models.network import Network
from treenet.models.node import mean_text
from treenet.models.rules import Rule, RuleSet
from treenet.models.tree import Tree

MAX_UNITS = 8  # printed for each layer


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """It prints as an account of each stage. A stage that is absent leaves its field empty."""

    label: Any  # the class or the number, as the last stage gives it
    path: tuple[Literal, ...]  # the tree's branches, as far as a leaf or a missing value
    rule: Rule | None  # None also if no rule covers the row
    units: tuple[dict[str, float], ...]  # each hidden layer's units above 0.5, brightest first
    text: str

    def __repr__(self) -> str:
        return self.text


def explain(model: Any, row: Any) -> Explanation:
    """Follow one row, a list or a dict, through a model, a list of models, or an estimator."""
    if hasattr(model, "explain"):
        return model.explain(row)
    stages = list(model) if isinstance(model, list | tuple) else [model]
    require(
        stages and all(isinstance(stage, Model) for stage in stages),
        "expected a tree, rules, a network, a list of those, or a fitted estimator",
    )
    path: tuple[Literal, ...] = ()
    units: tuple[dict[str, float], ...] = ()
    rule, lines = None, []
    for stage in stages:
        label = stage.predict([row]).tolist()[0]
        verdict = _verdict(stage, row, label)
        if isinstance(stage, Tree):
            path = tuple(stage.path(row))
            lines += [f"tree: {verdict}", *_steps(stage, path)]
        elif isinstance(stage, RuleSet):
            rule = stage.firing([row])[0]
            jointly = "are averaged" if stage.schema.regression else "hold a vote"
            fallback = f"those that might {jointly}" if stage.default is None else "the default"
            lines += [f"rules: {verdict}", f"  {rule or f'no rule covers the row, so {fallback}'}"]
        elif isinstance(stage, Network):
            units = _lit(stage, row)
            lines += [f"network: {verdict}", *_layers(stage, units)]
        else:
            lines += [f"{str(stage).splitlines()[0]}: {verdict}"]
    return Explanation(label, path, rule, units, "\n".join(lines))


def _verdict(model: Model, row: Any, label: Any) -> str:
    """A number, or several; or a class, with its probability if the model gives one."""
    if model.schema.regression:
        return ", ".join(map(mean_text, np.ravel(label)))
    if not hasattr(model, "predict_proba"):
        return str(label)
    return f"{label} ({model.predict_proba([row])[0, model.schema.classes.index(label)]:.0%})"


def _steps(tree: Tree, path: tuple[Literal, ...]) -> list[str]:
    node, steps = tree.root, [f"  {literal}" for literal in path]
    for literal in path:
        node = node.branches[literal]
    if node.branches:
        attribute = next(iter(node.branches)).attribute
        steps.append(f"  {attribute} is missing or has no branch, so every branch has a say")
    return steps


def _lit(net: Network, row: Any) -> tuple[dict[str, float], ...]:
    layers = []
    for names, outputs in zip(net.names, net.activations([row])[1:-1]):
        units = sorted(zip(names, outputs[0].tolist()), key=lambda unit: -round(unit[1], 2))
        layers.append({name: output for name, output in units if output > 0.5})
    return tuple(layers)


def _layers(net: Network, units: tuple[dict[str, float], ...]) -> list[str]:
    lines = []
    for i, lit in enumerate(units, start=1):
        lines.append(f"  layer {i}: {len(lit)} of {count(net.shape[i], 'unit')} lit")
        lines += [f"    {output:.2f}  {name}" for name, output in list(lit.items())[:MAX_UNITS]]
        lines += ["    ..."] * (len(lit) > MAX_UNITS)
    return lines
