"""`xolo board`: the scoreboard of the stored runs."""

import click

from xolo.cli.options import store_option
from xolo.cli.output import json_option, note, say_json, show
from xolo.cli.selection import selected
from xolo.store.runs import Store


@click.command("board")
@click.option("--full", is_flag=True, help="Add each trap's rate, pesos surfaced, time and cost per trap.")
@click.option("--list", "one_by_one", is_flag=True, help="List the runs one by one, with their ids.")
@store_option
@json_option
def command(full: bool, one_by_one: bool, store: Store, as_json: bool) -> None:
    """Show the scoreboard: a row for each way of doing the job."""
    from xolo.reporting.board import board_of
    from xolo.reporting.fields import row_of
    from xolo.reporting.terminal.tables import board_screen, runs_screen

    runs = selected(store)
    if as_json and one_by_one:
        say_json({"runs": [row_of(run) for run in runs], "damaged": store.damaged})
    elif as_json:
        say_json({"tables": board_of(runs), "damaged": store.damaged})
    else:
        show(runs_screen(runs) if one_by_one and runs else board_screen(board_of(runs), full=full))
        if not runs:
            note(f"The store is {store.folder}.")
        elif not (one_by_one or full):
            note("\nMore: `xolo board --full` or `--list`, `xolo show`, `xolo report --open`.")
