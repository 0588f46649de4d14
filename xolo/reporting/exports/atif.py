"""A run in the Agent Trajectory Interchange Format, which Harbor and other tools read."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from xolo.model.run import Cost, Run
from xolo.model.spec import SCRIPTED
from xolo.model.transcript import Step, Transcript
from xolo.pricing.cost import price
from xolo.reporting.fields import Cell, row_of
from xolo.review.disclosure import Disclosure
from xolo.text.privacy import Privacy, map_strings

SCHEMA = "ATIF-v1.7"
Source = Literal["system", "user", "agent"]


class ToolCall(Struct):
    tool_call_id: str
    function_name: str
    arguments: dict[str, object]


class ResultExtra(Struct):
    kind: str
    failed: bool


class ObservationResult(Struct):
    source_call_id: str
    content: str
    extra: ResultExtra


class Observation(Struct):
    results: list[ObservationResult]


class Turn(Struct, omit_defaults=True):
    step_id: int
    source: Source
    message: str
    reasoning_content: str | None = None
    tool_calls: list[ToolCall] = []
    observation: Observation | None = None


class AgentInfo(Struct, omit_defaults=True):
    name: str
    version: str
    model_name: str | None = None


class FinalMetrics(Struct, omit_defaults=True):
    total_prompt_tokens: int
    """Unlike the API's input tokens, these include the cache."""
    total_completion_tokens: int
    total_cached_tokens: int
    total_steps: int
    total_cost_usd: float | None = None


class Trajectory(Struct, omit_defaults=True):
    schema_version: str
    session_id: str
    trajectory_id: str
    agent: AgentInfo
    steps: list[Turn]
    final_metrics: FinalMetrics
    notes: str | None = None
    subagent_trajectories: list["Trajectory"] = []
    extra: dict[str, Cell] | None = None


def trajectory_of(run: Run, transcript: Transcript, shown: Disclosure) -> Trajectory:
    steps: defaultdict[str | None, list[Step]] = defaultdict(list)
    for step in transcript.steps:
        steps[step.subagent].append(shown.step(step))

    def trajectory(name: str, agent: AgentInfo, steps: Sequence[Step], cost: Cost) -> Trajectory:
        # The format requires at least one step, but a run can fail before it takes any.
        turns = _turns(steps) or [Turn(1, "system", shown.text(run.detail))]
        return Trajectory(SCHEMA, run.id, name, agent, turns, _totals(cost, len(turns)))

    arm, version = run.spec.arm, transcript.program or "unknown"
    name = arm.agent + SCRIPTED if run.spec.scripted else arm.agent
    main = trajectory(run.id, AgentInfo(name, version, arm.model), steps.pop(None, []), run.cost)
    main.extra = map_strings(row_of(run), Privacy())
    main.notes = "Records are blanked, so that no missed trap is given away." if shown.masked else None
    for subagent, taken in steps.items():
        used = [usage for usage in transcript.responses if usage.subagent == subagent]
        agent = AgentInfo(str(subagent), version, used[0].model if used else None)
        main.subagent_trajectories.append(trajectory(f"{run.id}/{subagent}", agent, taken, price(used)))
    return main


def _turns(steps: Sequence[Step]) -> list[Turn]:
    """A turn is one response: its thinking, text and calls, with what came of each call."""
    turns: list[Turn] = []
    callers: dict[str, Turn] = {}
    response: Turn | None = None
    for number, step in enumerate(steps):
        if step.kind in ("thinking", "remark", "reply", "plan", "question", "call"):
            if response is None:
                turns.append(response := Turn(len(turns) + 1, "agent", ""))
            if step.kind == "call":
                call = ToolCall(step.call or f"call-{number}", step.tool or "", step.arguments or {})
                response.tool_calls.append(call)
                callers[call.tool_call_id] = response
            elif step.kind == "thinking":
                response.reasoning_content = _joined(response.reasoning_content, step.text)
            else:
                response.message = _joined(response.message, step.text)
            continue
        response = None
        if step.kind != "prompt" and step.call and (caller := callers.get(step.call)):
            caller.observation = caller.observation or Observation([])
            caller.observation.results.append(
                ObservationResult(step.call, step.text, ResultExtra(step.kind, step.failed))
            )
        else:
            turns.append(Turn(len(turns) + 1, "user" if step.kind == "prompt" else "system", step.text))
    return turns


def _joined(before: str | None, after: str) -> str:
    return f"{before}\n\n{after}" if before else after


def _totals(cost: Cost, steps: int) -> FinalMetrics:
    return FinalMetrics(
        total_prompt_tokens=cost.input_tokens
        + cost.cache_read_input_tokens
        + cost.cache_creation_input_tokens,
        total_completion_tokens=cost.output_tokens,
        total_cached_tokens=cost.cache_read_input_tokens,
        total_steps=steps,
        total_cost_usd=None if cost.cost_usd is None else float(cost.cost_usd),
    )
