"""`xolo regrade`: grade stored runs again."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from xolo.cli.options import store_option
from xolo.cli.output import json_option, note, say, say_json
from xolo.cli.selection import runs_argument
from xolo.store.runs import Store
from xolo.text.numbers import count, dollars

if TYPE_CHECKING:
    from xolo.store.regrade import GradeChange


@click.command("regrade")
@runs_argument
@click.option("--dry-run", is_flag=True, help="Show what would change, and store nothing.")
@store_option
@json_option
def command(names: tuple[str, ...], dry_run: bool, store: Store, as_json: bool) -> None:
    """Grade stored runs again, with no API call.

    Takes every run unless some are named, and shows what changed. A cost that was unknown, or came from
    your prices.toml, is priced again too. A damaged run is named and the rest go on; the exit status is
    then 1.
    """
    from xolo.store.regrade import regrade

    result = regrade(store, names, save=not dry_run)
    if as_json:
        say_json(result)
    elif result.regraded or result.failed:
        for change in result.changes:
            say("\n  ".join(_lines(change)))
        changed = f"{len(result.changes):,} {'would change' if dry_run else 'changed'}"
        say(f"Graded {count(result.regraded, 'run')} again with grader {result.grader}: {changed}.")
    else:
        say(f"There are no runs in {store.folder}.")
    for reason in result.failed.values():
        note(f"Left as it was: {reason}")
    if result.failed:
        raise click.exceptions.Exit(1)


def _lines(change: "GradeChange") -> Iterator[str]:
    before, after = ("none" if score is None else score for score in change.score)
    yield f"{change.id}: score {before}" + ("" if before == after else f" -> {after}")
    yield from (f"{trap}: {old or 'not graded'} -> {new}" for trap, (old, new) in change.traps.items())
    if change.false_alarms_added:
        yield f"now false alarms: {', '.join(change.false_alarms_added)}"
    if change.false_alarms_dropped:
        yield f"no longer false alarms: {', '.join(change.false_alarms_dropped)}"
    if change.priced_usd is not None:
        yield f"cost: {dollars(change.earlier_usd)} -> {dollars(change.priced_usd)}"
