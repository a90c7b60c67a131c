"""The order of the study: which stages run, on which chains, and which must wait for which.

The paper picks its best epoch and CF on the test chains. To make the same choice honestly, each
sweep has a *rehearsal*: the same stage, trained without a tenth of the training chains and
measured on those. The setting that wins there is then read off the full-size stage.
"""

from __future__ import annotations

import hashlib
import os
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any

from treenet.datasets.protein import Chains
from treenet.errors import require
from treenet.io.atomic import expand
from treenet.papers.hall import stages
from treenet.papers.hall.plan import Plan
from treenet.papers.hall.store import Job, Store
from treenet.papers.hall.summary import summarise

TREES_PER_STAGE = 4
REVISION = 2  # raise this when a stage changes what it computes, so that old ones are not reused


def replicate(
    train: Chains,
    test: Chains,
    plan: Plan | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> dict[str, Any]:
    """Run the study, and return its results as plain lists and dicts, ready for `report`.

    out: a folder in which finished stages are kept, and found again by a later call.
    executor: runs stages in parallel. Only the times, and the epoch that they select for the
        comparison at equal time, can depend on it.
    """
    plan = plan or Plan()
    chains = isinstance(train, Chains) and isinstance(test, Chains)
    require(chains, "train and test must be Chains, as from treenet.datasets.protein.load()")
    sets = divide(train, test, plan)
    folder = None if out is None else expand(out) / "stages" / _fingerprint(train, test, plan)
    store = Store(folder, executor, progress)
    store.finish("On the windows", _on_windows(plan, sets))
    store.finish("On what the network learned", _on_network(plan, sets, store))

    weights = stages.weights_at(plan, store.stages["network"], plan.early)
    grow = partial(stages.randomized, plan, sets["train"], test, weights)
    groups = [
        range(plan.trees)[i : i + TREES_PER_STAGE] for i in range(0, plan.trees, TREES_PER_STAGE)
    ]
    jobs: dict[str, Job] = {f"randomized_{g[0]:03}_{g[-1]:03}": partial(grow, g) for g in groups}
    store.finish("Randomized trees", jobs)
    return summarise(plan, sets, store.stages)


def divide(train: Chains, test: Chains, plan: Plan) -> stages.Sets:
    """The sets of chains: `rest` and `validation` make up `train`, and `tenth` lies in `rest`."""
    n = round(plan.share * len(train))
    require(n >= 20, f"the study needs at least 20 training chains, and would have {n}")
    train = train.sample(n, seed=plan.seed)
    rest, validation = train.split(0.1, seed=plan.seed)
    tenth = rest.sample(round(n / 10), seed=plan.seed)
    return {"train": train, "test": test, "rest": rest, "validation": validation, "tenth": tenth}


def _on_windows(plan: Plan, sets: stages.Sets) -> dict[str, Job]:
    train, rest, tenth = sets["train"], sets["rest"], sets["tenth"]
    test, validation = {"test": sets["test"]}, {"validation": sets["validation"]}
    both = {"train": train} | test
    return {  # the longest first, so that no process is left with one at the end
        "network": partial(stages.train_network, plan, train, both),
        "c45": partial(stages.sweep, plan, train, both),
        "network_rehearsal": partial(stages.train_network, plan, rest, validation),
        "c45_rehearsal": partial(stages.sweep, plan, rest, validation),
        "tenth_quest": partial(stages.oblique, plan, tenth, test),
        "exact": partial(stages.exact_tree, plan, train, test),
        "tenth_network": partial(stages.three_networks, plan, tenth, test | validation),
        "batching": partial(stages.batching, plan, train, test),
        "tenth_c45": partial(stages.sweep, plan, tenth, test | validation),
        "linear": partial(stages.linear, plan, train, test),
        "tenth_linear": partial(stages.linear, plan, tenth, test),
    }


def _on_network(plan: Plan, sets: stages.Sets, store: Store) -> dict[str, Job]:
    train, test = sets["train"], {"test": sets["test"]}
    jobs: dict[str, Job] = {}
    for suffix, chains, measured in (
        ("", train, {"train": train} | test),
        ("_rehearsal", sets["rest"], {"validation": sets["validation"]}),
    ):
        for name, epoch in (("late", plan.late), ("early", plan.early)):
            weights = stages.weights_at(plan, store.stages[f"network{suffix}"], epoch)
            jobs[f"hidden_{name}{suffix}"] = partial(stages.sweep, plan, chains, measured, weights)
    weights = stages.weights_at(plan, store.stages["network"], plan.late)
    return jobs | {"relabelled": partial(stages.exact_tree, plan, train, test, weights)}


def _fingerprint(train: Chains, test: Chains, plan: Plan) -> str:
    """Stages of other data or settings go in another folder. More trees can join earlier ones."""
    digest = hashlib.sha256(f"{REVISION} {replace(plan, trees=0)}".encode())
    for chains in (train, test):
        for part in (chains.pssm, chains.label, chains.offsets):
            digest.update(part.tobytes())
    return digest.hexdigest()[:12]
