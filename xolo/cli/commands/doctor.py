"""`xolo doctor`: check that this machine is ready."""

import textwrap

import click

from xolo.cli.options import store_option
from xolo.cli.output import json_option, say_json, show
from xolo.store.runs import Store

_STATES = {"ok": ("ok", "green"), "absent": ("not set up", "yellow"), "broken": ("BROKEN", "bold red")}


@click.command("doctor")
@store_option
@json_option
def command(store: Store, as_json: bool) -> None:
    """Check the sandbox, OCR, credentials, Claude Code and the store.

    It gives the fix for each, spends nothing, and exits with 1 if one is broken.
    """
    from xolo.doctor import examine
    from xolo.reporting.terminal.layout import styled

    checks = []
    for check in examine(store):
        checks.append(check)
        if not as_json:
            state, colour = _STATES[check.state]
            detail = textwrap.indent(check.detail, " " * 25).lstrip()
            show([styled(f"{state:<12}", colour, before=f"{check.name:<13}", after=detail)])
    healthy = all(check.state != "broken" for check in checks)
    if as_json:
        say_json({"ok": healthy, "checks": checks})
    if not healthy:
        raise click.exceptions.Exit(1)
