"""Keeps credentials out of everything that is stored or sent."""

import json
import os
import re
from collections import defaultdict
from functools import cache, lru_cache

import msgspec
from ahocorasick_rs import BytesAhoCorasick

from generator.resources import resource

_MIN_LENGTH = 12  # blanking a short dummy key, such as "test", would remove ordinary words
_BLANK = b"[credential]"
_LEAD = 12  # the most bytes of a match that come before its hint, as "refresh_" does before "token"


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
    hints = _hints_in(data)
    for shape in credential_rules().shapes if hints else ():
        places = sorted(place for hint in shape.hints for place in hints.get(hint, ()))
        if places and (blanked := _blank_at(places, shape.pattern, data)) != data:
            data, hints = blanked, _hints_in(blanked)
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


def _hints_in(data: bytes) -> dict[str, list[int]]:
    """Each hint that the data holds, with every place where it starts."""
    hints, finder = _hint_finder()
    places = defaultdict(list)
    for index, start, _ in finder.find_matches_as_indexes(data.lower(), overlapping=True):
        places[hints[index]].append(start)
    return places


@cache
def _hint_finder() -> tuple[list[str], BytesAhoCorasick]:
    hints = sorted({hint for shape in credential_rules().shapes for hint in shape.hints})
    return hints, BytesAhoCorasick([hint.encode() for hint in hints])


def _blank_at(places: list[int], pattern: str, data: bytes) -> bytes:
    """Tries the pattern only at its hints, since a search of every byte would take a fifth of a run."""
    near_hint = re.compile(f"(?P<lead>(?s:.{{0,{_LEAD}}}?))(?:{pattern})".encode(), re.VERBOSE)
    kept = "keep" if "keep" in near_hint.groupindex else "lead"
    pieces, end = [], 0
    for place in places:
        if place >= end and (match := near_hint.match(data, max(end, place - _LEAD))):
            pieces += [data[end : match.end(kept)], _BLANK]
            end = match.end()
    return b"".join([*pieces, data[end:]])
