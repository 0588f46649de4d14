"""`xolo export`: the stored runs, for a spreadsheet, a program or an instructor."""

from pathlib import Path

import click

from xolo.cli.options import store_option
from xolo.cli.output import json_option, note, reveal_option
from xolo.cli.selection import (
    announce,
    at_least_one,
    name_option,
    out_option,
    own_work,
    runs_argument,
    undamaged,
)
from xolo.model.run import Run
from xolo.store.runs import Store

DEFAULT_NAMES = {"csv": "runs.csv", "json": "runs.json", "bundle": "bundle.zip", "atif": "trajectories"}


@click.command("export")
@click.argument("kind", type=click.Choice(list(DEFAULT_NAMES), case_sensitive=False))
@runs_argument
@name_option
@out_option
@store_option
@reveal_option
@json_option
def command(
    kind: str,
    names: tuple[str, ...],
    student: str,
    out: Path | None,
    store: Store,
    reveal: bool,
    as_json: bool,
) -> None:
    """Export the runs named, or all of them, into reports/.

    \b
      csv     a row for each run
      json    the same, with each grade's evidence
      bundle  one file to hand in, which the instructor grades again
      atif    a trajectory for each run, in the format that Harbor reads
    """
    from xolo.reporting.destination import destination, save

    path = destination(out, DEFAULT_NAMES[kind])
    if kind == "bundle":
        from xolo.reporting.classroom.bundle import pack

        save(path, pack(undamaged(store, own_work(store, names)), store, student, note))
    elif kind == "atif":
        _trajectories(undamaged(store, at_least_one(store, names)), store, path, reveal)
    else:
        from xolo.reporting.exports.tables import csv_of, json_of
        from xolo.reporting.fields import row_of, true_total_cells

        runs = at_least_one(store, names)
        if kind == "csv":
            save(path, csv_of([row_of(run) | (true_total_cells(run) if reveal else {}) for run in runs]))
        else:
            save(path, json_of(runs, store, reveal=reveal))
    announce([path], as_json)


def _trajectories(runs: list[Run], store: Store, folder: Path, reveal: bool) -> None:
    from xolo.reporting.destination import save
    from xolo.reporting.exports.atif import trajectory_of
    from xolo.review.disclosure import Disclosure, spoiling_baselines
    from xolo.text.exact_json import as_json

    blanked, hidden = 0, spoiling_baselines(runs, store.besides(runs), reveal=reveal)
    for run in runs:
        transcript, key = store.evidence(run).transcript, store.key(run)
        shown = Disclosure(run, key, reveal=reveal, spoiler=run.id in hidden)
        save(folder / f"{run.id}.json", as_json(trajectory_of(run, transcript, shown)))
        blanked += shown.masked
    note(f"Runs exported: {len(runs):,}, each as a file named by its id.")
    if blanked:
        note(f"Records are blanked in {blanked} of them, to keep missed traps hidden. --reveal shows them.")
