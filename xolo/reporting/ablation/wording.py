"""The sentences of an ablation's screens and chart. They live in wording.toml."""

import textwrap
from functools import cache

from generator.resources import resource
from xolo.text.escaping import printable


@cache
def _wording() -> dict[str, dict[str, str]]:
    return resource("xolo.reporting.ablation", "wording.toml", dict[str, dict[str, str]])


def said(table: str, name: str, **values: object) -> str:
    return _wording()[table][name].format(**values)


def first_words(title: str, width: int) -> str:
    lines = textwrap.wrap(printable(title), width - 1)
    return lines[0] + "…" * (len(lines) > 1)
