"""Is the promoter theory a good start? Mean test error over random splits, as the rows increase.

python benchmarks/promoters.py [--record]
"""

from __future__ import annotations

import numpy as np
from accuracy import command, record, show

import treenet as tn
from treenet.datasets.promoter_theory import promoter_theory
from treenet.extras.starts import loosen
from treenet.progress import Progress

SIZES, RUNS = (10, 20, 40, 60, 90), 20


def errors(n_rows: int, seed: int) -> dict[str, float]:
    """Networks are tuned by Banerjee's recipe."""
    data, theory = tn.load("promoters"), promoter_theory()
    train, test = tn.split(data, 1 - n_rows / len(data), seed=seed)
    strict = tn.compile_rules(theory, train, seed=seed)
    blank = tn.random_network(train, strict.shape[1:-1], seed=seed)
    models = {
        "C4.5": tn.prune(tn.grow(train), train),
        "theory, tuned": tn.train(strict, train, seed=seed),
        "random weights, tuned": tn.train(blank, train, seed=seed),
        "loosened only": loosen(strict, train),
        "loosened, then tuned": tn.train(loosen(strict, train), train, seed=seed),
    }
    return {name: 100 * model.error(test) for name, model in models.items()}


def main() -> None:
    args = command(__doc__).parse_args()
    error: dict[str, dict[str, float]] = {}
    standard_error: dict[str, dict[str, float]] = {}
    with Progress("sizes", len(SIZES)) as progress:
        for n in SIZES:
            runs = [errors(n, seed) for seed in range(RUNS)]
            for name in runs[0]:
                found = np.array([run[name] for run in runs])
                error.setdefault(name, {})[str(n)] = round(found.mean(), 2)
                spread = round(found.std(ddof=1) / RUNS**0.5, 2)
                standard_error.setdefault(name, {})[str(n)] = spread
            progress.advance()
    show("Error in %, by training rows", error)
    if args.record:
        record("promoters", {"error": error, "standard_error": standard_error})


if __name__ == "__main__":
    main()
