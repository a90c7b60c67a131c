"""The working of simplification: a step for each rule, from the reasons that the rule records."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from treenet import rules as algorithm
from treenet.course.steps.working import (
    MAX_STEPS,
    Part,
    Step,
    Working,
    omission,
    require_limit,
    table,
)
from treenet.data.text import count
from treenet.models.rules import Rule, RuleSet
from treenet.plot.rule_lists import rules_diagram


def simplify(rules: RuleSet, *, max_steps: int | None = MAX_STEPS) -> Working:
    """For each rule: every literal that is dropped and why, and what is left.

    max_steps: the most rules to write out; None for all of them.
    """
    require_limit(max_steps)
    result = algorithm.simplify(rules)
    kept = 0
    steps: list[Step] = []
    for i, rule in enumerate(rules.rules[:max_steps], start=1):
        shorter = algorithm.drop_implied(rule)
        parts: list[Part] = [
            f"Drop {dropped.literal}: it is true whenever {dropped.evidence} is."
            for dropped in shorter.dropped[len(rule.dropped) :]
        ]
        parts.append(f"That leaves: {shorter}." if parts else "No literal implies another.")
        so_far = algorithm.simplify(replace(rules, rules=rules.rules[:i]))
        if len(so_far) == kept:
            parts.append("An earlier rule says the same, so this one is dropped.")
        kept = len(so_far)
        steps.append(Step(f"Rule {i}: {in_full(rule)}", parts, partial(rules_diagram, so_far)))

    before, after = (sum(len(rule.literals) for rule in each) for each in (rules, result))
    size = f"They have {count(after, 'literal')}, where they had {before}."
    rows = [[str(i), str(rule)] for i, rule in enumerate(result, start=1)]
    rows += [["", f"otherwise {result.default}"]] * (result.default is not None)
    ending = [*omission(len(rules) - len(steps), "rule"), size, *table(["", "rule"], rows)]
    steps.append(Step("The simplified rules", ending, partial(rules_diagram, result)))
    return Working("Simplifying rules", steps, result)


def in_full(rule: Rule) -> str:
    """A rule with its literals one by one, and not paired up as `1 < x <= 3`."""
    answer = str(replace(rule, literals=())).removeprefix("if true ")
    return f"if {' and '.join(map(str, rule.literals)) or 'true'} {answer}"
