"""From rules to a network that computes them (Banerjee's steps 5 to 8).

    inputs -> a unit per literal -> an AND unit per rule -> an OR unit per class

If the rules end in numbers, one linear output takes the place of the ORs.

Edges that the rules call for are strong (sigma). All others are weak (+beta or -beta): they
change almost nothing now, but give training a way to bring in what the tree left out.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from treenet.data.cases import counted
from treenet.data.dataset import Array, Dataset
from treenet.data.rows import conform
from treenet.errors import (
    require,
    require_flag,
    require_kind,
    require_number,
    require_whole,
    warn,
)
from treenet.models.inputs import Inputs
from treenet.models.literal import Literal, conjunction
from treenet.models.network import Network, require_room
from treenet.models.rules import RuleSet
from treenet.models.targets import Scale
from treenet.models.wild import warn_of_wild_values
from treenet.rules import overlap

Unit = tuple[dict[int, float], float]  # its strong weights, by the unit they come from; its bias

NONE = np.zeros(0)  # no training values
OVERLAP = (
    "the rules '{}' and '{}' can both hold. The first then wins among the rules, but a network has "
    "no order, and may answer otherwise until it is trained"
)


def compile_rules(
    rules: RuleSet,
    data: Dataset | None = None,
    *,
    sigma: float | Sequence[float] = 5.0,
    beta: float = 0.025,
    k: float | Sequence[float] = 1.0,
    standardise: bool | Inputs = True,
    centre: bool = True,
    hard: bool = False,
    seed: int = 0,
) -> Network:
    """The network for a set of rules.

    data: the training rows. With them the inputs are standardised, so that sigma means the same
        in any units, and thresholds are centred between neighbouring values. Without them,
        every weight is as the paper gives it.
    standardise: False leaves the numbers as they are. An `Inputs` is a scaling of your own.
    sigma, k: the strong weight and the sigmoids' sharpness: one number, or one for each layer.
    beta: the weak weight. Zero gives the skeletal network of Figure 1.2.
    hard: steps for sigmoids, and no weak edges. Such a network cannot be trained, but it agrees
        with its tree on every row that has no missing value.
    """
    require_kind(rules, RuleSet)
    sigmas, ks = _per_layer("sigma", sigma), _per_layer("k", k)
    require_number("beta", beta, "[0, inf)")
    require_whole("seed", seed, least=0)
    require_flag("centre", centre)
    require_flag("hard", hard)
    if pair := overlap(rules):
        warn(OVERLAP.format(*pair))
    schema = rules.schema
    data = None if data is None else counted(conform(data, schema))
    if not isinstance(inputs := standardise, Inputs):
        require_flag("standardise", standardise)
        inputs = Inputs.standardised(data) if data and standardise else Inputs.unscaled(schema)
        if data and standardise and not hard:
            warn_of_wild_values(rules, data, inputs)
    seen, answers = values_seen(rules, data), tuple(map(str, schema.outputs or schema.classes))

    bodies = [
        dict.fromkeys(
            bound for b in rule.literals for bound in as_bounds(b, seen[b.attribute], hard)
        )
        for rule in rules
    ]
    literals = list(dict.fromkeys(literal for body in bodies for literal in body))
    position = {literal: i for i, literal in enumerate(literals)}
    shape = (len(inputs), len(literals), len(rules), len(answers))
    require_room(shape, "prune the tree harder: lower cf, raise min_cases or set max_depth")

    switches = [threshold(b, seen[b.attribute] if centre and not hard else NONE) for b in literals]
    scale = _scale(rules, data) if schema.regression else None
    layers = [
        [literal_unit(b, at, inputs, sigmas[0]) for b, at in zip(literals, switches)],
        [and_unit([position[b] for b in body], sigmas[1]) for body in bodies],
        [output_unit(rules, scale)] if scale else class_units(rules, sigmas[2]),
    ]
    rng, weak = np.random.default_rng(seed), 0.0 if hard else float(beta)
    weights = [_wire(units, before, weak, rng) for units, before in zip(layers, shape)]
    biases = [np.array([bias for _, bias in units], dtype=float) for units in layers]
    ks = (*ks[:2], 1.0) if scale else ks  # a linear output has no sharpness
    names = tuple(map(str, literals)), tuple(conjunction(rule.literals) for rule in rules), answers
    return Network(inputs, weights, biases, ks, names, "squared", (*literals,), hard, scale=scale)


def literal_unit(literal: Literal, threshold: float, inputs: Inputs, sigma: float) -> Unit:
    """Steps 5 and 6. `x > value` has weight sigma and bias -sigma x value; `<` flips both signs."""
    direction, value = inputs.hyperplane(literal, threshold)
    sign = -1 if literal.op in ("<", "<=") else +1
    return {i: sign * sigma * w for i, w in direction.items()}, -sign * sigma * value


def and_unit(sources: Sequence[int], sigma: float) -> Unit:
    """Step 7. The bias lies halfway between "all n are true" and "one is false"."""
    n = len(sources)
    return dict.fromkeys(sources, sigma), -sigma * (2 * n - 1) / 2


def or_unit(sources: Sequence[int], sigma: float) -> Unit:
    """Step 8. The bias lies halfway between "none is true" and "one is true"."""
    return dict.fromkeys(sources, sigma), -sigma / 2


def class_units(rules: RuleSet, sigma: float) -> list[Unit]:
    """An OR of each class's rules. A default class rests half on, so that it beats an OR that is
    silent and loses to one that fires."""
    units = []
    for label in rules.schema.classes:
        strong, bias = or_unit([i for i, r in enumerate(rules.rules) if r.label == label], sigma)
        units.append((strong, 0.0 if label == rules.default else bias))
    return units


def output_unit(rules: RuleSet, scale: Scale) -> Unit:
    """For a numeric target there is one linear output. A rule's weight to it is the rule's value,
    measured from the value that the output rests at: the default, or else the target's mean."""
    mean, spread = scale.mean.item(), scale.spread.item()
    rest = mean if rules.default is None else float(rules.default)
    values = {i: (float(rule.label) - rest) / spread for i, rule in enumerate(rules.rules)}
    return values, (rest - mean) / spread


