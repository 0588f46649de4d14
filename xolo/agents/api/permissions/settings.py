"""A harness's .claude/settings.json.

It is read from the harness and never from the workspace, so an agent that edits it gains nothing.
"""

from collections.abc import Mapping
from typing import NamedTuple

import msgspec
from msgspec import Struct

from generator.errors import InputError
from generator.text import decode
from xolo.agents.api.permissions.rules import PermissionRule
from xolo.inputs.portable import parse_settings
from xolo.model.harness_layout import SETTINGS


class _Permissions(Struct):
    deny: list[str] = []
    ask: list[str] = []
    allow: list[str] = []


class _File(Struct):
    permissions: _Permissions = msgspec.field(default_factory=_Permissions)


class Settings(NamedTuple):
    deny: list[PermissionRule]
    ask: list[PermissionRule]
    allow: list[PermissionRule]
    rest: list[str]
    """The settings that the API agent does not apply: other keys, and rules that have no effect."""


def read_settings(harness: Mapping[str, bytes]) -> Settings:
    """Raises InputError if it does not parse. Claude Code would skip it silently, deny rules and all."""
    try:
        fields = parse_settings(decode(harness.get(SETTINGS, b"")))
        permissions = msgspec.convert(fields, _File).permissions
    except InputError as error:
        raise InputError(f"The harness's {SETTINGS} {error}.") from error
    except msgspec.ValidationError as error:
        raise InputError(f"The harness's {SETTINGS} has the wrong shape: {error}.") from error
    deny = [_rule(text, allows=False) for text in permissions.deny]
    ask = [_rule(text, allows=False) for text in permissions.ask]
    allow = [_rule(text, allows=True) for text in permissions.allow]
    rest = [key for key in fields if key not in ("permissions", "$schema")]
    rest += [f"permissions.{key}" for key in fields.get("permissions", ()) if not hasattr(permissions, key)]
    rest += [rule.text for rule in deny + ask + allow if rule.ignored]
    return Settings(deny, ask, allow, rest)


def _rule(text: str, *, allows: bool) -> PermissionRule:
    try:
        return PermissionRule.parse(text, allows=allows)
    except ValueError as error:
        raise InputError(f"The harness's {SETTINGS} has a bad rule, {text!r}: {error}.") from error
