"""Executes jobs on Dask. Only the agent's work moves: the budget, journal, grader and store stay here.

Each job has two queues on the scheduler. Its worker reports on one as the run goes, and waits on the other
for permission to make each request, so a worker that is cut off from the sweep stops spending.
"""

import asyncio
import contextlib
import functools
import os
import threading
import time
from collections.abc import Iterator
from importlib.metadata import version

import msgspec
from distributed import Client, Future, KilledWorker, Queue, Security
from msgspec.structs import replace

import generator
from generator.errors import InputError, XoloError
from traps.key import Key
from traps.planting import key_for
from traps.recipe import Recipe
from xolo.model.recorder import Recorder, Stop, Supervisor
from xolo.model.run import partial_evidence
from xolo.model.spec import Job
from xolo.model.transcript import Status, Step, Usage
from xolo.runs.executors.local import LocalExecutor
from xolo.runs.executors.protocol import AgentResult
from xolo.text.redaction import redacted_json

_POLL_SECONDS = 0.05
_CHECK_SECONDS = 1.0
_TIMEOUT_SECONDS = 30.0
_CONNECT_SECONDS = 10.0
# Besides OSError, Dask raises ClosedClientError, CancelledError, KeyError or AttributeError when cut off.
_CONNECTION_LOST = Exception


@contextlib.contextmanager
def connect(address: str, jobs: int) -> Iterator["ClusterExecutor"]:
    # Dask would raise a TypeError, and then hang for twenty seconds.
    if address.startswith("tls://") and not Security().get_connection_args("client")["ssl_context"]:
        raise InputError(f"{address} needs certificates. Set distributed.comm.tls in Dask's configuration.")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give its address."
        ) from error
    with contextlib.closing(client):
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError as error:
            raise XoloError(
                f"The cluster has no workers. Start some with `dask worker {address}`."
            ) from error
        yield ClusterExecutor(client, jobs)


@contextlib.contextmanager
def _on_workers() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise XoloError(f"A worker lacks {error.name}. Install this version of Xolo on each.") from error
    except XoloError as error:
        raise type(error)(f"On a worker: {error}") from error


class ClusterExecutor:
    def __init__(self, client: Client, jobs: int) -> None:
        self._client = client
        self._key = functools.lru_cache(maxsize=jobs + 1)(key_for)

    def check(self, job: Job) -> list[str]:
        with _on_workers():
            answers: dict[str, list[str]] = self._client.run(_check, job, _xolo_version())
        return next(iter(answers.values()), [])

    def endpoint(self) -> str | None:
        with _on_workers():
            hosts: set[str | None] = set(self._client.run(_endpoint, _xolo_version()).values())
        if len(hosts) > 1:
            raise InputError("The workers would ask different hosts. Give each the same ANTHROPIC_BASE_URL.")
        return next(iter(hosts), None)

    def key(self, recipe: Recipe) -> Key:
        return self._key(recipe)

    def execute(self, job: Job, supervisor: Supervisor) -> AgentResult:
        remote = _RemoteJob(self._client, job, supervisor)
        try:
            return remote.run()
        except _CONNECTION_LOST as error:
            return remote.partial_result(
                Stop("interrupted", f"The cluster failed ({type(error).__name__}: {error}).", fatal=True)
            )


