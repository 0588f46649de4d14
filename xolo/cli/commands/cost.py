"""`xolo cost`: what the stored runs, or a Claude Code transcript, cost."""

from pathlib import Path

import click

from xolo.cli.options import store_option
from xolo.cli.output import json_option, note, say_json, show
from xolo.cli.selection import selected
from xolo.store.runs import Store


@click.command("cost")
@click.argument("path", required=False, type=click.Path(path_type=Path))
@store_option
@json_option
def command(path: Path | None, store: Store, as_json: bool) -> None:
    """Show what the stored runs cost, or price a Claude Code transcript.

    PATH is a result, a stream or a session file, or a folder of them.
    """
    from xolo.files.places import expanded
    from xolo.reporting.terminal.costs import costs_of_runs, costs_of_spending, costs_screen
    from xolo.sessions.cost.spending import spending_at

    if path and (path := expanded(path)).is_dir() and any(path.glob("*/evidence.json")):
        store, path = Store(path), None
    breakdown = costs_of_spending(spending_at(path)) if path else costs_of_runs(selected(store), store)
    if as_json:
        say_json(breakdown.fields())
    else:
        show(costs_screen(breakdown))
    for remark in breakdown.notes:
        note(remark)
