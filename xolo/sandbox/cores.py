"""Which processor cores a thread may use. The threads and programs that it starts inherit the choice.

Python runs one thread at a time. On several cores, threads wake each other at every system call, which takes
a fifth of a busy sweep's CPU time. Only Linux offers the choice; elsewhere these do nothing.
"""

import functools
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress


def one_core() -> AbstractContextManager[None]:
    """The core depends on the process, so that two sweeps seldom share one."""
    cores = _allowed_cores()
    return _using([cores[os.getpid() % len(cores)]])


def every_core() -> AbstractContextManager[None]:
    return _using(_allowed_cores())


@functools.cache
def _allowed_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else [0]


@contextmanager
def _using(cores: Sequence[int]) -> Iterator[None]:
    if sys.platform != "linux":
        yield
        return
    before = os.sched_getaffinity(0)
    with suppress(OSError):  # a container may forbid it
        os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        with suppress(OSError):
            os.sched_setaffinity(0, before)