class _RemoteJob:
    """The sweep's end of one job's queues."""

    def __init__(self, client: Client, job: Job, supervisor: Supervisor) -> None:
        self._client, self._job, self._supervisor = client, job, supervisor
        self._recorder = Recorder(supervisor=supervisor)
        self._began = self._workers_seen = time.monotonic()
        self._has_reported = False

    def run(self) -> AgentResult:
        name = f"xolo-{os.urandom(8).hex()}"
        reports, answers = _queues(name, self._client)
        # Dask reruns a dead worker's task. A task starts only if it takes this, so a rerun spends nothing.
        answers.put("start")
        future = self._client.submit(_execute, self._job, name, _xolo_version(), key=name)
        try:
            while not future.done():
                self._relay(reports, answers)
                self._give_up_if_idle(answers)
                time.sleep(_POLL_SECONDS)
            self._relay(reports, answers)
            return self._result(future)
        except Stop as stop:
            return self.partial_result(stop)
        finally:
            future.release()
            reports.close()
            answers.close()

    def partial_result(self, stop: Stop) -> AgentResult:
        return AgentResult(
            status=stop.status,
            detail=stop.detail,
            evidence=partial_evidence(self._job.spec, self._recorder.transcript),
            seconds=time.monotonic() - self._began,
            then="stop" if stop.fatal else "try again" if stop.transient else "go on",
        )

    def _relay(self, reports: Queue, answers: Queue) -> None:
        for verb, content in reports.get(batch=True):
            self._has_reported = True
            if verb == "step":
                self._recorder.add(msgspec.json.decode(content, type=Step))
            elif verb == "usage":
                self._recorder.charge(msgspec.json.decode(content, type=Usage))
            elif verb == "hold":
                self._supervisor.hold(content)
            else:
                answers.put(self._answer(verb))

    def _answer(self, question: str) -> float | tuple[Status, str]:
        """The seconds to wait, or the status and reason with which to stop."""
        try:
            self._supervisor.check()
            return self._supervisor.seconds_to_wait() if question == "wait" else 0
        except Stop as stop:
            return stop.status, stop.detail

    def _give_up_if_idle(self, answers: Queue) -> None:
        try:
            self._supervisor.check()
        except Stop:
            if not self._has_reported and answers.get(
                batch=True
            ):  # "start" is taken back, so no worker will begin
                raise
        if (idle := time.monotonic() - self._workers_seen) > _CHECK_SECONDS and self._client.nthreads():
            self._workers_seen = time.monotonic()
        elif idle > _TIMEOUT_SECONDS:
            raise Stop("interrupted", "The cluster has no workers left.", fatal=True)

    def _result(self, future: Future[bytes | None]) -> AgentResult:
        try:
            result = future.result(timeout=_TIMEOUT_SECONDS)
        except KilledWorker:
            result = None
        if result is None:
            raise Stop("interrupted", "Its worker was lost.", transient=True)
        return msgspec.json.decode(result, type=AgentResult)


class _RemoteSupervisor:
    """The worker's end of one job's queues: a `Supervisor` that forwards each call to the sweep."""

    def __init__(self, reports: Queue, answers: Queue) -> None:
        self._reports, self._answers = reports, answers
        self._asking = threading.Lock()
        self._checked = time.monotonic()
        self._stop: Stop | None = None

    def record(self, event: Step | Usage) -> None:
        self._report("step" if isinstance(event, Step) else "usage", redacted_json(event))

    def check(self) -> None:
        if self._stop or time.monotonic() - self._checked > _CHECK_SECONDS:
            self._ask("check")

    def seconds_to_wait(self) -> float:
        return self._ask("wait")

    def hold(self, seconds: float) -> None:
        self._report("hold", seconds)

    def _report(self, verb: str, content: bytes | float) -> None:
        with contextlib.suppress(_CONNECTION_LOST):  # the next `_ask` will fail too, and stop the run
            self._reports.put((verb, content))

    def _ask(self, verb: str) -> float:
        with self._asking:
            if self._stop:
                raise self._stop
            try:
                self._reports.put((verb, None))
                answer = self._answers.get(timeout=_TIMEOUT_SECONDS)
            except _CONNECTION_LOST as error:
                self._stop = Stop("interrupted", "The worker lost touch with the sweep.")
                raise self._stop from error
            self._checked = time.monotonic()
        if isinstance(answer, int | float):
            return answer
        raise Stop(*answer)


def _queues(name: str, client: Client | None = None) -> tuple[Queue, Queue]:
    return Queue(f"{name}-reports", client), Queue(f"{name}-answers", client)


@functools.cache
def _xolo_version() -> str:
    return f"{version('xolo')} (books {generator.VERSION})"


@functools.cache
def _worker_executor(xolo_version: str) -> LocalExecutor:
    if xolo_version != _xolo_version():
        raise XoloError(
            f"Its Xolo is {_xolo_version()}, and this one is {xolo_version}. Install the same on both."
        )
    return LocalExecutor(jobs=os.cpu_count() or 1)


async def _check(job: Job, xolo_version: str) -> list[str]:
    # In a thread, so that the worker's heartbeat goes on.
    return await asyncio.to_thread(_worker_executor(xolo_version).check, job)


def _endpoint(xolo_version: str) -> str | None:
    return _worker_executor(xolo_version).endpoint()


def _execute(job: Job, name: str, xolo_version: str) -> bytes | None:
    reports, answers = _queues(name)
    with contextlib.closing(reports), contextlib.closing(answers):
        if "start" not in answers.get(batch=True):
            return None
        result = _worker_executor(xolo_version).execute(job, _RemoteSupervisor(reports, answers))
    # Only the worker knows its own credential, so only it can blank it.
    return redacted_json(replace(result, evidence=result.evidence.with_files_redacted()))
