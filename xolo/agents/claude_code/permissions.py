"""Passes Claude Code's permission requests, questions and plans to the owner."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from claude_agent_sdk import (
    PermissionResult,
    PermissionResultAllow,
    PermissionResultDeny,
    ToolPermissionContext,
)

from xolo.agents.api.prompts import prompt
from xolo.model.agent import Task
from xolo.model.recorder import Stop
from xolo.model.transcript import Step
from xolo.sessions.calls import PLAN_TOOL, QUESTION_TOOL

_EDITS = ("Write", "Edit", "NotebookEdit")
_SUBJECTS = ("command", "file_path", "notebook_path", "path", "skill")
_NOT_YET = "The workspace becomes writable with your next response. Send this call again then."


class PermissionHandler:
    def __init__(self, task: Task, subagents: Mapping[str, str]) -> None:
        self._owner, self._recorder, self._subagents = task.owner, task.recorder, subagents
        self.read_only = task.job.spec.arm.mode == "plan"
        self.approved = False
        self.stop: Stop | None = None
        """Why the run cannot go on."""

    async def decide(
        self, tool: str, arguments: dict[str, Any], context: ToolPermissionContext
    ) -> PermissionResult:
        """Blocks the event loop until the owner answers, so that two subagents never ask at once."""
        try:
            if tool == QUESTION_TOOL:
                return self._answer(arguments)
            if tool == PLAN_TOOL:
                return self._submit_plan(arguments.get("plan"))
            if self.read_only and tool in _EDITS:
                return PermissionResultDeny(message=_NOT_YET if self.approved else prompt("planning"))
            return self._permit(tool, arguments, context)
        except Stop as stop:  # the SDK would pass it to the model as a tool's error
            self.stop = stop
            return PermissionResultDeny(message=stop.detail, interrupt=True)

    def review(self, plan: str) -> str | None:
        """The owner's correction, or None once the plan is approved."""
        correction = self._owner.review(plan)
        self.approved = not correction
        return correction

    def _submit_plan(self, plan: str | None) -> PermissionResult:
        if not plan:  # it never wrote its plan file, so the plan is what it has just said
            last = [step for step in self._recorder.transcript.steps if step.kind in ("remark", "prompt")][-1]
            plan = last.text if last.kind == "remark" else ""
        self._recorder.add(Step("plan", plan))
        if not (correction := self.review(plan)):
            return PermissionResultAllow()
        self._recorder.add(Step("prompt", correction))
        return PermissionResultDeny(message=prompt("corrected", correction=correction))

    def _answer(self, arguments: dict[str, Any]) -> PermissionResult:
        questions = [asked["question"] for asked in arguments["questions"]]
        answers = {question: self._owner.answer(question) for question in questions}
        self._recorder.add(Step("prompt", "\n".join(answers.values()), tool=QUESTION_TOOL))
        return PermissionResultAllow(updated_input={**arguments, "answers": answers})

    def _permit(
        self, tool: str, arguments: dict[str, Any], context: ToolPermissionContext
    ) -> PermissionResult:
        named = (str(arguments[name]) for name in _SUBJECTS if name in arguments)
        subject = next(named, None) or json.dumps(arguments, ensure_ascii=False)
        permission = self._owner.permit(tool, subject)
        if not permission.granted:
            return PermissionResultDeny(message=prompt("denied_by_owner", reason=permission.reason))
        subagent = self._subagents.get(context.agent_id or "")
        self._recorder.add(
            Step("permission", subject, tool=tool, call=context.tool_use_id, subagent=subagent)
        )
        # Keep the new rules for this session only, or Claude Code would save them in the workspace.
        standing = [replace(update, destination="session") for update in context.suggestions]
        return PermissionResultAllow(updated_permissions=standing if permission.always else None)
