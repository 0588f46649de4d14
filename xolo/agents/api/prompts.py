"""The wording in prompts.toml."""

import functools

from msgspec import Struct

from generator.resources import resource


class _Prompts(Struct):
    prompts: dict[str, str]
    tools: dict[str, dict[str, str]]


@functools.cache
def _wording() -> _Prompts:
    return resource("xolo.agents.api", "prompts.toml", _Prompts)


def prompt(which: str, /, **fields: object) -> str:
    return _wording().prompts[which].format(**fields).strip()


def descriptions(tool: str) -> dict[str, str]:
    """The tool's own text under the key `description`, and each argument's under its name."""
    return _wording().tools[tool]
