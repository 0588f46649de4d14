"""Takes a run's requests to the API: with the credential, within the limits, retried, and metered."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from typing import NamedTuple, Protocol

import httpx2
import msgspec

from xolo.model.recorder import Recorder, Stop
from xolo.model.spec import Arm
from xolo.provider import endpoint
from xolo.provider.credentials import Credential
from xolo.provider.events import is_streamed, with_events
from xolo.provider.failures import Failure, broken_off, failure_in, retried, unfinished, unreachable
from xolo.provider.proxy.meter import Meter
from xolo.provider.proxy.request import Request
from xolo.provider.stream import SIDE_CALL, Response
from xolo.text.redaction import redact

_SECONDS_TO_WRITE = 600.0
_PER_CONNECTION = {
    "host",
    "connection",
    "keep-alive",
    "content-length",
    "transfer-encoding",
    "content-encoding",
}
_NOT_SENT = {*_PER_CONNECTION, "accept-encoding", "authorization", "x-api-key"}


class ProxyResponse(NamedTuple):
    status: int
    headers: dict[str, str]
    body: Iterator[bytes]


class Listener(Protocol):
    """Follows the conversation of a program that gives no account of it."""

    def asked(self, request: Request) -> None: ...

    def answered(self, response: Response) -> None: ...


class Relay:
    """Serves several threads at once. Raises `Stop` where the run cannot go on.

    With a `listener`, every request is a turn. Without, Claude Code's subagents and side calls are not.
    """

    def __init__(
        self, credential: Credential, recorder: Recorder, arm: Arm, listener: Listener | None = None
    ) -> None:
        self.subagents: dict[str, str] = {}
        """Each subagent's name, by the id that its requests carry."""
        self._failures: dict[str | None, Failure] = {}
        """By a subagent's id, or None for the main agent: why its latest request failed."""
        self._recorder, self._arm, self._listener = recorder, arm, listener
        self._client = httpx2.Client(base_url=endpoint.base_url(), headers=credential.header)
        self._meters: list[Meter] = []
        self._closed = threading.Event()

    def close(self) -> None:
        """Charges unfinished responses for what has arrived."""
        self._closed.set()
        for meter in self._meters:
            meter.settle(abandoned=True)
        self._client.close()

    def require_no_outage(self) -> None:
        """Raises `Stop` if the API failed an agent. Claude Code would go on without a failed subagent."""
        for agent, failure in list(self._failures.items()):
            if failure.status == "api_error" and agent != SIDE_CALL:
                raise failure.stop()

    @property
    def failure(self) -> Failure | None:
        """Why the main agent's latest request failed, if it did."""
        return self._failures.get(None)

    @property
    def stop_reason(self) -> str | None:
        """The stop reason of the main agent's latest response."""
        return next((m.response.stop_reason for m in reversed(self._meters) if m.subagent is None), None)

    def count_tokens(self, path: str, headers: Mapping[str, str], body: bytes) -> ProxyResponse:
        """Not charged or retried: it is free, and Claude Code makes an estimate if it fails."""
        return _unstreamed(self._client.send(self._outgoing(path, headers, body, endpoint.SILENCE)))

    def message(self, path: str, headers: Mapping[str, str], body: bytes, request: Request) -> ProxyResponse:
        agent = headers.get("x-claude-code-agent-id") if request.tools or self._listener else SIDE_CALL
        if self._listener:
            self._listener.asked(request)
        turns = sum(bool(meter.response.stop_reason) and meter.subagent is None for meter in self._meters)
        if agent is None and turns >= self._arm.max_turns:
            raise Stop("limit", f"It used all of its {self._arm.max_turns} turns.")
        silence = endpoint.silence_within(self._arm.timeout, request.model)
        wait = silence if request.is_answered_steadily else max(silence, _SECONDS_TO_WRITE)
        outgoing = self._outgoing(path, headers, body, wait)
        return retried(lambda: self._attempt(outgoing, request, agent), self._recorder)

    def _outgoing(self, path: str, headers: Mapping[str, str], body: bytes, timeout: float) -> httpx2.Request:
        kept = {name: value for name, value in headers.items() if name not in _NOT_SENT}
        return self._client.build_request("POST", path, headers=kept, content=body, timeout=timeout)

    def _attempt(
        self, outgoing: httpx2.Request, request: Request, agent: str | None
    ) -> ProxyResponse | Failure:
        if self._closed.is_set():
            raise Stop("interrupted", "The run is over.")
        subagent = agent and self.subagents.get(agent, SIDE_CALL)
        meter = Meter(
            self._recorder,
            request.model,
            outgoing.content,
            subagent,
            lambda response: self._ended(agent, response),
        )
        self._meters.append(meter)
        try:
            response = self._client.send(outgoing, stream=True)
            if not (response.is_success and request.stream):
                response.read()
        except (httpx2.ReadError, httpx2.ReadTimeout, httpx2.RemoteProtocolError) as error:
            meter.settle(abandoned=not request.stream)  # a whole response is paid for before it is sent
            return broken_off(str(error))
        except httpx2.TransportError as error:
            meter.settle()
            return unreachable(outgoing.url.host, error)
        if response.is_success:
            return ProxyResponse(
                response.status_code, _headers(response), self._metered(response, meter, agent)
            )
        meter.settle()
        failure = failure_in(response)
        # A side call's own mistake, such as a model that does not exist, must not end a sweep.
        if failure.transient or (failure.fatal and agent != SIDE_CALL):
            return failure
        # A program may recover from other errors itself, as by compacting, so those are passed on to it.
        self._failures[agent] = failure
        return _unstreamed(response)

    def _metered(self, response: httpx2.Response, meter: Meter, agent: str | None) -> Iterator[bytes]:
        try:
            with closing(response), suppress(httpx2.RequestError, msgspec.DecodeError):
                for chunk, events in with_events(
                    response.iter_bytes(), streamed=is_streamed(response.headers)
                ):
                    meter.read(events)
                    if meter.response.error:  # noted first, since the program may exit on reading it
                        self._failures[agent] = unfinished(meter.response.error)
                    yield chunk
        finally:
            meter.settle()
            if not meter.response.stop_reason:
                self._failures[agent] = unfinished(meter.response.error)

    def _ended(self, agent: str | None, response: Response) -> None:
        self._failures.pop(agent, None)
        if self._listener:
            self._listener.answered(response)


def _headers(response: httpx2.Response) -> dict[str, str]:
    return {name: value for name, value in response.headers.items() if name not in _PER_CONNECTION}


def _unstreamed(response: httpx2.Response) -> ProxyResponse:
    """The whole body at once, without the credential, which a gateway's error may quote."""
    return ProxyResponse(response.status_code, _headers(response), iter([redact(response.content)]))
