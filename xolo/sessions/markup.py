"""Separates what the user typed from the tags that Claude Code adds to a message."""

import re
from typing import Any, Literal, NamedTuple

_ADDED = re.compile(r"<(system-reminder|ide_opened_file|ide_selection)>.*?</\1>\s*", re.DOTALL)
_TAG = re.compile(r"<([\w-]+)>")
_SYSTEM_TAGS = ("local-command-", "task-notification", "session-start-hook", "teammate-", "agent-")
_FEEDBACK = re.compile(r"the user said:\n(.*)", re.DOTALL)


class UserText(NamedTuple):
    kind: Literal["words", "command", "shell", "interruption", "report", "other"]
    text: str = ""


def classify(text: str) -> UserText:
    """Classifies a "user" message, which may also be a command, shell output or a subagent's report."""
    text = without_additions(text)
    tag = opening[1] if (opening := _TAG.match(text)) else ""
    if text.startswith("[Request interrupted by user"):
        return UserText("interruption")
    if tag in ("command-name", "command-message"):
        return UserText("command", f"{inside('command-name', text)} {inside('command-args', text)}".strip())
    if tag == "bash-input":
        return UserText("shell", f"! {inside(tag, text)}")
    if tag in ("bash-stdout", "bash-stderr"):
        return UserText("shell", inside("bash-stdout", text))
    if tag == "task-notification":
        return UserText("report", inside("result", text) or inside("summary", text))
    return UserText("other") if not text or tag.startswith(_SYSTEM_TAGS) else UserText("words", text)


def inside(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def without_additions(text: str) -> str:
    """Removes Claude Code's system reminders, and its notes on what was open in the editor."""
    return _ADDED.sub("", text).strip()


def feedback_in(refusal: str) -> str:
    """What the user typed on refusing a call, for versions that record it nowhere else."""
    return found[1] if refusal.startswith("The user ") and (found := _FEEDBACK.search(refusal)) else ""


def text_in(content: Any) -> str:
    """The text of a string or of a list of blocks."""
    match content:
        case str():
            return content
        case list():
            return "\n".join(filter(None, map(text_in, content)))
        case {"type": "text", "text": str(text)}:
            return text
        case {"type": "image" | "document" as kind}:
            return f"[{kind}]"
    return ""


def instructions_in(attachment: Any) -> dict[str, str]:
    """The CLAUDE.md files and memories that were loaded, by their paths."""
    match attachment:
        case {"type": "instructions", "files": list(files)} | {
            "type": "relevant_memories",
            "memories": list(files),
        }:
            return {str(f.get("path")): text_in(f.get("content")) for f in files if isinstance(f, dict)}
        case {"type": "nested_memory", "path": str(path), "content": {"content": str(text)}}:
            return {path: text}
    return {}
