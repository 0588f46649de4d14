"""The permission check before every tool call: deny rules, ask rules, allow rules, then the mode."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from xolo.agents.api.permissions.commands import BashLine, SimpleCommand, parse_bash
from xolo.agents.api.permissions.rules import PermissionRule
from xolo.agents.api.permissions.settings import read_settings
from xolo.agents.api.prompts import prompt
from xolo.agents.api.tools.calls import Action, Bash, Edit, Glob, Grep, ToolError, Write
from xolo.agents.api.tools.files import Files
from xolo.model.agent import Task
from xolo.model.transcript import Step

# Claude Code asks before changing these, whatever the mode and the allow rules.
PROTECTED = {".claude", ".git"}


class Denied(ToolError):
    """A rule, the mode or the owner refused a call."""


@dataclass
class _Request:
    """What the rules need to know about one call."""

    tool: str
    subject: str
    reads: list[PurePosixPath] = field(default_factory=list)
    writes: list[PurePosixPath] = field(default_factory=list)
    line: BashLine | None = None

    @property
    def kinds(self) -> set[str]:
        """What the owner allows by answering "always": these programs, all edits, or all reads."""
        if self.line is None:
            return {"edits" if self.writes else "reads"}
        programs = {f"run {command.program}" for command in self.line.commands}
        return programs if programs and self.line.parses else {self.subject}


class Gate:
    def __init__(self, task: Task, files: Files) -> None:
        self._task, self._files = task, files
        self._rules = read_settings(task.job.harness)
        self._always: set[str] = set()
        self.planning = task.job.spec.arm.mode == "plan"
        """Until a plan is approved, nothing may be written."""

    def offers(self, tool: str) -> bool:
        """Whether to offer this tool to the model. One that a rule denies outright is left out."""
        return not any(rule.covers_tool(tool) for rule in self._rules.deny)

    def may_search(self, file: PurePosixPath) -> bool:
        """Whether Glob and Grep may include this file."""
        return not self._covers(self._rules.deny, "Read", file)

    def admit(self, call: Action, call_id: str) -> None:
        """Returns if the call may go ahead, having asked the owner if need be. Otherwise raises `Denied`."""
        use = self._use(call)
        if rule := self._first_match(self._rules.deny, use, reads=use.reads + use.writes):
            raise Denied(prompt("denied_by_rule", rule=rule.text))
        if self.planning and isinstance(call, Write | Edit):
            raise Denied(prompt("planning"))
        asks = self._first_match(self._rules.ask, use, reads=use.reads) or not self._allowed(use)
        if asks and not use.kinds <= self._always:
            self._ask(use, call_id)

    def _ask(self, use: _Request, call_id: str) -> None:
        permission = self._task.owner.permit(use.tool, use.subject)
        if not permission.granted:
            raise Denied(prompt("denied_by_owner", reason=permission.reason))
        self._task.recorder.add(Step("permission", use.subject, tool=use.tool, call=call_id))
        if permission.always:
            self._always |= use.kinds

    def _use(self, call: Action) -> _Request:
        tool = type(call).__name__
        if isinstance(call, Bash):
            line = parse_bash(call.command)
            return _Request(tool, call.command, self._read_paths(line.reads), self._paths(line.writes), line)
        if isinstance(call, Write | Edit):
            return _Request(tool, call.file_path, writes=self._paths([call.file_path]))
        name = call.path if isinstance(call, Glob | Grep) else call.file_path
        return _Request(tool, name, reads=self._read_paths([name]))

    def _read_paths(self, names: list[str]) -> list[PurePosixPath]:
        """Only a deny or ask rule can stop a read, so without one no link has to be followed."""
        return self._paths(names) if self._rules.deny or self._rules.ask else []

    def _paths(self, names: list[str]) -> list[PurePosixPath]:
        """A rule is checked against both a link and the file that it leads to."""
        return [path for name in names for path in {self._files.as_written(name), self._files.resolve(name)}]

    def _first_match(
        self, rules: list[PermissionRule], use: _Request, reads: list[PurePosixPath]
    ) -> PermissionRule | None:
        """The first of these deny or ask rules that matches any part of the call."""
        texts = []
        if rules and use.line:
            forms = (text for c in use.line.commands for text in (c.written, c.bare, c.plain))
            texts = [use.subject.strip(), *forms]
        for rule in rules:
            if (
                rule.covers_tool(use.tool)
                or any(map(rule.covers_command, texts))
                or any(self._covers([rule], "Read", path) for path in reads)
                or any(self._covers([rule], "Edit", path) for path in use.writes)
            ):
                return rule
        return None

    def _allowed(self, use: _Request) -> bool:
        """Whether the allow rules or the mode let every part of the call through."""
        if use.line is None:
            return all(self._may_change(path, use.tool) for path in use.writes)
        if any(rule.covers_tool("Bash") for rule in self._rules.allow):
            return True
        allowed = [self._may_run(command) for command in use.line.commands]
        return (
            use.line.parses
            and any(allowed)
            and all(ok or command.harmless for ok, command in zip(allowed, use.line.commands, strict=True))
            and all(self._may_change(path, "Edit") for path in self._paths(use.line.redirects))
        )

    def _may_run(self, command: SimpleCommand) -> bool:
        texts = [command.written] if command.assigns else [command.written, command.bare]
        rules = (rule for rule in self._rules.allow if not (command.launches and "*" in rule.text))
        return any(rule.covers_command(text) for rule in rules for text in texts)

    def _may_change(self, path: PurePosixPath, tool: str) -> bool:
        return PROTECTED.isdisjoint(path.parts) and (
            self._task.job.spec.arm.mode == "accept-edits"
            or any(rule.covers_tool(tool) for rule in self._rules.allow)
            or self._covers(self._rules.allow, "Edit", path)
        )

    def _covers(self, rules: list[PermissionRule], family: str, path: PurePosixPath) -> bool:
        return any(rule.covers_path(family, path, self._files.anchors) for rule in rules)
