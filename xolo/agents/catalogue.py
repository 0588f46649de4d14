"""Every agent. A new one is a module and a line here."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from generator.errors import InputError

if TYPE_CHECKING:
    from xolo.model.agent import Agent

# Named rather than imported, because their libraries take seconds to load.
AGENTS = {
    "api": "xolo.agents.api.loop:ApiAgent",
    "claude-code": "xolo.agents.claude_code.agent:ClaudeCode",
    "auditor": "xolo.agents.baselines.auditor:Auditor",
    "naive": "xolo.agents.baselines.naive:Naive",
    "nothing": "xolo.agents.baselines.nothing:Nothing",
    "shotgun": "xolo.agents.baselines.guessers:Shotgun",
    "vague": "xolo.agents.baselines.guessers:Vague",
}


def agent_named(name: str) -> "Agent":
    if name not in AGENTS:
        raise InputError(f"There is no agent named {name!r}. Choose from: {', '.join(AGENTS)}.")
    agent: Agent = resolve_name(AGENTS[name])()
    return agent
