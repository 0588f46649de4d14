"""`xolo diff`: what changed from one run to another, and what came of it."""

import click

from generator.errors import InputError
from xolo.cli.options import store_option
from xolo.cli.output import json_option, say_json, show
from xolo.store.runs import Store


@click.command("diff")
@click.argument("names", nargs=-1, metavar="[RUN RUN]")
@store_option
@json_option
def command(names: tuple[str, ...], store: Store, as_json: bool) -> None:
    """Show the lines of the brief and harness that changed between two runs, beside score and cost.

    RUN is an id from `xolo board --list`, or its first characters. Without any, the latest two are shown.
    """
    from xolo.reporting.terminal.difference import difference_of, difference_screen

    runs = [store.find(name) for name in names] or store.runs()[-2:]
    if len(runs) != 2:
        raise InputError(f"This takes two runs, and has {len(runs)}. `xolo board --list` gives their ids.")
    difference = difference_of(runs[0], runs[1], store)
    if as_json:
        say_json(difference.fields())
    else:
        show(difference_screen(difference))
