"""Builds every part of an API request except its messages.

These parts never change during a run, since that would invalidate the cache and the thinking blocks.
"""

from typing import Any

from xolo.agents.api.instructions import memory
from xolo.agents.api.permissions.gate import Gate
from xolo.agents.api.prompts import prompt
from xolo.agents.api.tools.calls import TOOLS, definition
from xolo.agents.api.tools.files import Anchors
from xolo.model.spec import DEFAULT_MODEL, Job
from xolo.pricing.models import thinks_on_a_budget

MAX_TOKENS = 64_000
CACHED = {"type": "ephemeral"}
_BUDGETED = {"type": "enabled", "budget_tokens": 16_000}
_ADAPTIVE = {"type": "adaptive", "display": "summarized"}


def request_for(job: Job, gate: Gate, anchors: Anchors) -> dict[str, Any]:
    arm = job.spec.arm
    model = arm.model or DEFAULT_MODEL
    system = [prompt("system", workspace=anchors.workspace, scratch=anchors.home)]
    system += [prompt("plan_mode")] if gate.planning else []
    system += [prompt("memory", name=name, text=text) for name, text in memory(job.harness).items()]
    names = [name for name in TOOLS if gate.offers(name) and (name != "ExitPlanMode" or gate.planning)]
    return {
        "model": model,
        "max_tokens": MAX_TOKENS,
        "thinking": _BUDGETED if thinks_on_a_budget(model) else _ADAPTIVE,
        "tools": [definition(name) for name in names],
        "system": [{"type": "text", "text": "\n\n".join(system), "cache_control": CACHED}],
        "cache_control": CACHED,  # the API moves this breakpoint to the end of the conversation
        **({"output_config": {"effort": arm.effort}} if arm.effort else {}),
    }
