"""Where Claude Code keeps the parts of a harness, and how its settings list hooks."""

import re

from msgspec import Struct

SETTINGS = ".claude/settings.json"

# The group in each is the part's name.
SKILL = re.compile(r"\.claude/skills/(.+)/SKILL\.md")
COMMAND = re.compile(r"\.claude/commands/(.+)\.md")
SUBAGENT = re.compile(r"\.claude/agents/(?:.*/)?(.+)\.md")


class HookGroup(Struct):
    matcher: str | None = None
    hooks: list[dict[str, object]] = []


class HookSettings(Struct):
    hooks: dict[str, list[HookGroup]] = {}
    """By event, such as "PreToolUse"."""
