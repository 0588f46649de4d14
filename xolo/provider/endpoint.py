"""Where the API is, and how long to wait for it."""

import functools
import os
import re
from contextlib import suppress
from urllib.parse import urlsplit

from generator.errors import InputError
from generator.resources import resource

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
    """Whether this machine itself runs the model. Only its name tells that from a gateway to a paid one."""

    def is_named(kind: str) -> bool:
        return any(re.search(pattern, model or "", re.IGNORECASE) for pattern in _model_names()[kind])

    return host in _THIS_MACHINE and is_named("local") and not is_named("hosted")


@functools.cache
def _model_names() -> dict[str, list[str]]:
    return resource("xolo.provider", "local_models.toml", dict[str, list[str]])


def silence_within(timeout: float, model: str | None) -> float:
    """How long to wait for a byte. Less than the run's `timeout`, so that an outage is not scored."""
    # A local model, under any name, is silent for as long as it reads the prompt, which can take minutes.
    may_be_local = gateway_host() in _THIS_MACHINE and "claude" not in (model or "").lower()
    return timeout / 2 if may_be_local else min(SILENCE, timeout / 2)
