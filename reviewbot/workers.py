"""Sharing independent jobs between the machine's cores."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

MAX_WORKERS = 8

Job = Callable[[], bytes]

# What a forked worker finds in its copy of this process.
_jobs: Sequence[Job] = ()


def in_parallel(jobs: Sequence[Job]) -> Iterator[tuple[int, bytes]]:
    """The numbers and results of the jobs that other processes could do. The rest are left out.

    That is all of them unless forking is safe, which takes Linux and a single thread.
    """
    is_safe = sys.platform == "linux" and threading.active_count() == 1
    count = min(len(os.sched_getaffinity(0)), len(jobs), MAX_WORKERS) if is_safe else 0
    if count < 2:
        return
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    others = set(multiprocessing.active_children())
    # A sandbox may refuse semaphores, processes or threads, and may kill a worker.
    with suppress(OSError, RuntimeError):
        pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start, (jobs,))
        try:
            futures = [pool.submit(_do, number) for number in range(len(jobs))]
            for number, future in enumerate(futures):
                # The caller meets the same fault when it does the job itself, and can report it.
                if future.exception() is None:
                    yield number, future.result()
        finally:
            # A pool that started only in part never stops its workers, and Python would wait.
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            pool.shutdown(cancel_futures=True)


def _start(jobs: Sequence[Job]) -> None:
    import multiprocessing
    import signal

    global _jobs
    _jobs = jobs
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


def _do(number: int) -> bytes:
    return _jobs[number]()
