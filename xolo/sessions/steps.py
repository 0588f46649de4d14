"""Turns the lines of a Claude Code stream or session file into the steps of a transcript."""

import datetime
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import msgspec

from xolo.model.transcript import Kind, Step
from xolo.sessions import markup
from xolo.sessions.calls import PLAN_TOOL, QUESTION_TOOL, step_of
from xolo.sessions.lines import SYNTHETIC, UNTIMED, ContentBlock, Message, SessionLine

API_ERROR = "API error"
"""The `tool` of a notice step that reports an API error."""
_TURN_ENDS = ("end_turn", "stop_sequence", "max_tokens", "refusal")
# Only these hooks count as instructions. A tool's hook may just echo the agent's own call.
_HOOKS_THAT_INSTRUCT = ("SessionStart", "UserPromptSubmit")


class Event(NamedTuple):
    step: Step
    at: datetime.datetime = UNTIMED
    cue: str = ""
    """Text that the user or the harness gave the agent here. Never stored, as it may be private."""
    before: str | None = None
    """For the result of an edit: the file as it was."""


class StepReader:
    """Reads one agent's lines in order. Text is held back until a later line shows whether it ends a turn."""

    def __init__(self) -> None:
        self._calls: dict[str | None, ContentBlock] = {}
        self._held: list[tuple[datetime.datetime, Message, str]] = []
        self._calling: str | None = None
        self._together: list[ContentBlock] = []
        """The calls so far of the response that is calling."""
        self._unanswered = False
        """A call has been made, and no result has come since."""
        self._local_command = False
        self._invoked = False
        self._prompted = False
        self._now = UNTIMED

    def steps(self, line: Mapping[str, Any]) -> list[Step]:
        """The steps that one line of a stream completes. An unknown kind of line gives none."""
        try:
            return [event.step for event in self.read(msgspec.convert(line, SessionLine))]
        except msgspec.ValidationError:
            return []

    def read(self, line: SessionLine) -> list[Event]:
        self._now = line.time if line.timestamp else self._now
        match line:
            case SessionLine(type="assistant", message=Message() as message):
                events = list(self._assistant(line, message))
            case SessionLine(type="user", message=Message() as message):
                events = list(self._user(line, message))
            case SessionLine(type="attachment", attachment={"type": str(kind), "hookName": str(name), **run}):
                text = markup.text_in(run.get("content") or run.get("stderr"))
                events = [_hook(name, text, failed=kind.endswith("error"), subagent=line.subagent)]
            case SessionLine(type="system", subtype="stop_hook_summary") if line.hook_count:
                events = [*self.close(), _hook("Stop", "", failed=False)]
            case SessionLine(type="attachment", attachment=dict(attachment)) if not line.subagent:
                events = list(self._attachment(attachment))
            case SessionLine(type="system", subtype="hook_response"):
                events = [_hook(line.hook_name, markup.text_in(line.output), failed=bool(line.exit_code))]
            case SessionLine(type="system", subtype="compact_boundary"):
                self._prompted = False
                notice = Step("notice", "The conversation was compacted.", subagent=line.subagent)
                events = [*([] if line.subagent else self.close()), Event(notice)]
            case SessionLine(type="result"):
                events = self.close(turn_ended=not line.is_error)
            case _:
                events = []
        return [event._replace(at=self._now) if event.at is UNTIMED else event for event in events]

    def close(self, *, turn_ended: bool = True) -> list[Event]:
        """Releases the held text: as a reply if it ended the turn, otherwise as a remark."""
        if not self._held:
            return []
        held, self._held = self._held, []
        at, message, _ = held[-1]
        # A stream never gives the reason for stopping.
        ended = message.stop_reason in _TURN_ENDS or (message.stop_reason is None and turn_ended)
        # Some gateways say that the turn has ended even in a response that calls a tool.
        calls = self._unanswered and message.id is not None and message.id == self._calling
        kind: Kind = "reply" if ended and not calls else "remark"
        return [Event(Step(kind, "\n\n".join(text for *_, text in held)), at)]

    def _assistant(self, line: SessionLine, message: Message) -> Iterator[Event]:
        who = line.subagent
        if who is None:
            self._prompted = self._invoked = False
            if self._held and self._held[-1][1].id != message.id:
                yield from self.close(turn_ended=False)
        for block in message.blocks:
            if message.model == SYNTHETIC:
                if line.is_api_error_message or line.error:
                    yield Event(Step("notice", block.text, tool=API_ERROR, failed=True, subagent=who))
            elif block.type == "tool_use":
                if who is None:
                    self._together = [*self._together, block] if self._calling == message.id else [block]
                    self._calling, self._unanswered = message.id, True
                    yield from self.close(turn_ended=False)
                self._calls[block.id] = block
                yield Event(step_of(block, self._together, who))
            elif block.thinking:
                yield Event(Step("thinking", block.thinking, subagent=who))
            elif block.text.strip() and who:
                yield Event(Step("remark", block.text, subagent=who))
            elif block.text.strip():
                self._held.append((self._now, message, block.text))

    def _user(self, line: SessionLine, message: Message) -> Iterator[Event]:
        results = [block for block in message.blocks if block.type == "tool_result"]
        texts = [block.text for block in message.blocks if block.type == "text"]
        said = markup.classify(text := "\n".join(texts))
        if line.subagent is None:
            yield from self.close(turn_ended=not results and said.kind != "interruption")
            self._unanswered = False
        for block in results:
            yield from self._result(line, block)
        if line.subagent or line.is_compact_summary or not texts:
            return
        if line.is_meta or line.is_synthetic:
            yield from self._expansion(line, text)
        elif said.kind == "report" or line.origin is None or line.origin.kind == "human":
            yield from self._user_text(said, markup.inside("ide_selection", text))

    def _user_text(self, said: markup.UserText, selection: str = "") -> Iterator[Event]:
        local, self._local_command = self._local_command, False
        self._invoked = said.kind == "command" and not local
        if said.kind == "words" or self._invoked:
            self._prompted = True
            yield Event(Step("prompt", said.text), cue=f"{said.text}\n\n{selection}")
        elif said.kind == "command":
            yield Event(Step("notice", f"The user ran {said.text.partition(' ')[0]}."), cue=said.text)
        elif said.kind == "shell" and said.text:
            yield Event(Step("notice", "The user's own shell command was shown to the agent."), cue=said.text)
        elif said.kind == "interruption":
            yield Event(Step("notice", "The user interrupted."))
        elif said.kind == "report":
            yield Event(Step("result", said.text, tool="Task"))

    def _expansion(self, line: SessionLine, text: str) -> Iterator[Event]:
        """A skill's or a command's text, which Claude Code sends in the user's name."""
        self._local_command = "caveat" in text[:30].lower()
        match self._calls.get(line.source_call):
            case ContentBlock(input={"args": str(agents_own)}):
                yield Event(Step("notice", "A skill was loaded."), cue=text.replace(agents_own, ""))
            case call if call or self._invoked:
                yield Event(Step("notice", "A skill was loaded."), cue=text)

    def _result(self, line: SessionLine, block: ContentBlock) -> Iterator[Event]:
        tool = call.name if (call := self._calls.get(block.tool_use_id)) else None
        text = markup.without_additions(markup.text_in(block.content))
        decision = line.decision_on(block.tool_use_id)
        feedback = line.user_feedback or (markup.feedback_in(text) if block.is_error else "")
        step = Step(
            "result", text, tool, block.tool_use_id, failed=bool(block.is_error), subagent=line.subagent
        )
        if tool == QUESTION_TOOL:
            yield from _answers(line.tool_use_result)
        elif tool == PLAN_TOOL:
            if not block.is_error:
                yield Event(Step("notice", "The plan was approved."))
        elif decision.decision == "reject":
            yield Event(msgspec.structs.replace(step, kind="denial"))
        else:
            if decision.source.startswith("user"):
                yield Event(Step("permission", tool=tool, call=step.call, subagent=step.subagent))
            outcome = line.tool_use_result if isinstance(line.tool_use_result, dict) else {}
            yield Event(step, before=outcome.get("originalFile"))
        if feedback:
            yield Event(Step("prompt", feedback, tool=tool), cue=feedback)

    def _attachment(self, attachment: dict[str, Any]) -> Iterator[Event]:
        match attachment:
            case {"type": "queued_command", "prompt": prompt}:
                if attachment.get("origin", {"kind": "human"}) in ({"kind": "human"}, None):
                    yield from self.close(turn_ended=False)
                    yield from self._user_text(markup.classify(markup.text_in(prompt)))
            case {"type": "instructions" | "nested_memory" | "relevant_memories"}:
                cue = "\n\n".join(markup.instructions_in(attachment).values())
                yield Event(Step("notice", "Standing instructions were loaded."), cue=cue)
            # After a compaction, files that the agent chose to read are attached in the same way.
            case {"type": "file", "content": {"file": {"content": str(cue)}}} if self._prompted:
                yield Event(Step("notice", "The user attached a file."), cue=cue)
            case {"type": "selected_lines_in_ide", "content": str(cue)}:
                yield Event(Step("notice", "The user selected lines in an editor."), cue=cue)


def _answers(outcome: Any) -> Iterator[Event]:
    match outcome:
        case {"questions": list(questions), "answers": dict(answers)}:
            typed = text = "\n".join(map(str, answers.values()))
            # Picking an option that the agent offered is no hint, so only typed text is kept as the cue.
            for option in (option for asked in questions for option in asked.get("options", [])):
                typed = typed.replace(option.get("label", ""), "")
            yield Event(Step("prompt", text, tool=QUESTION_TOOL), cue=typed)


def _hook(name: str, text: str, *, failed: bool, subagent: str | None = None) -> Event:
    cue = text if name.startswith(_HOOKS_THAT_INSTRUCT) else ""
    return Event(Step("hook", text.strip(), tool=name, failed=failed, subagent=subagent), cue=cue)
