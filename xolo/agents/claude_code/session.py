"""One run's conversation with Claude Code, from the brief to the last reply."""

import asyncio
import uuid
from collections.abc import Iterable
from typing import Any

from claude_agent_sdk import (
    ClaudeAgentOptions,
    ClaudeSDKClient,
    HookContext,
    HookInput,
    HookJSONOutput,
    HookMatcher,
    ResultMessage,
)
from msgspec.structs import replace

from xolo.agents.claude_code.permissions import PermissionHandler
from xolo.agents.claude_code.program import Program
from xolo.agents.claude_code.transport import Process
from xolo.model.agent import Task
from xolo.model.owner import APPROVAL
from xolo.model.recorder import Stop
from xolo.model.spec import Mode
from xolo.model.transcript import Step
from xolo.provider.credentials import Credential
from xolo.provider.proxy.server import Proxy
from xolo.sessions.calls import PLAN_TOOL
from xolo.sessions.steps import StepReader

_POLL_SECONDS = 0.05
# Claude Code's output is not used for these steps, because it may show an earlier draft of the plan.
_RECORDED_BY_THE_HANDLER = ("plan", "prompt", "permission")
_CONTEXT_FULL = {"prompt_too_long", "blocking_limit", "rapid_refill_breaker", "model_context_window_exceeded"}


class ClaudeCodeSession:
    """Starts a process for each prompt, because a running sandbox's workspace cannot be made writable."""

    def __init__(self, task: Task, program: Program, proxy: Proxy, credential: Credential) -> None:
        self._task, self._program, self._proxy, self._credential = task, program, proxy, credential
        self._recorder = task.recorder
        self._permissions = PermissionHandler(task, proxy.relay.subagents)
        self._steps = StepReader()
        self._id = uuid.uuid4()
        self._begun = False
        self._stop: Stop | None = None

    async def run(self) -> None:
        prompt, mode = self._task.job.brief, self._task.job.spec.arm.mode
        while mode == "plan":
            plan = await self._take_turn(prompt, mode)
            # If no plan was approved during the turn, the turn's last text is the plan.
            correction = None if self._permissions.approved else self._permissions.review(plan)
            prompt, mode = (correction, "plan") if correction else (APPROVAL, "default")
        await self._take_turn(prompt, mode)

    async def _take_turn(self, prompt: str, mode: Mode) -> str:
        self._recorder.add(Step("prompt", prompt))
        self._permissions.read_only = mode == "plan"
        flag = f"--{'resume' if self._begun else 'session-id'}={self._id}"
        self._begun = True
        command = self._program.command(
            mode, [flag], socket=self._proxy.path, env=self._credential.placeholder
        )
        process = await Process.start(command, self._listen)
        watch = asyncio.create_task(self._watch(process))
        try:
            ending = await self._exchange(process, prompt)
        finally:
            watch.cancel()
            await process.close()
            self._record(event.step for event in self._steps.close(turn_ended=False))
        return self._final_text(ending, process)

    async def _exchange(self, process: Process, prompt: str) -> ResultMessage | Exception:
        options = ClaudeAgentOptions(
            can_use_tool=self._permissions.decide,
            hooks={
                "PostToolUse": [HookMatcher(PLAN_TOOL, [self._end_planning])],
                "SubagentStart": [HookMatcher(hooks=[self._name_subagent])],
            },
        )
        ending: ResultMessage | Exception = EOFError()
        try:
            async with ClaudeSDKClient(options, process) as client:
                await client.query(prompt)
                async for said in client.receive_response():
                    if isinstance(said, ResultMessage):
                        ending = said
        except Exception as error:  # the SDK raises plain ones
            return error
        return ending

    async def _watch(self, process: Process) -> None:
        while not self._stop:
            await asyncio.sleep(_POLL_SECONDS)
            try:
                self._recorder.check()
            except Stop as stop:
                self._stop = stop
            self._stop = self._permissions.stop or self._proxy.stop or self._stop
        process.interrupt()

    def _final_text(self, ending: ResultMessage | Exception, process: Process) -> str:
        """The turn's last text. Raises `Stop` on failure, even an API error labelled "success"."""
        stop = self._permissions.stop or self._proxy.stop or self._stop
        if stop is None or stop.status == "limit":
            self._proxy.relay.require_no_outage()
        if stop:
            raise stop
        if not isinstance(ending, ResultMessage):
            raise Stop("failed", f"Claude Code ended early ({str(ending) or process.stderr_tail}).")
        said = (" ".join(ending.errors or ()) or ending.result or "it gave no reason")[:300].rstrip(".")
        if ending.is_error and self._proxy.relay.stop_reason == "refusal":
            raise Stop("api_error", "The model declined to go on (stop reason: refusal).")
        if _CONTEXT_FULL & {ending.terminal_reason, self._proxy.relay.stop_reason}:
            raise Stop("limit", "The conversation filled the model's context window.")
        if ending.is_error and (failure := self._proxy.relay.failure):
            raise failure.stop()
        if ending.is_error:
            raise Stop(
                "api_error" if ending.subtype == "success" else "failed", f"Claude Code gave up ({said})."
            )
        if not self._recorder.transcript.responses:
            raise Stop("failed", f"The brief never reached the model ({said}).", fatal=True)
        return ending.result or ""

    def _listen(self, line: dict[str, Any]) -> None:
        match line:
            case {"type": "system", "subtype": "init", "claude_code_version": version}:
                self._recorder.transcript.program = f"Claude Code {version}"
            case {"type": "system", "decision_reason_code": "auto_mode_no_check_in_session"}:
                detail = "The API does not run auto mode's safety check for this account or gateway."
                self._stop = Stop("api_error", f"{detail} Use another --mode.", fatal=True)
        self._record(self._steps.steps(line))

    def _record(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if step.kind == "reply" and self._permissions.read_only:
                self._recorder.add(replace(step, kind="plan"))
            elif step.kind not in _RECORDED_BY_THE_HANDLER:
                self._recorder.add(step)

    async def _end_planning(self, event: HookInput, call: str | None, context: HookContext) -> HookJSONOutput:
        return {"continue_": False, "stopReason": "The workspace is being made writable."}

    async def _name_subagent(
        self, event: HookInput, call: str | None, context: HookContext
    ) -> HookJSONOutput:
        if event["hook_event_name"] == "SubagentStart":
            self._proxy.relay.subagents[event["agent_id"]] = event["agent_type"]
        return {}
