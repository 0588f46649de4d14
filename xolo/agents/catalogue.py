"""Finds a job's agent. A new built-in one is a module and a line here."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from generator.errors import InputError
from xolo.model.spec import Command, Job, names_own_agent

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


def is_agent(name: str) -> bool:
    return name in AGENTS or names_own_agent(name)


def agent_for(job: Job) -> "Agent":
    if isinstance(job.own_agent, Command):
        from xolo.agents.own.command import CommandAgent

        return CommandAgent(job.own_agent)
    if job.own_agent:
        from xolo.agents.own.classes import class_named

        return class_named(job.own_agent)
    return agent_named(job.spec.arm.agent)


def agent_named(name: str) -> "Agent":
    if name not in AGENTS:
        raise InputError(
            f"There is no agent named {name!r}. Give a Python program such as agent.py, a module:Class, "
            f"or one of: {', '.join(AGENTS)}."
        )
    agent: Agent = resolve_name(AGENTS[name])()
    return agent
