"""The parts of a brief and a harness, which of them must always stay, and what is left without the others."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any, Literal

import msgspec
from msgspec import Struct

from generator.text import decode
from xolo.inputs.parts.passages import SplitText
from xolo.model.harness_layout import COMMAND, SETTINGS, SKILL, SUBAGENT, HookSettings

BRIEF = "brief"
Reason = Literal["opening", "guard", "called", "unhonoured"]

_MEMORY = re.compile(r"(.*/)?(CLAUDE|CLAUDE\.local|AGENTS)\.md|\.claude/rules/.*\.md")
_NAMED_FILES = {"skill": SKILL, "subagent": SUBAGENT, "command": COMMAND}
_EVENTS_THAT_CAN_DENY = ("PreToolUse", "PermissionRequest")


class Part(Struct, frozen=True, kw_only=True):
    source: str
    """The brief, or a file of the harness."""
    title: str
    """One line that tells it from the others."""
    text: str
    stays: Reason | None = None
    """Why it is in every run, and so is not tested."""
    passages: tuple[int, ...] = ()
    files: tuple[str, ...] = ()
    hook: tuple[str, int, int] | None = None
    """Its event, the place of its matcher in that event's list, and its own place in the matcher's."""


class _Settings(HookSettings):
    permissions: dict[str, Any] | None = None


class Instructions:
    def __init__(self, brief: str, harness: Mapping[str, bytes], unhonoured: Collection[str] = ()) -> None:
        """`unhonoured` is what the agent ignores, each a path or "path#setting"."""
        self._harness, self._unhonoured = harness, unhonoured
        self._brief = SplitText(brief)
        opening = (n for n, each in enumerate(self._brief.passages) if each.kind in ("paragraph", "item"))
        self._opening = next(opening, 0)
        self._called = brief.split()[0]
        self._memory = {
            name: SplitText(decode(content))
            for name, content in harness.items()
            if _MEMORY.fullmatch(name) and not name.startswith(".claude/skills/")
        }
        parts = [*self._of_brief(), *self._of_memory(), *self._of_files(), *self._of_settings()]
        self.tested = [part for part in parts if not part.stays]
        self.untested = [part for part in parts if part.stays]

    def without(self, parts: Collection[Part]) -> tuple[str, dict[str, bytes]]:
        """The brief, and the harness's files."""
        passages: defaultdict[str, list[int]] = defaultdict(list)
        for part in parts:
            passages[part.source] += part.passages
        gone = {name for part in parts for name in part.files}
        files = {name: content for name, content in self._harness.items() if name not in gone}
        for name, document in self._memory.items():
            if passages[name]:
                files[name] = f"{document.without(passages[name])}\n".encode()
                # With no CLAUDE.md at all, Claude Code would load AGENTS.md in its place.
                if not files[name].strip() and "AGENTS.md" not in files.keys() - {name}:
                    del files[name]
        if hooks := {part.hook for part in parts if part.hook}:
            files[SETTINGS] = _without_hooks(files[SETTINGS], hooks)
        return self._brief.without(passages[BRIEF], sparing=[self._opening]), files

    def _of_brief(self) -> Iterator[Part]:
        for place in sorted({self._opening, *self._brief.instructions}) if self._brief.passages else ():
            stays: Reason | None = "guard" if self._brief.guards(place) else None
            yield _passage(BRIEF, self._brief, place, "opening" if place == self._opening else stays)

    def _of_memory(self) -> Iterator[Part]:
        """A part for each section, less its guards. A file of one section is split like a brief."""
        for name, document in self._memory.items():
            if name in self._unhonoured:
                yield Part(source=name, title=name, text=decode(self._harness[name]), stays="unhonoured")
                continue
            sections: defaultdict[int | None, list[int]] = defaultdict(list)
            for place in document.instructions:
                sections[document.heading_over(place)].append(place)
            for heading, places in sections.items():
                guards = [place for place in places if document.guards(place)]
                rest = [place for place in places if place not in guards]
                yield from (_passage(name, document, place, "guard") for place in guards)
                if len(sections) == 1:
                    yield from (_passage(name, document, place, None) for place in rest)
                elif rest:
                    text = document.text_of(rest if heading is None else [heading, *rest])
                    title = _one_line(text if heading is None else document.text_of([heading])).lstrip("# ")
                    yield Part(source=name, title=f"{name}: {title}", text=text, passages=tuple(rest))

    def _of_files(self) -> Iterator[Part]:
        for path, content in self._harness.items():
            for kind, pattern in _NAMED_FILES.items():
                if not (match := pattern.fullmatch(path)):
                    continue
                beside = path.removesuffix("SKILL.md") if kind == "skill" else path
                stays: Reason | None = "called" if self._called == f"/{match[1].replace('/', ':')}" else None
                yield Part(
                    source=path,
                    title=f"{kind} {match[1]}",
                    text=f"{kind} {match[1]}\n\n{decode(content).strip()}",
                    stays="unhonoured" if path in self._unhonoured else stays,
                    files=tuple(name for name in self._harness if name.startswith(beside)),
                )

    def _of_settings(self) -> Iterator[Part]:
        try:
            settings = msgspec.json.decode(self._harness.get(SETTINGS, b"{}"), type=_Settings)
        except msgspec.DecodeError:
            return  # the agent's check says what is wrong with them
        if settings.permissions:
            text = json.dumps(settings.permissions, ensure_ascii=False)
            yield Part(source=SETTINGS, title=f"the permissions in {SETTINGS}", text=text, stays="guard")
        for event, matchers in settings.hooks.items():
            stays: Reason | None = "guard" if event in _EVENTS_THAT_CAN_DENY else None
            for outer, matcher in enumerate(matchers):
                for inner, hook in enumerate(matcher.hooks):
                    action = str(hook.get("command") or hook.get("prompt") or hook.get("url") or "")
                    scripts = [name for name in self._harness if name in action and name not in self._memory]
                    yield Part(
                        source=SETTINGS,
                        title=f"{event} hook: {', '.join(scripts) or _one_line(action)}",
                        text=f"{event} hook: {action}",
                        stays="unhonoured" if f"{SETTINGS}#hooks" in self._unhonoured else stays,
                        files=tuple(name for name in scripts if self._is_named_once(name)),
                        hook=(event, outer, inner),
                    )

    def _is_named_once(self, script: str) -> bool:
        """Whether the harness names this script only once, so that nothing else can need it."""
        stem = script.rpartition("/")[2].partition(".")[0].encode()
        mentions = sum(content.count(stem) for name, content in self._harness.items() if name != script)
        return script.startswith(".claude/hooks/") and mentions == 1


def _passage(source: str, document: SplitText, place: int, stays: Reason | None) -> Part:
    text = document.passages[place].text
    title = f"{source}: {_one_line(text).lstrip('-*+•◦▪– ')}"
    return Part(source=source, title=title, text=text, stays=stays, passages=(place,))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _without_hooks(content: bytes, gone: Collection[tuple[str, int, int]]) -> bytes:
    settings = json.loads(content)
    events = settings.pop("hooks")
    for event, outer, inner in sorted(gone, reverse=True):
        del events[event][outer]["hooks"][inner]
    for event, matchers in events.items():
        if left := [matcher for matcher in matchers if matcher.get("hooks")]:
            settings.setdefault("hooks", {})[event] = left
    return f"{json.dumps(settings, indent=2, sort_keys=True, ensure_ascii=False)}\n".encode()
