"""Which of a harness's files the API agent takes as instructions, and which it cannot honour."""

import posixpath
import re
from collections.abc import Mapping

from generator.text import decode
from xolo.agents.api.permissions.settings import read_settings
from xolo.model.harness_layout import SETTINGS

_MEMORY = re.compile(r"(\.claude/)?CLAUDE\.md|\.claude/rules/.*\.md")
_IMPORT = re.compile(r"(?<!\S)@((?:\\ |\S)+)")
_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
# Files that Claude Code loads by itself. Other files are plain workspace files for both agents.
_LOADED_BY_CLAUDE_CODE = re.compile(r"\.claude/.*|(.*/)?(CLAUDE|CLAUDE\.local|AGENTS)\.md")


def memory(harness: Mapping[str, bytes]) -> dict[str, str]:
    """The text of CLAUDE.md, of the rules, and of the files that they import with @, by name."""
    loaded: dict[str, str] = {}
    waiting = sorted(filter(_MEMORY.fullmatch, harness), key=lambda name: (name.count("/"), name))
    while waiting:
        if (name := waiting.pop(0)) in harness and name not in loaded:
            loaded[name] = decode(harness[name])
            for word in _IMPORT.findall(_CODE.sub("", loaded[name])):
                imported = word.replace("\\ ", " ").rstrip(".,;:)")
                waiting.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), imported)))
    return loaded


def unhonoured(harness: Mapping[str, bytes]) -> list[str]:
    """Skills, commands, subagents, hooks and the like. A part of the settings is named as file#part."""
    honoured = {SETTINGS, *memory(harness)}
    files = [name for name in harness if name not in honoured and _LOADED_BY_CLAUDE_CODE.fullmatch(name)]
    return sorted(files) + [f"{SETTINGS}#{part}" for part in read_settings(harness).rest]
