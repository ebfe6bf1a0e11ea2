"""Local worker processes for the sharded steps of the recipe."""

import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

from espnet_lombard.bin.console import configure_libraries
from espnet_lombard.data.shards import Job


def run_jobs(step: Callable[..., None], job_count: int) -> None:
    """Run `step` as run.sh does: in `job_count` jobs of one thread, then once to gather."""
    os.environ["OMP_NUM_THREADS"] = "1"
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(job_count, context, _initialize_worker) as pool:
        futures = [pool.submit(step, job=Job(n + 1, job_count)) for n in range(job_count)]
    for future in futures:
        future.result()
    step()


def _initialize_worker() -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    configure_libraries()


def _exit_with_parent() -> None:
    """A parent that is killed by a signal cannot shut its pool down."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
