"""Asks the Messages API for one response: streamed, retried while the service is busy, and always charged."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import msgspec

from generator.errors import InputError
from xolo.model.recorder import Recorder
from xolo.provider import background, endpoint
from xolo.provider.credentials import find_credential
from xolo.provider.failures import Failure, retried
from xolo.provider.stream import Response

if TYPE_CHECKING:
    from anthropic import Anthropic

_POLL_SECONDS = 0.25


def connect() -> "Anthropic":
    """The client that every run shares. Raises InputError if there is no usable credential."""
    credential = find_credential()
    if credential and credential.subscription:
        raise InputError(
            "A subscription's token pays only for --agent claude-code. "
            "The api agent and --judge need an API key in ANTHROPIC_API_KEY."
        )
    if not credential:
        raise InputError(
            "There is no API key. Make one at https://platform.claude.com/settings/keys and set "
            "ANTHROPIC_API_KEY to it. To try Xolo without one, use --agent auditor."
        )
    from xolo.provider import sdk

    return sdk.client(credential, endpoint.base_url())


def respond(request: Mapping[str, Any], recorder: Recorder, silence: float = endpoint.SILENCE) -> Response:
    """The complete response to a request's body, or `Stop`. Every attempt is charged to the recorder."""
    body = msgspec.json.encode({**request, "stream": True})
    return retried(lambda: _attempt(body, recorder, silence), recorder)


def _attempt(body: bytes, recorder: Recorder, silence: float) -> Response | Failure:
    from xolo.provider import sdk

    recorder.transcript.program = sdk.PROGRAM
    reader = sdk.StreamReader(connect(), body, silence)
    done = background.start(reader.run)
    try:
        while not done.wait(_POLL_SECONDS):
            recorder.check()
    finally:
        reader.wanted = False
        if reader.response.is_billed:
            recorder.charge(reader.response.used())
    return reader.response if reader.response.stop_reason else reader.failure
