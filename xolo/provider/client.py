"""Asks the Messages API for one response: streamed, retried while the service is busy, and always charged."""

import threading
from typing import TYPE_CHECKING, Any

from xolo.model.recorder import Recorder
from xolo.provider import endpoint
from xolo.provider.credentials import require_credential
from xolo.provider.failures import Failure, retried
from xolo.provider.stream import Response

if TYPE_CHECKING:
    from xolo.provider.sdk import Connection

_POLL_SECONDS = 0.25
_LEAST_MAX_TOKENS = 2000
_connecting = threading.Lock()


def connect() -> "Connection":
    """The connection that every run shares. Raises InputError if there is no usable credential."""
    credential = require_credential()
    from xolo.provider import sdk

    with _connecting:  # or runs that start together would each build one
        return sdk.connection(credential, endpoint.base_url())


def respond(request: dict[str, Any], recorder: Recorder, silence: float | None = None) -> Response:
    """The complete response to a request's body, or `Stop`. Every attempt is charged to the recorder.

    If the model cannot give `max_tokens`, that is lowered in `request`, and so for later turns too.
    """
    silence = silence or endpoint.silence_within(recorder.timeout, request.get("model"))

    def attempt() -> Response | Failure:
        while True:
            outcome = _attempt(request, recorder, silence)
            if not (isinstance(outcome, Failure) and outcome.about_max_tokens and _ask_for_less(request)):
                return outcome

    return retried(attempt, recorder)


def _ask_for_less(request: dict[str, Any]) -> bool:
    """Lowers the request's `max_tokens`. Returns False if it is as low as is of any use."""
    if request["max_tokens"] <= _LEAST_MAX_TOKENS:
        return False
    request["max_tokens"] = most = max(request["max_tokens"] // 4, _LEAST_MAX_TOKENS)
    if "budget_tokens" in request.get("thinking", ()):  # it must be less than max_tokens, and 1,024 or more
        request["thinking"] = request["thinking"] | {"budget_tokens": most * 3 // 5}
    return True


def _attempt(request: dict[str, Any], recorder: Recorder, silence: float) -> Response | Failure:
    from xolo.provider import sdk

    recorder.transcript.program = sdk.PROGRAM
    reader = sdk.StreamReader(connect(), request, silence)
    reading = threading.Thread(target=reader.run, daemon=True)
    reading.start()
    timer = recorder.clock.begin_request()
    try:
        reading.join(_POLL_SECONDS)
        while reading.is_alive():
            timer.received(reader.response.characters)
            recorder.check()
            reading.join(_POLL_SECONDS)
    finally:
        reader.wanted = False
        recorder.clock.end_request(timer, answered=bool(reader.response.stop_reason))
        if reader.response.is_billed:
            recorder.charge(reader.response.used(reader.body))
    return reader.response if reader.response.stop_reason else reader.failure
