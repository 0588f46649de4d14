"""Where the API is, and how long to wait for it."""

import os
from contextlib import suppress
from urllib.parse import urlsplit

from generator.errors import InputError

_USUAL_HOST = "api.anthropic.com"
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1", "0.0.0.0")
SILENCE = 180.0
"""Seconds without a byte from the server, after which a request counts as failed."""


def base_url() -> str:
    url = os.environ.get("ANTHROPIC_BASE_URL", "").strip() or f"https://{_USUAL_HOST}"
    with suppress(ValueError):  # a mistyped host or port
        parts = urlsplit(url)
        if parts.scheme in ("https", "http") and parts.hostname and parts.port != 0:
            return url
    raise InputError("ANTHROPIC_BASE_URL must be like https://host or http://host:port. Correct or unset it.")


def gateway_host() -> str | None:
    """The API's host, or None if it is Anthropic's. The port is left out, since a restart may change it."""
    host = urlsplit(base_url()).hostname
    return None if host == _USUAL_HOST else host


def is_local_model(host: str | None, model: str | None) -> bool:
    """Whether this machine itself runs the model. Claude never is: a gateway here only passes it on."""
    return host in _THIS_MACHINE and "claude" not in (model or "").lower()


def silence_within(timeout: float, model: str | None) -> float:
    """How long to wait for a byte. Less than the run's `timeout`, so that an outage is not scored."""
    # A local model is silent for as long as it reads the prompt, which can take many minutes.
    return timeout / 2 if is_local_model(gateway_host(), model) else min(SILENCE, timeout / 2)
