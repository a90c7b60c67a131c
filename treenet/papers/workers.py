"""The processes that the command line lends to an experiment."""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections.abc import Iterator
from concurrent import futures  # its pool loads on first use, for a browser has no processes
from contextlib import contextmanager

THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


@contextmanager
def workers(most: int) -> Iterator[futures.Executor]:
    """A process per core, up to `most`. Each has one BLAS thread, and is silent."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    added = [name for name in THREADS if name not in os.environ]
    os.environ.update(dict.fromkeys(added, "1"))  # a new process reads these as it imports numpy
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    pool = futures.ProcessPoolExecutor(min(cores or 1, most), context, _keep_quiet)
    try:
        yield pool
    except BaseException:
        for process in set(multiprocessing.active_children()) - others:
            process.terminate()  # otherwise the pool would wait for its running jobs
        raise
    finally:
        pool.shutdown(cancel_futures=True)
        for name in added:
            del os.environ[name]


def _keep_quiet() -> None:
    """Leave it to the main process to answer Ctrl-C and to show progress."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["TREENET_PROGRESS"] = "0"
