"""Takes a run's requests to the API: with the credential, within the limits, retried, and metered."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from typing import NamedTuple

import httpx2
import msgspec

from xolo.model.recorder import Recorder, Stop
from xolo.model.spec import Arm
from xolo.provider import endpoint
from xolo.provider.credentials import Credential
from xolo.provider.failures import Failure, broken_off, failure_in, retried, unreachable
from xolo.provider.proxy.meter import Meter
from xolo.provider.proxy.request import Request
from xolo.provider.stream import SIDE_CALL
from xolo.text.redaction import redact

_UNSTREAMED_SECONDS = 600.0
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


class Relay:
    """Serves several threads at once. Raises `Stop` where the run cannot go on."""

    def __init__(self, credential: Credential, recorder: Recorder, arm: Arm) -> None:
        self.subagents: dict[str, str] = {}
        """Each subagent's name, by the id that its requests carry."""
        self._failures: dict[str | None, Failure] = {}
        """By a subagent's id, or None for the main agent: why its latest request failed."""
        self._credential, self._recorder, self._max_turns = credential, recorder, arm.max_turns
        self._silence = endpoint.silence_within(arm.timeout)
        self._client = httpx2.Client(base_url=endpoint.base_url(), headers=credential.header)
        self._meters: list[Meter] = []
        self._closed = threading.Event()

    def close(self) -> None:
        """Charges unfinished responses for the tokens reported so far."""
        self._closed.set()
        for meter in self._meters:
            meter.settle()
        self._client.close()

    def require_no_outage(self) -> None:
        """Raises `Stop` if the API failed an agent. Claude Code would go on without a failed subagent."""
        for agent, failure in list(self._failures.items()):
            if failure.status == "api_error" and agent != SIDE_CALL:
                raise failure.stop()

    @property
    def stop_reason(self) -> str | None:
        """The stop reason of the main agent's latest response."""
        return next((meter.stop_reason for meter in reversed(self._meters) if meter.subagent is None), None)

    def count_tokens(self, path: str, headers: Mapping[str, str], body: bytes) -> ProxyResponse:
        """Not charged or retried: it is free, and Claude Code makes an estimate if it fails."""
        return _unstreamed(self._client.send(self._outgoing(path, headers, body, self._silence)))

    def message(self, path: str, headers: Mapping[str, str], body: bytes, request: Request) -> ProxyResponse:
        agent = headers.get("x-claude-code-agent-id") if request.tools else SIDE_CALL
        turns = sum(meter.complete and meter.subagent is None for meter in self._meters)
        if agent is None and turns >= self._max_turns:
            raise Stop("limit", f"It used all of its {self._max_turns} turns.")
        outgoing = self._outgoing(
            path, headers, body, self._silence if request.stream else _UNSTREAMED_SECONDS
        )
        response = retried(lambda: self._attempt(outgoing, agent), self._recorder)
        if not response.is_success:
            self._failures[agent] = self._failure(response)
            return _unstreamed(response)
        return ProxyResponse(
            response.status_code, _headers(response), self._metered(response, agent, request.stream)
        )

    def _outgoing(self, path: str, headers: Mapping[str, str], body: bytes, timeout: float) -> httpx2.Request:
        kept = {name: value for name, value in headers.items() if name not in _NOT_SENT}
        return self._client.build_request("POST", path, headers=kept, content=body, timeout=timeout)

    def _attempt(self, request: httpx2.Request, agent: str | None) -> httpx2.Response | Failure:
        if self._closed.is_set():
            raise Stop("interrupted", "The run is over.")
        try:
            response = self._client.send(request, stream=True)
            if response.is_success:
                return response
            response.read()
        except httpx2.TransportError as error:
            return unreachable(request.url.host, error)
        # Claude Code recovers from some errors itself, as by compacting, so those are passed on to it.
        failure = self._failure(response)
        # A side call's own mistake, such as a model that does not exist, must not end a sweep.
        return failure if failure.transient or (failure.fatal and agent != SIDE_CALL) else response

    def _failure(self, response: httpx2.Response) -> Failure:
        if detail := self._credential.why_refused(response.status_code, response.headers):
            return Failure(detail, fatal=True)
        return failure_in(response)

    def _metered(self, response: httpx2.Response, agent: str | None, streamed: bool) -> Iterator[bytes]:
        meter = Meter(self._recorder, agent and self.subagents.get(agent, SIDE_CALL), streamed=streamed)
        self._meters.append(meter)
        try:
            with closing(response), suppress(httpx2.RequestError, msgspec.DecodeError):
                for chunk in response.iter_bytes() if streamed else [response.read()]:
                    meter.read(chunk)
                    if meter.complete:
                        self._failures.pop(agent, None)
                    yield chunk
        finally:
            meter.settle()
            if not meter.complete:
                self._failures[agent] = broken_off()


def _headers(response: httpx2.Response) -> dict[str, str]:
    return {name: value for name, value in response.headers.items() if name not in _PER_CONNECTION}


def _unstreamed(response: httpx2.Response) -> ProxyResponse:
    """The whole body at once, without the credential, which a gateway's error may quote."""
    return ProxyResponse(response.status_code, _headers(response), iter([redact(response.content)]))