def threshold(literal: Literal, seen: Array) -> float:
    """Where a literal's unit switches: off any of the `seen` values that lies on its threshold.

    C4.5's thresholds are training values, and a sigmoid is exactly undecided on its threshold.
    So move it halfway to the next value on the other side.
    """
    if isinstance(literal.value, str):
        return 0.5  # between the 0 and the 1 of that value's input
    below, on, above = neighbours(literal, seen)
    other = above if literal.op in ("<=", ">") else below
    return literal.value / 2 + other / 2 if on and other is not None else literal.value


def as_bounds(literal: Literal, seen: Array, exact: bool = False) -> list[Literal]:
    """Footnote 3: a number's `x = v` becomes `x > v - delta and x < v + delta`.

    Delta is half the distance to the nearest other value seen, or 0.5 if there is none. Any other
    literal stays as it is.
    """
    name, v = literal.attribute, literal.value
    if literal.op != "=" or isinstance(v, str):
        return [literal]
    if exact:
        return [Literal(name, ">=", v), Literal(name, "<=", v)]
    below, _, above = neighbours(literal, seen)
    delta = min([abs(x - v) for x in (below, above) if x is not None] or [1]) / 2
    return [Literal(name, ">", v - delta), Literal(name, "<", v + delta)]


def neighbours(literal: Literal, seen: Array) -> tuple[float | None, bool, float | None]:
    """Of these sorted values: the one just below the literal's; is one on it; the one above."""
    low = int(seen.searchsorted(literal.value))
    high = int(seen.searchsorted(literal.value + literal.slack, side="right"))
    below = float(seen[low - 1]) if low > 0 else None
    return below, high > low, float(seen[high]) if high < len(seen) else None


def values_seen(rules: RuleSet, data: Dataset | None) -> dict[object, Array]:
    """The sorted training values of everything that the rules ask about; none, without data."""
    asked = {literal.attribute: literal for rule in rules for literal in rule.literals}
    columns = {name: b.column(data.X, data.schema) if data else NONE for name, b in asked.items()}
    return {name: np.unique(column[~np.isnan(column)]) for name, column in columns.items()}


def _scale(rules: RuleSet, data: Dataset | None) -> Scale:
    """A numeric target's mean and spread: in the data, or else among the rules' values."""
    if data:
        return Scale.of(data.y, data.row_weights())
    values = np.array([rule.label for rule in rules] if rules else [rules.default], float)
    return Scale.of(values, np.ones(len(values)))


def _wire(units: list[Unit], n_before: int, beta: float, rng: np.random.Generator) -> Array:
    """A layer's weights: each unit's strong edges, and +beta or -beta by a coin toss elsewhere."""
    heads = rng.integers(2, size=(n_before, len(units)), dtype=bool)
    weights: Array = heads * (2 * beta)
    weights -= beta
    for j, (strong, _) in enumerate(units):
        weights[list(strong), j] = list(strong.values())
    return weights


def _per_layer(name: str, setting: float | Sequence[float]) -> tuple[float, ...]:
    values = list(setting) if isinstance(setting, Sequence | np.ndarray) else [setting] * 3
    require(len(values) == 3, f"{name} must be one number, or three: literal, AND and OR layers")
    for value in values:
        require_number(name, value, "(0, inf)")
    return tuple(map(float, values))
