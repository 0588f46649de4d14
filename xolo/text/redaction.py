"""Keeps credentials out of everything that is stored or sent."""

import json
import os
import re
from functools import cache, lru_cache

import msgspec

from generator.resources import resource

_MIN_LENGTH = 12  # blanking a short dummy key, such as "test", would remove ordinary words
_BLANK = b"[credential]"


class CredentialShape(msgspec.Struct, frozen=True):
    example: str
    hints: tuple[str, ...]
    pattern: str


class CredentialRules(msgspec.Struct):
    variable: str
    shapes: list[CredentialShape]


@cache
def credential_rules() -> CredentialRules:
    return resource("xolo.text", "credentials.toml", CredentialRules)


def redact(data: bytes) -> bytes:
    """Without the credentials in this process's environment, or anything shaped like a credential."""
    for variable in _credential_variables(tuple(os.environ)):
        value = os.environ.get(variable, "").strip()
        for spelling in _spellings(value):
            if spelling in data and not os.path.lexists(value):  # SSH_KEY may only say where a key is
                data = data.replace(spelling, _BLANK)
    in_any_case, as_written = _hints()
    found = {*filter(data.lower().__contains__, in_any_case), *filter(data.__contains__, as_written)}
    for hints, pattern in _shapes() if found else ():
        if not found.isdisjoint(hints):
            data = re.sub(pattern, lambda match: (match.groupdict().get("keep") or b"") + _BLANK, data)
    return data


def redacted_text(text: str) -> str:
    return redact(text.encode(errors="replace")).decode()


def redacted_json(value: object) -> bytes:
    try:
        return redact(msgspec.json.encode(value))
    except UnicodeEncodeError:  # a model can emit half of a surrogate pair, which UTF-8 cannot hold
        return redact(json.dumps(msgspec.to_builtins(value), ensure_ascii=False).encode(errors="replace"))


@lru_cache(maxsize=1)
def _credential_variables(names: tuple[str, ...]) -> list[str]:
    return [name for name in names if re.search(credential_rules().variable, name)]


@cache
def _spellings(secret: str) -> list[bytes]:
    """In JSON, and as it is."""
    spellings = dict.fromkeys((json.dumps(secret, ensure_ascii=False)[1:-1], secret))
    return list(map(os.fsencode, spellings)) if len(secret) >= _MIN_LENGTH else []


@cache
def _hints() -> tuple[set[bytes], set[bytes]]:
    """Each once, since searching for them is most of the work: those without capitals, and those with."""
    hints = {hint for hints, _ in _shapes() for hint in hints}
    plain = {hint for hint in hints if hint == hint.lower()}
    return plain, hints - plain


@cache
def _shapes() -> list[tuple[list[bytes], bytes]]:
    shapes = credential_rules().shapes
    return [([hint.encode() for hint in shape.hints], shape.pattern.encode()) for shape in shapes]
