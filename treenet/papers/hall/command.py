"""`treenet replicate hall`, and the results of a full run that are recorded in the package."""

from __future__ import annotations

import json
import sys
from concurrent.futures import BrokenExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from treenet.datasets import protein
from treenet.errors import TreenetError
from treenet.io.atomic import write_atomically
from treenet.papers.hall.plan import QUICK, Plan
from treenet.papers.hall.study import replicate
from treenet.papers.hall.tables import report
from treenet.papers.workers import workers


def main(
    *,
    quick: bool = False,
    data: str | None = None,
    out: str | None = None,
    seed: int = 0,
    jobs: int = 2,
) -> None:
    """Run the study and print its tables. The figures, results and stages go in `out`, if given.

    jobs: worker processes; there is at most one a core.
    """
    plan = replace(QUICK if quick else Plan(), seed=seed)
    train, test = protein.load(data)
    if out is None:
        print("Without --out DIR, no figures are drawn and no stages are kept.", file=sys.stderr)
    try:
        with workers(jobs) as executor:
            results = replicate(train, test, plan, out=out, executor=executor, progress=True)
    except BrokenExecutor:
        raise TreenetError("a worker died, perhaps for lack of memory: try --jobs 1") from None
    text = report(results)
    print(text)
    if out is not None:
        from treenet.papers.hall.figures import save_all  # only now is matplotlib needed

        write_atomically(Path(out, "hall.json"), f"{json.dumps(results)}\n".encode())
        write_atomically(Path(out, "hall.md"), f"{text}\n".encode())
        save_all(results, Path(out))
        print(f"Wrote hall.md, hall.json and Figures 1 to 7 in {out}", file=sys.stderr)


def recorded() -> dict[str, Any]:
    """The results of `treenet replicate hall --out DIR` on JPred4: a copy of DIR/hall.json."""
    return json.loads(Path(__file__).with_name("hall.json").read_text(encoding="utf-8"))
