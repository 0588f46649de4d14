"""Where the API is, and how long to wait for it."""

import os
from contextlib import suppress
from urllib.parse import urlsplit

from generator.errors import InputError

_USUAL_HOST = "api.anthropic.com"
SILENCE = 180.0
"""The seconds without a byte after which a request counts as cut."""


def base_url() -> str:
    url = os.environ.get("ANTHROPIC_BASE_URL", "").strip() or f"https://{_USUAL_HOST}"
    with suppress(ValueError):  # a mistyped host or port
        parts = urlsplit(url)
        if parts.scheme in ("https", "http") and parts.hostname and parts.port != 0:
            return url
    raise InputError("ANTHROPIC_BASE_URL must be like https://host or http://host:port. Correct or unset it.")


def gateway_host() -> str | None:
    """The host that answers, unless it is Anthropic's. Without the port, which a restart may change."""
    host = urlsplit(base_url()).hostname
    return None if host == _USUAL_HOST else host


def silence_within(timeout: float) -> float:
    """A silent server must count as an outage before the run's own time is up."""
    return min(SILENCE, timeout / 2)
