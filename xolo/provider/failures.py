"""Why a request to the API failed, in words for the user, and when to try again."""

import random
import re
from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from generator.text import decode
from xolo.model.recorder import Recorder, Stop
from xolo.model.transcript import Status, Step
from xolo.text.redaction import redact

if TYPE_CHECKING:
    import httpx2

T = TypeVar("T")

FIRST_WAIT = 0.5
LONGEST_WAIT = 120.0
ATTEMPTS = 6
ATTEMPTS_WHEN_TOLD_TO_WAIT = 10

# Errors that would fail every run until the user acts, by HTTP status.
_FIXES = {
    401: "The API key was rejected ({said}). Check ANTHROPIC_API_KEY.",
    402: "The account cannot pay for this ({said}). Add credit in the Claude Console.",
    403: "The API key may not do this ({said}). Check its workspace and permissions.",
    404: "The API has no such model or address ({said}). Give --model a full id; check ANTHROPIC_BASE_URL.",
}
# More such errors, by their message, since they share a status with bad requests or rate limits.
_FIXES_BY_WORDS = {
    "credit balance": _FIXES[402],
    "API usage limits": "The account has reached its spend limit ({said}). Raise it in the Claude Console.",
    "anthropic-workspace-id": "The API key names no workspace ({said}). Make a key for one workspace.",
}
_BUSY = (408, 409, 429)


class Failure(NamedTuple):
    detail: str
    status: Status = "api_error"
    fatal: bool = False
    transient: bool = False
    retry_after: float | None = None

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
        # An outage must not use up the run's time, or it would be scored as a limit.
        with recorder.paused() if attempts else nullcontext():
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
    if fix := next((fix for words, fix in _FIXES_BY_WORDS.items() if words in said), _FIXES.get(code)):
        return Failure(fix.format(said=said), fatal=True)
    if code == 413 or "prompt is too long" in said:
        return Failure(f"The conversation outgrew what the model can take ({said}).", "limit")
    return Failure(
        f"The API answered {code} ({said}).",
        transient=code in _BUSY or code >= 500,
        retry_after=float(retry_after) if re.fullmatch(r"\d+(\.\d+)?", retry_after) else None,
    )


def outage(what: str, cause: str = "") -> Failure:
    return Failure(f"{what} ({_short_and_redacted(cause)})." if cause else f"{what}.", transient=True)


def unreachable(host: str, cause: object) -> Failure:
    return outage(f"The API at {host} cannot be reached", str(cause))


def broken_off(cause: str = "") -> Failure:
    return outage("The API's response broke off midway", cause)


def _short_and_redacted(text: str) -> str:
    """Shortens an error message, and removes the credential in case a gateway quoted it."""
    return decode(redact(text.encode(errors="replace")))[:300].strip().rstrip(".")
