"""Sharing independent jobs between the machine's cores.

Each worker has a pipe of its own. The standard pools share one, and wait for ever when a worker
dies while it writes, or when a sandbox refuses one of their threads.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

MAX_WORKERS = 8

Job = Callable[[], bytes]


def in_parallel(jobs: Sequence[Job]) -> list[tuple[int, bytes]]:
    """The numbers and results of the jobs that other processes could do. The rest are left out.

    That is all of them unless forking is safe, which takes Linux and a single thread.
    """
    is_safe = sys.platform == "linux" and threading.active_count() == 1
    count = min(len(os.sched_getaffinity(0)), len(jobs), MAX_WORKERS) if is_safe else 0
    if count < 2:
        return []
    with ExitStack() as cleanup:
        pipes = []
        # A sandbox may refuse processes.
        with suppress(OSError):
            for _ in range(count):
                pipes.append(_start_worker(jobs, cleanup))
        return sorted(_results(pipes, len(jobs)))


def _start_worker(jobs: Sequence[Job], cleanup: ExitStack) -> "Connection":
    import multiprocessing

    ours, theirs = multiprocessing.Pipe()
    cleanup.enter_context(ours)
    # Once only the worker holds its end, its death ends any read of ours.
    with theirs:
        worker = multiprocessing.get_context("fork").Process(
            target=_work, args=(jobs, theirs), daemon=True
        )
        worker.start()
    cleanup.callback(worker.join)
    cleanup.callback(worker.kill)
    return ours


def _results(idle: list["Connection"], total: int) -> Iterator[tuple[int, bytes]]:
    from multiprocessing.connection import wait

    numbers = iter(range(total))
    busy: dict[Connection, int] = {}
    while True:
        for pipe, number in zip(idle, numbers, strict=False):
            with suppress(OSError):
                pipe.send(number)
                busy[pipe] = number
        if not busy:
            return
        ready, idle = wait(list(busy)), []
        for pipe in [pipe for pipe in busy if pipe in ready]:
            number = busy.pop(pipe)
            with suppress(EOFError, OSError):
                if (result := pipe.recv()) is not None:
                    yield number, result
                idle.append(pipe)


def _work(jobs: Sequence[Job], pipe: "Connection") -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with suppress(RuntimeError, EOFError, OSError):
        threading.Thread(target=_end_with_parent, daemon=True).start()
        while True:
            job, result = jobs[pipe.recv()], None
            # The caller meets the same fault when it does the job itself, and can report it.
            with suppress(Exception):
                result = job()
            pipe.send(result)


def _end_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
