"""Why a request to the API failed, in words for the user, and when to try again."""

import functools
import random
import re
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from msgspec import Struct

from generator.resources import resource
from generator.text import decode
from xolo.model.recorder import Recorder, Stop
from xolo.model.transcript import Status, Step
from xolo.provider import endpoint
from xolo.provider.events import Event
from xolo.text.redaction import redact

if TYPE_CHECKING:
    import httpx2

T = TypeVar("T")

FIRST_WAIT = 0.5
LONGEST_WAIT = 120.0
ATTEMPTS = 6
ATTEMPTS_WHEN_TOLD_TO_WAIT = 10
_BUSY = (408, 409, 429)
_NO_SUCH_ROUTE = (404, 405, 501)


class _KnownErrors(Struct):
    context_full: list[str]
    too_much_output: str
    no_messages_api: str
    by_status: dict[int, str]
    by_words: dict[str, str]


@functools.cache
def _known() -> _KnownErrors:
    return resource("xolo.provider", "failures.toml", _KnownErrors)


class Failure(NamedTuple):
    detail: str
    status: Status = "api_error"
    fatal: bool = False
    transient: bool = False
    retry_after: float | None = None
    about_max_tokens: bool = False
    """The request may succeed if it asks for less output."""

    def wait(self, attempts: int) -> float | None:
        """The seconds to wait after this many failed attempts, or None to give up."""
        allowed = ATTEMPTS if self.retry_after is None else ATTEMPTS_WHEN_TOLD_TO_WAIT
        if not self.transient or attempts >= allowed:
            return None
        doubling = FIRST_WAIT * 2.0 ** (attempts - 1) * random.uniform(0.75, 1)
        return min(doubling if self.retry_after is None else self.retry_after, LONGEST_WAIT)

    def stop(self) -> Stop:
        return Stop(self.status, self.detail, fatal=self.fatal, transient=self.transient)


def retried(attempt: Callable[[], T | Failure], recorder: Recorder) -> T:
    """Make a request until it succeeds. Raises `Stop` on a permanent error or after too many attempts."""
    attempts = 0
    while True:
        recorder.before_request()
        outcome = attempt()
        if not isinstance(outcome, Failure):
            return outcome
        attempts += 1
        if (seconds := outcome.wait(attempts)) is None:
            raise outcome.stop()
        recorder.add(Step("notice", f"{outcome.detail} Trying again."))
        recorder.back_off(seconds)


def failure_in(response: "httpx2.Response") -> Failure:
    """What a response with an error status means. Its body must have been read."""
    code, message = response.status_code, response.text
    with suppress(ValueError, LookupError, TypeError):  # a gateway may answer in any form
        message = str(response.json()["error"]["message"])
    said, retry_after = _short_and_redacted(message), response.headers.get("retry-after", "")
    if fix := _fix_for(code, said):
        return Failure(fix.format(said=said), fatal=True)
    transient = code in _BUSY or code >= 500
    about_max_tokens = code not in _BUSY and bool(re.search(_known().too_much_output, message))
    if code == 413 or (code not in _BUSY and _is_context_full(response.text)):
        return _outgrown(said)._replace(about_max_tokens=about_max_tokens)
    return Failure(
        f"The API answered {code} ({said}).",
        transient=transient,
        retry_after=float(retry_after) if re.fullmatch(r"\d+(\.\d+)?", retry_after) else None,
        about_max_tokens=about_max_tokens,
    )


def unfinished(error: Event | None) -> Failure:
    """Why a response that began well did not end: the error that it carried, if any."""
    cause = error["error"] if error else ""
    said = str(cause.get("message", cause) if isinstance(cause, dict) else cause)
    return _outgrown(_short_and_redacted(said)) if _is_context_full(str(cause)) else broken_off(said)


def _fix_for(code: int, said: str) -> str | None:
    known = _known()
    if code in _NO_SUCH_ROUTE and endpoint.gateway_host() and "model" not in said.lower():
        return known.no_messages_api
    return next((fix for words, fix in known.by_words.items() if words in said), known.by_status.get(code))


def _is_context_full(error: str) -> bool:
    return any(re.search(pattern, error, re.IGNORECASE) for pattern in _known().context_full)


def _outgrown(said: str) -> Failure:
    return Failure(f"The conversation outgrew what the model can take ({said}).", "limit")


def outage(what: str, cause: str = "") -> Failure:
    return Failure(f"{what} ({_short_and_redacted(cause)})." if cause else f"{what}.", transient=True)


def unreachable(host: str, cause: object) -> Failure:
    return outage(f"The API at {host} cannot be reached", str(cause))


def broken_off(cause: str = "") -> Failure:
    return outage("The API's response broke off midway", cause)


def _short_and_redacted(text: str) -> str:
    """Shortens an error message, and removes the credential in case a gateway quoted it."""
    return " ".join(decode(redact(text.encode(errors="replace"))).split())[:300].rstrip(". ")
