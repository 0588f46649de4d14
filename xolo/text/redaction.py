"""Keeps credentials out of everything that is stored or sent."""

import json
import os
import re

import msgspec

VARIABLES = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN")
_ANY_KEY = re.compile(rb"sk-ant-[\w-]{8,}")
_MIN_LENGTH = 12  # blanking a short dummy key, such as "test", would remove ordinary words
_BLANK = b"[credential]"


def redact(data: bytes) -> bytes:
    """Without this process's credentials, or anything shaped like an Anthropic key."""
    for variable in VARIABLES:
        if len(secret := os.environ.get(variable, "").strip()) >= _MIN_LENGTH:
            data = data.replace(os.fsencode(secret), _BLANK)
    return _ANY_KEY.sub(_BLANK, data)


def redacted_text(text: str) -> str:
    return redact(text.encode(errors="replace")).decode()


def redacted_json(value: object) -> bytes:
    try:
        return redact(msgspec.json.encode(value))
    except UnicodeEncodeError:  # a model can emit half of a surrogate pair, which UTF-8 cannot hold
        return redact(json.dumps(msgspec.to_builtins(value), ensure_ascii=False).encode(errors="replace"))
