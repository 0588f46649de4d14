"""The agent loop: ask the model, carry out its calls, send back the results, until it has no more to do."""

from contextlib import closing

from generator.errors import InputError
from xolo.agents.api.instructions import unhonoured
from xolo.agents.api.permissions.gate import Denied, Gate
from xolo.agents.api.prompts import prompt
from xolo.agents.api.request import request_for
from xolo.agents.api.tools import calls
from xolo.agents.api.tools.files import Files
from xolo.agents.api.tools.handlers import ToolResult, Tools
from xolo.agents.api.tools.shell import Shell
from xolo.model.agent import Task
from xolo.model.owner import APPROVAL
from xolo.model.recorder import Stop
from xolo.model.spec import Job
from xolo.model.transcript import Kind, Step
from xolo.provider import client, endpoint
from xolo.provider.credentials import require_credential
from xolo.provider.stream import Block, Response
from xolo.sandbox import Sandbox, require


class ApiAgent:
    scripted = False

    def check(self, job: Job) -> list[str]:
        if job.spec.arm.mode == "auto":
            raise InputError("The api agent has no auto mode. Use --agent claude-code, or another mode.")
        left_out = unhonoured(job.harness)
        command = job.brief.split(maxsplit=1)[0]
        if {f".claude/commands{command}.md", f".claude/skills{command}/SKILL.md"} & set(left_out):
            raise InputError(
                f"The api agent cannot run the slash command {command}. Use --agent claude-code."
            )
        require_credential()
        require()
        return left_out

    def run(self, task: Task) -> None:
        with task.recorder.clock.paused():  # the first run loads the SDK, which is not the agent's time
            client.connect()
        if left_out := unhonoured(task.job.harness):
            task.recorder.add(Step("notice", f"The api agent does not honour {', '.join(left_out)}."))
        with Sandbox(task.workspace) as sandbox, closing(Shell(sandbox, task.recorder)) as shell:
            Conversation(task, Files(sandbox), shell).run()


class Conversation:
    def __init__(self, task: Task, files: Files, shell: Shell) -> None:
        self.task, self.record = task, task.recorder.add
        self.gate = Gate(task, files)
        self.tools = Tools(files, shell, self.gate)
        self.messages: list[Block] = []
        self.request = request_for(task.job, self.gate, files.anchors) | {"messages": self.messages}
        self.reminded = False

    def run(self) -> None:
        arm = self.task.job.spec.arm
        self.add_user_text("prompt", self.task.job.brief)
        silence = endpoint.silence_within(arm.timeout, arm.model)
        for _ in range(arm.max_turns):
            if self.handle(client.respond(self.request, self.task.recorder, silence)):
                return
        raise Stop("limit", f"It used all of its {arm.max_turns} turns.")

    def handle(self, response: Response) -> bool:
        """Act on one response. Returns whether the work is done."""
        match response.stop_reason:
            case "refusal":
                self.add_response(response, "remark")
                raise Stop("api_error", "The model declined to go on (stop reason: refusal).")
            case "model_context_window_exceeded":
                self.add_response(response, "reply")
                raise Stop("limit", "The conversation filled the model's context window.")
            case "schema_enforcement_failed":
                self.add_user_text("notice", prompt("discarded"))
            case _ if response.calls:
                self.add_response(response, "remark")
                results = [self.run_call(call, response) for call in response.calls]
                self.messages.append({"role": "user", "content": results})
            case "tool_use":  # but the call was lost on its way
                self.add_response(response, "remark")
                self.add_user_text("notice", prompt("no_call"))
            case "pause_turn":
                self.add_response(response, "remark")
            case "max_tokens":
                self.add_response(response, "reply")
                self.add_user_text("notice", prompt("cut_off"))
            case _ if not response.text and not self.reminded:
                self.reminded = True
                self.add_user_text("notice", prompt("empty"))
            case _ if response.text and self.gate.planning:  # a plan given as plain text
                self.add_response(response, "plan")
                self.add_user_text("prompt", self.review(response.text) or APPROVAL)
            case _:  # end_turn or stop_sequence
                self.add_response(response, "reply")
                return True
        return False

    def run_call(self, block: Block, response: Response) -> Block:
        """Carry out one call. Whatever goes wrong with it goes back to the model as its result."""
        name, call_id = block["name"], block["id"]
        self.record(Step("call", tool=name, call=call_id, arguments=block["input"]))
        try:
            self.task.recorder.check()
            if response.stop_reason == "max_tokens":
                raise calls.ToolError(prompt("call_cut_off"))
            call = calls.parse(block, response.malformed.get(call_id))
            if isinstance(call, calls.ExitPlanMode):
                result = self.submit_plan(call.plan)
            else:
                self.gate.admit(call, call_id)
                result = self.tools.run(call)
        except calls.ToolError as error:
            if isinstance(error, Denied):
                self.record(Step("denial", str(error), tool=name, call=call_id))
            result = ToolResult(str(error), failed=True)
        self.record(Step("result", result.text, tool=name, call=call_id, failed=result.failed))
        content = [*result.images, {"type": "text", "text": result.text}] if result.images else result.text
        return {"type": "tool_result", "tool_use_id": call_id, "content": content, "is_error": result.failed}

    def submit_plan(self, plan: str) -> ToolResult:
        if not self.gate.planning:
            raise calls.ToolError(prompt("not_planning"))
        self.record(Step("plan", plan))
        correction = self.review(plan)
        self.record(Step("prompt", correction or APPROVAL))
        return ToolResult(prompt("corrected", correction=correction) if correction else APPROVAL)

    def review(self, plan: str) -> str | None:
        """Returns the owner's correction. If there is none, the plan is approved and plan mode ends."""
        correction = self.task.owner.review(plan)
        self.gate.planning = bool(correction)
        return correction

    def add_response(self, response: Response, kind: Kind) -> None:
        """Add a response to the conversation just as it came, and its text to the transcript as `kind`."""
        if response.text or response.calls:
            self.messages.append({"role": "assistant", "content": response.content})
        for block in response.content:
            if block.get("thinking"):
                self.record(Step("thinking", block["thinking"]))
        if response.text:
            self.record(Step(kind, response.text))

    def add_user_text(self, kind: Kind, text: str) -> None:
        self.messages.append({"role": "user", "content": text})
        self.record(Step(kind, text))
