"""Printing: results on standard output, everything else on standard error."""

from typing import TYPE_CHECKING, Any

import click

from xolo.text.escaping import printable
from xolo.text.exact_json import as_json

if TYPE_CHECKING:
    from xolo.reporting.terminal.layout import Screen

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
reveal_option = click.option("--reveal", is_flag=True, help="Show the records of the traps that were missed.")


def say(text: str) -> None:
    click.echo(printable(text))


def show(screen: "Screen") -> None:
    from xolo.reporting.terminal.layout import render

    click.echo(render(screen), color=True)  # Rich has already decided whether to use colour


def note(text: str) -> None:
    click.echo(printable(text), err=True)


def say_json(result: Any) -> None:
    click.echo(as_json(result), nl=False)
