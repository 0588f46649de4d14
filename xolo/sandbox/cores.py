"""How Linux schedules a thread, and the threads and programs that it starts. Elsewhere these do nothing.

Python runs one thread at a time, so a sweep's threads gain nothing from a second core, and waste time there
waking each other at every system call. One core saves at least a fifth of the benchmark's CPU time.
"""

import functools
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import NamedTuple


class _Scheduling(NamedTuple):
    cores: set[int]
    policy: int


def one_core() -> AbstractContextManager[None]:
    usual = _at_start()
    if sys.platform != "linux" or not usual:
        return nullcontext()
    core = sorted(usual.cores)[os.getpid() % len(usual.cores)]  # so that two sweeps seldom share one
    # Under the batch policy, a thread that wakes does not interrupt the one that is running.
    return _scheduled(_Scheduling({core}, os.SCHED_BATCH if usual.policy == os.SCHED_OTHER else usual.policy))


def every_core() -> AbstractContextManager[None]:
    """Undoes `one_core`, for starting an agent's programs."""
    return _scheduled(_at_start())


@contextmanager
def _scheduled(scheduling: _Scheduling | None) -> Iterator[None]:
    before = _current()
    _apply(scheduling)
    try:
        yield
    finally:
        _apply(before)


@functools.cache
def _at_start() -> _Scheduling | None:
    return _current()


def _current() -> _Scheduling | None:
    if sys.platform == "linux":
        with suppress(OSError):  # a container may forbid it
            return _Scheduling(os.sched_getaffinity(0), os.sched_getscheduler(0))
    return None


def _apply(scheduling: _Scheduling | None) -> None:
    if sys.platform == "linux" and scheduling:
        with suppress(OSError):
            os.sched_setaffinity(0, scheduling.cores)
            os.sched_setscheduler(0, scheduling.policy, os.sched_param(0))
