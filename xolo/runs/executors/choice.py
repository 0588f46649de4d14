"""Chooses the executor that the options ask for."""

import contextlib
from collections.abc import Iterator

from generator.errors import XoloError
from xolo.runs.executors.local import LocalExecutor
from xolo.runs.executors.protocol import Executor


@contextlib.contextmanager
def executor_for(cluster: str | None, jobs: int) -> Iterator[Executor]:
    if not cluster:
        yield LocalExecutor(jobs)
        return
    try:
        from xolo.runs.executors.cluster import connect
    except ModuleNotFoundError as error:
        raise XoloError(
            "A cluster needs Dask. Run `make cluster` in Xolo's folder, or add the package `distributed` "
            "to Xolo's environment."
        ) from error
    with connect(cluster, jobs) as executor:
        yield executor
