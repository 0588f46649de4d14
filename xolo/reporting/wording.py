"""The sentences that the terminal and the pages share. They live in wording.toml."""

from functools import cache

from generator.resources import resource


@cache
def _wording() -> dict[str, dict[str, str]]:
    return resource("xolo.reporting", "wording.toml", dict[str, dict[str, str]])


def phrase(table: str, name: str, **values: object) -> str:
    return _wording()[table][name].format(**values)
