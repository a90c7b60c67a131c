"""The study's results as text, beside the paper's. The tables are Markdown, with even columns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from treenet.errors import require
from treenet.papers.hall import published

Results: TypeAlias = dict[str, Any]

NAMES = {
    "c45": "C4.5, default CF",
    "c45_best": "C4.5, best CF",
    "exact": "exact tree, true labels",
    "relabelled": "exact tree, network's labels",
    "hidden_late": "C4.5 on units of epoch {late}, default CF",
    "hidden_late_best": "C4.5 on units of epoch {late}, best CF",
    "hidden_early": "C4.5 on units of epoch {early}, default CF",
    "hidden_early_best": "C4.5 on units of epoch {early}, best CF",
    "mean_unpruned": "mean randomized tree, unpruned",
    "vote_unpruned": "vote of {trees}, unpruned",
    "mean_pruned": "mean randomized tree, CF 0.05",
    "vote_pruned": "vote of {trees}, CF 0.05",
    "linear": "linear model",
    "network_early": "network, epoch {early}",
    "network": "network, epoch {late}",
    "network_best": "network, best epoch",
    "network_equal_time": "network, in C4.5's time",
    "tenth_c45": "a tenth: C4.5, default CF",
    "tenth_c45_best": "a tenth: C4.5, best CF",
    "tenth_quest": "a tenth: QUEST",
    "tenth_linear": "a tenth: linear model",
    "tenth_network_best": "a tenth: network, best of three",
}


def report(results: Results, *sections: str) -> str:
    """The results as text: the sections named, or else all of them.

    They are "data", "accuracy", "choices", "times", "checks", "claims" and "cost".
    """
    for section in sections:
        require(section in SECTIONS, f"no section is called {section!r}: {', '.join(SECTIONS)}")
    parts = [SECTIONS[section](results) for section in sections or SECTIONS]
    warning = ["These results are on simulated proteins."] * results["simulated"]
    return "\n\n".join(warning + parts)


def name(results: Results, system: str) -> str:
    return NAMES[system].format(**results["plan"])


def data(results: Results) -> str:
    plan = results["plan"]
    size = {
        part: f"{n['chains']:,} chains ({n['residues']:,} residues)"
        for part, n in results["sets"].items()
    }
    lines = [
        f"Trained on {size['train']}, tested on {size['test']}, seed {plan['seed']}.",
        f"Validation: {size['validation']}. A tenth: {size['tenth']}.",
        "The paper used other proteins: compare the pattern, not the digits.",
    ]
    if plan["share"] < 1:
        lines.append(
            f"This is a subsample: {plan['share']:.0%} of the training chains, with the "
            f"network's learning rate times {1 / plan['share']:.3g}."
        )
    if plan["trees"] != 100:
        lines.append(f"The vote here has {plan['trees']} trees, where the paper's has 100.")
    return "\n".join(lines)


def accuracy(results: Results) -> str:
    rows = []
    for key in filter(results["systems"].__contains__, NAMES):
        ours, theirs = results["systems"][key], published.ACCURACY.get(key, (None, None))
        cells = [ours["per_residue"], _span(ours), theirs[0], ours["per_chain"], theirs[1]]
        rows.append([name(results, key), *cells, f"{ours['leaves']:,}" if "leaves" in ours else ""])
    head = ["test accuracy, %", "residue", "95% interval", "paper", "chain", "paper", "leaves"]
    return _table(head, rows)


def choices(results: Results) -> str:
    rows = []
    for key in (key for key in NAMES if key.endswith("_best")):
        best, chosen = (results["systems"][k] for k in (key, key.replace("_best", "_chosen")))
        cells = [_setting(best), best["per_residue"], _setting(chosen), chosen["per_residue"]]
        rows.append([name(results, key), *cells])
    return _table(["setting picked on", "test chains", "gives", "validation chains", "gives"], rows)


def times(results: Results) -> str:
    rows = []
    keys = ["c45", "network_equal_time", "network", "linear"]
    for key in [*keys, "tenth_c45", "tenth_quest", "tenth_network_best", "tenth_linear"]:
        ours, theirs = results["systems"][key], published.SECONDS.get(key)
        cells = [_setting(ours), ours["seconds"], theirs and f"{theirs:,}", ours["per_residue"]]
        rows.append([name(results, key), *cells])
    return _table(["training time", "setting", "CPU seconds", "paper", "accuracy"], rows)


def checks(results: Results) -> str:
    systems = results["systems"]
    level = {key: system["per_residue"] for key, system in systems.items()}
    theirs = {key: figures[0] for key, figures in published.ACCURACY.items()}
    lines = [
        "- Per pattern and batched, after {epochs} epochs on {rows:,} rows: {per_residue[0]:.1f}% "
        "and {per_residue[1]:.1f}%, in {seconds[0]:.1f} s and {seconds[1]:.1f} s. "
        "They agree on {agreement:.1f}% of the test residues.".format(**results["batching"]),
        f"- The relabelled tree gives the network's class to "
        f"{systems['relabelled']['fidelity']:.1f}% of the training rows.",
    ]
    for key in ("hidden_late_best", "hidden_early_best", "linear"):
        if level["network"] > level["c45_best"]:
            paper = f" (paper: {_closed(theirs, key):.0%})" if key in theirs else ""
            lines.append(
                f"- Share closed of the gap from the best C4.5 to the network: "
                f"{_closed(level, key):.0%}{paper} by {name(results, key)}."
            )
    if "vote_pruned" in systems:
        unpruned, pruned = (systems[k]["disagreement"] for k in ("vote_unpruned", "vote_pruned"))
        lines.append(
            f"- Two randomized trees disagree on {unpruned:.1f}% of the test residues "
            f"unpruned, and on {pruned:.1f}% pruned."
        )
    return "\n".join(lines)


def claims(results: Results) -> str:
    rows = []
    for a, b, claim in published.CLAIMS:
        if contrast := results["contrasts"].get(f"{a} - {b}"):
            low, high = contrast["interval"]
            verdict = "held" if low > 0 else "reversed" if high < 0 else "not shown"
            known = a in published.ACCURACY and b in published.ACCURACY
            theirs = published.ACCURACY[a][0] - published.ACCURACY[b][0] if known else None
            rows.append([claim, contrast["difference"], _span(contrast), theirs, verdict])
    return _table(["claim", "points", "95% interval", "paper", "verdict"], rows)


def cost(results: Results) -> str:
    rows = []
    for label, ensembles in (("all but the ensembles", False), ("the ensembles", True)):
        stages = [c for key, c in results["cost"].items() if ("randomized" in key) == ensembles]
        if stages:
            minutes = sum(stage["cpu_seconds"] for stage in stages) / 60
            peak = max(stage["peak_mb"] for stage in stages)
            rows.append([label, str(len(stages)), minutes, f"{peak:,.0f}" if peak else ""])
    return _table(["cost", "stages", "CPU minutes", "peak MB a process"], rows)


SECTIONS = {f.__name__: f for f in (data, accuracy, choices, times, checks, claims, cost)}


def _closed(level: dict[str, float], key: str) -> float:
    return (level[key] - level["c45_best"]) / (level["network"] - level["c45_best"])


def _span(figures: Results) -> str:
    return "{:z.1f} to {:z.1f}".format(*figures["interval"])


def _setting(system: Results) -> str:
    if "cf" in system:
        return f"CF {system['cf']:.5f}".rstrip("0").rstrip(".")
    return next((f"{key} {system[key]}" for key in ("epoch", "run") if key in system), "")


def _table(head: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    cells = [[f"{c:z.1f}" if isinstance(c, float) else c or "" for c in r] for r in [head, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    lines = [[row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in cells]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
