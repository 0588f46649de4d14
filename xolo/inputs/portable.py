"""Normalises a harness file: removes trailing spaces, absolute paths and credentials."""

import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from generator.errors import InputError
from xolo.text.redaction import redact

_FRONT_MATTER = re.compile(r"\A---\n.*?\n(?=---)", re.DOTALL)
# A subagent or a skill may give these to its MCP servers and hooks. The lines indented below go with them.
_ENV_OR_HEADERS = re.compile(r"^( +)(?:env|headers):.*\n(?:\1 .*\n)*", re.MULTILINE)


def portable(name: str, text: str, project: Path) -> bytes:
    if name.lower().endswith(".md"):
        text = "\n".join(line.rstrip() for line in text.replace("\N{NO-BREAK SPACE}", " ").split("\n"))
        text = _FRONT_MATTER.sub(lambda matter: _ENV_OR_HEADERS.sub("", matter[0]), text)
    return redact(_rebased(text, project, ".").rstrip().encode() + b"\n")


def parse_settings(text: str) -> dict[str, Any]:
    """Raises InputError, worded to follow the file's name. A hook's HTTP headers are not read."""
    try:
        settings = json.loads(
            text.rstrip() or "{}", object_pairs_hook=lambda pairs: {k: v for k, v in pairs if k != "headers"}
        )
    except json.JSONDecodeError as error:
        raise InputError(
            f"is not valid JSON: line {error.lineno}, column {error.colno}: {error.msg}. "
            "Look there for a curly quote, a comment, or a comma too many or too few"
        ) from error
    if not isinstance(settings, dict):
        raise InputError("has the wrong shape: it must start with {")
    return settings


def portable_settings(
    settings: dict[str, Any], known: Collection[str], project: Path
) -> tuple[str, list[str]]:
    """The text of the known settings and of any switch or number, and the names of the other settings."""
    kept = {
        name: value for name, value in settings.items() if name in known or isinstance(value, int | float)
    }
    if hooks := kept.get("hooks"):
        # A hook runs in the agent's current folder, so a relative path would break after a `cd`.
        rebased = _rebased(json.dumps(hooks, ensure_ascii=False), project, "$CLAUDE_PROJECT_DIR")
        kept["hooks"] = json.loads(rebased)
    dropped = [name for name in settings if name not in kept]
    return json.dumps(kept, indent=2, sort_keys=True, ensure_ascii=False), dropped


def _rebased(text: str, project: Path, base: str) -> str:
    # A permission rule writes an absolute path with two slashes.
    return re.sub(rf"(?<![\w.])/?{re.escape(project.as_posix())}(?=/)", lambda _: base, text)
