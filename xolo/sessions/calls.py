"""Claude Code's tool calls as steps, and what its editing tools do to a text."""

from collections.abc import Mapping, Sequence
from pathlib import PureWindowsPath
from typing import Any

from xolo.model.transcript import Step
from xolo.sessions.lines import ContentBlock

PLAN_TOOL, QUESTION_TOOL = "ExitPlanMode", "AskUserQuestion"
EDITORS = ("Write", "Edit", "MultiEdit")


def step_of(call: ContentBlock, together: Sequence[ContentBlock], subagent: str | None) -> Step:
    """The step for one tool call. `together` is all the calls of the same response."""
    arguments = call.input if isinstance(call.input, dict) else {}
    if call.name == PLAN_TOOL:
        plan = _plan(str(arguments.get("plan") or ""), together)
        return Step("plan", plan, call=call.id, subagent=subagent)
    if call.name == QUESTION_TOOL and isinstance(questions := arguments.get("questions"), list):
        text = "\n".join(str(asked.get("question")) for asked in questions if isinstance(asked, dict))
        return Step("question", text, call=call.id, subagent=subagent)
    return Step("call", tool=call.name, call=call.id, arguments=arguments, subagent=subagent)


def changes_of(arguments: Mapping[str, Any]) -> list[tuple[str, str, bool]]:
    """An edit's old and new strings, and whether it replaces every match."""
    return [
        (str(edit.get("old_string", "")), str(edit.get("new_string", "")), bool(edit.get("replace_all")))
        for edit in arguments.get("edits") or [arguments]
    ]


def edited(text: str, arguments: Mapping[str, Any]) -> str:
    """The text after a Write or Edit call. If the old string is not found, the new one is appended."""
    if "content" in arguments:
        return str(arguments["content"])
    for old, new, everywhere in changes_of(arguments):
        if old and old in text:
            text = text.replace(old, new, -1 if everywhere else 1)
        elif new not in text:
            text = f"{text}\n{new}" if text else new
    return text


def _plan(draft: str, together: Sequence[ContentBlock]) -> str:
    """Applies the same response's edits of the plan file, which Claude Code's `draft` does not have yet."""
    for call in together:
        match call.input:
            # A Windows path splits at either kind of slash.
            case {"file_path": str(path)} if call.name in EDITORS and "plans" in PureWindowsPath(path).parts:
                draft = edited(draft, call.input)
    return draft
