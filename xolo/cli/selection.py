"""Which stored runs a report or an export is about, and where it goes."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from generator.errors import InputError, XoloError
from xolo.cli.output import note, say, say_json
from xolo.model.run import Run
from xolo.store.runs import Store

if TYPE_CHECKING:
    from xolo.reporting.classroom.regrading import BundleStore

runs_argument = click.argument("names", nargs=-1, metavar="[RUN]...")
name_option = click.option(
    "--name", "student", default="", help="Your name, in quotes, for homework or a bundle."
)
out_option = click.option(
    "--out", type=click.Path(path_type=Path), help="The file or folder to write. Default: reports/ here."
)


def bundle_among(names: Sequence[str], store: Store) -> "BundleStore | None":
    """The bundle to read in place of the store, if the first name is a file's and not a run's."""
    if not names or not (Path(names[0]).is_file() or Path(names[0]).suffix):
        return None
    from xolo.reporting.classroom.regrading import BundleStore

    opened = BundleStore(Path(names[0]), store)
    for reason in opened.bundle.left_out:
        note(f"Left out: {reason}.")
    return opened


def selected(store: Store, names: Sequence[str] = ()) -> list[Run]:
    """The runs named, or else all that can be read; oldest first."""
    if names:
        named = {run.id: run for run in map(store.find, names)}
        runs = sorted(named.values(), key=lambda run: run.started.timestamp())
    else:
        runs = store.runs()
        for reason in store.damaged.values():
            note(f"{reason} It is left out.")
    note_lower_bounds(runs)
    return runs


def note_lower_bounds(runs: Sequence[Run]) -> None:
    if cut := [run.id for run in runs if run.cost.lower_bound]:
        which = f"run {cut[0]}" if len(cut) == 1 else f"{len(cut):,} runs, such as {cut[0]},"
        note(f"The cost of {which} is a lower bound: a response was cut off or lost before it was counted.")


def at_least_one(store: Store, names: Sequence[str]) -> list[Run]:
    if runs := selected(store, names):
        return runs
    raise InputError(f"There is no run in {store.folder}. Make one with `xolo run` or `xolo score`.")


def own_work(store: Store, names: Sequence[str]) -> list[Run]:
    """The runs to hand in. Scripted baselines are left out, unless they are named or are the only runs."""
    runs = at_least_one(store, names)
    own = [run for run in runs if not run.spec.scripted]
    if names or len(own) in (0, len(runs)):
        return runs
    note(f"Runs of scripted baselines ({len(runs) - len(own)}) are left out.")
    return own


def undamaged(store: Store, runs: Sequence[Run]) -> list[Run]:
    """The runs whose transcript and files can still be read. The others are named in a note."""
    whole = store.whole(runs)
    for run in runs:
        if run.id in store.damaged:
            note(f"{store.damaged[run.id]} It is left out.")
    if not whole:
        raise XoloError("There is no run left to export. The command that made them makes them again.")
    return whole


def announce(paths: Sequence[Path], as_json: bool) -> None:
    if as_json:
        say_json({"files": [str(path) for path in paths]})
    else:
        say("\n".join(f"Wrote {path}" for path in paths))
