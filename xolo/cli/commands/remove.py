"""`xolo remove`: delete stored runs."""

import click

from generator.errors import InputError
from xolo.cli.options import store_option
from xolo.cli.output import json_option, note, say, say_json
from xolo.store.runs import DamagedRunError, Store
from xolo.text.numbers import count


@click.command("remove")
@click.argument("names", nargs=-1, required=True, metavar="RUN...")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@store_option
@json_option
def command(names: tuple[str, ...], yes: bool, store: Store, as_json: bool) -> None:
    """Delete runs from the store, after asking.

    RUN is an id from `xolo board --list`, or its first characters. Workspaces are left as they are. A sweep
    that needs a removed run makes it, and pays for it, again.
    """
    ids = list(dict.fromkeys(map(store.id_of, names)))
    if not yes:
        note("\n".join(f"{run_id}  {_description(store, run_id)}" for run_id in ids))
        if not _confirmed(f"Remove {count(len(ids), 'run')} for good?"):
            note("Nothing was removed.")
            raise click.exceptions.Exit(1)
    for run_id in ids:
        store.remove(run_id)
    if as_json:
        say_json({"removed": ids})
    else:
        say(f"Removed {', '.join(ids)}.")


def _description(store: Store, run_id: str) -> str:
    from xolo.reporting import figures

    try:
        run = store.load(run_id)
    except DamagedRunError as error:
        return str(error)
    return f"{figures.moment(run.started)}  {run.spec.label}: {figures.score(run)}, {figures.cost(run)}"


def _confirmed(question: str) -> bool:
    try:
        return click.confirm(question, err=True)
    except click.Abort as error:
        raise InputError(
            "Nothing was removed, since there was no answer. --yes skips the question."
        ) from error
