"""Chooses the executor that the options ask for."""

import contextlib
from collections.abc import Iterator

from generator.errors import XoloError
from xolo.runs.executors.local import ThisMachine
from xolo.runs.executors.protocol import Site


@contextlib.contextmanager
def site_for(cluster: str | None, jobs: int) -> Iterator[Site]:
    if not cluster:
        yield ThisMachine(jobs)
        return
    try:
        from xolo.runs.executors.cluster import connect
    except ModuleNotFoundError as error:
        raise XoloError(
            "A cluster needs Dask. Run `make cluster` in Xolo's folder, or add the package `distributed` "
            "to Xolo's environment."
        ) from error
    with connect(cluster, jobs) as site:
        yield site
