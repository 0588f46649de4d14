"""Which of a harness's skills, commands, hooks and subagents fired in a run, and which never did."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Literal

import msgspec
from msgspec import Struct

from xolo.model.harness_layout import COMMAND, SKILL, SUBAGENT, HookGroup, HookSettings
from xolo.model.run import Cost, Evidence
from xolo.model.transcript import Step
from xolo.pricing.cost import price

_SETTINGS = re.compile(r"\.claude/settings(?:\.local)?\.json")
_NAME_IN_FRONT_MATTER = re.compile(r"\A---\n(?:(?!---).*\n)*?name:[ \"']*([^\"'\n]*[^\"'\s])")
_TYPED = re.compile(r"/([\w:-]+)(?!\S)")
_SCRIPT = re.compile(r"[\w-]+\.(?:py|sh|js|ps1)\b")
_BLOCKED = re.compile(r"(\w+:\w+) hook error")
_TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest")


class PartUse(Struct, frozen=True):
    kind: Literal["skill", "command", "hook", "subagent"]
    name: str
    fired: bool | None
    """None if it cannot be told: a session's file has no record of a hook that printed nothing."""
    times: int = 0
    """For a hook of a tool: the calls that it matched."""
    blocked: int = 0
    cost: Cost | None = None
    """A subagent's, if it was recorded apart from the others'."""


def parts_used(evidence: Evidence, *, by_hand: bool) -> list[PartUse]:
    """The harness's parts, and any skill, command or subagent that fired without being one of them."""
    harness, steps = evidence.harness or {}, evidence.transcript.steps
    refused = {
        step.call for step in steps if step.kind == "denial" or (step.kind == "result" and step.failed)
    }
    calls = [step for step in steps if step.kind == "call" and step.call not in refused]
    # Any other agent takes "/close-books" as plain words.
    knows_commands = (evidence.transcript.program or "").startswith("Claude Code")
    prompts = [step.text for step in steps if step.kind == "prompt" and knows_commands]
    return [
        *_skills_and_commands(harness, prompts, calls),
        *(_hook(event, group, steps, by_hand=by_hand) for event, group in _hook_groups(harness)),
        *_subagents(evidence, calls),
    ]


def _skills_and_commands(
    harness: Mapping[str, str], prompts: Sequence[str], calls: Sequence[Step]
) -> Iterator[PartUse]:
    """The user can type either kind, and the agent can load either with its Skill tool."""
    typed = Counter(found[1] for prompt in prompts if (found := _TYPED.match(prompt)))
    invoked = typed + Counter(_argument(call, "skill").lstrip("/") for call in calls if call.tool == "Skill")
    read = [_argument(call, "file_path") for call in calls if call.tool == "Read"]
    for path, text in harness.items():
        if found := SKILL.fullmatch(path) or COMMAND.fullmatch(path):
            names = {name := found[1].replace("/", ":"), _name_in(text, name)}
            times = sum(invoked.pop(each, 0) for each in names) or sum(file.endswith(path) for file in read)
            is_skill = found.re is SKILL
            yield PartUse(
                "skill" if is_skill else "command", name if is_skill else f"/{name}", times > 0, times
            )
    for name, times in invoked.items():
        yield (
            PartUse("command", f"/{name}", True, times)
            if name in typed
            else PartUse("skill", name, True, times)
        )


def _subagents(evidence: Evidence, calls: Sequence[Step]) -> Iterator[PartUse]:
    files = ((SUBAGENT.fullmatch(path), text) for path, text in (evidence.harness or {}).items())
    defined = [_name_in(text, found[1]) for found, text in files if found]
    started = Counter(
        _argument(call, "subagent_type") or "general-purpose"
        for call in calls
        if call.tool in ("Agent", "Task")
    )
    # A skill may run in a subagent, with no call that starts one.
    responses = evidence.transcript.responses
    worked = {step.subagent for step in evidence.transcript.steps} & {usage.subagent for usage in responses}
    for name in dict.fromkeys([*defined, *started, *sorted(filter(None, worked))]):
        used = [usage for usage in responses if usage.subagent == name]
        times = started[name] or int(bool(used))
        yield PartUse("subagent", name, times > 0, times, cost=price(used) if used else None)


def _hook_groups(harness: Mapping[str, str]) -> Iterator[tuple[str, HookGroup]]:
    for text in (text for path, text in harness.items() if _SETTINGS.fullmatch(path)):
        with suppress(msgspec.DecodeError):  # Claude Code skips such a file too
            for event, groups in msgspec.json.decode(text, type=HookSettings).hooks.items():
                yield from ((event, group) for group in groups if group.hooks)


def _hook(event: str, group: HookGroup, steps: Sequence[Step], *, by_hand: bool) -> PartUse:
    def is_this(record: str | None) -> bool:
        """Records are named as in "PreToolUse:Bash", or just "Stop"."""
        its_event, _, subject = (record or "").partition(":")
        return its_event == event and (not subject or _matches(group.matcher, subject))

    blocks = (_BLOCKED.match(step.text) for step in steps if step.kind in ("denial", "result"))
    blocked = sum(is_this(found[1]) for found in blocks if found)
    recorded = blocked > 0 or any(is_this(step.tool) for step in steps if step.kind == "hook")
    matched = sum(_matches(group.matcher, step.tool or "") for step in steps if step.kind == "call")
    times = matched if event in _TOOL_EVENTS else 0
    unknown = by_hand and not recorded and (times > 0 or event not in _TOOL_EVENTS)
    scripts = ", ".join(dict.fromkeys(_SCRIPT.findall(" ".join(str(h.get("command")) for h in group.hooks))))
    occasion = f"{event} on {group.matcher}" if group.matcher else event
    name = f"{scripts} ({occasion})" if scripts else occasion
    return PartUse("hook", name, None if unknown else recorded, times if recorded or unknown else 0, blocked)


def _matches(matcher: str | None, subject: str) -> bool:
    """A plain list such as "Write|Edit" names whole tools. Anything else is a regular expression."""
    if not matcher or matcher == "*":
        return True
    if re.fullmatch(r"[\w|, -]+", matcher):
        return subject in re.split(r"[|, ]+", matcher)
    with suppress(re.error):
        return bool(re.search(matcher, subject))
    return False


def _name_in(text: str, otherwise: str) -> str:
    return found[1] if (found := _NAME_IN_FRONT_MATTER.match(text)) else otherwise


def _argument(call: Step, name: str) -> str:
    return str((call.arguments or {}).get(name) or "")
