"""`xolo report`: a page about the stored runs, a student's homework, or a class's table."""

from pathlib import Path

import click

from generator.errors import InputError, XoloError
from xolo.cli.options import store_option
from xolo.cli.output import json_option, note, reveal_option, say_json, show
from xolo.cli.selection import announce, at_least_one, name_option, out_option, own_work, runs_argument
from xolo.store.runs import Store


@click.command("report")
@runs_argument
@click.option("--homework", is_flag=True, help="Write a page, and a Markdown copy, to hand in.")
@name_option
@click.option(
    "--class",
    "bundles",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Grade and price a folder of students' bundles again, into one table.",
)
@out_option
@click.option("--open", "launch", is_flag=True, help="Open the page in your browser.")
@store_option
@reveal_option
@json_option
def command(
    names: tuple[str, ...],
    homework: bool,
    student: str,
    bundles: Path | None,
    out: Path | None,
    launch: bool,
    store: Store,
    reveal: bool,
    as_json: bool,
) -> None:
    """Write one page about the runs named, or all of them, into reports/."""
    from xolo.reporting.destination import destination, save

    if bundles and (homework or names):
        raise InputError("--class reads a folder of bundles. Leave out --homework and the ids of runs.")
    page = destination(out, "class.html" if bundles else "homework.html" if homework else "report.html")
    if bundles:
        _class(bundles, page, as_json)
    elif homework:
        _homework(store, names, student, page, reveal, as_json)
    else:
        runs = at_least_one(store, names)
        from xolo.reporting.html.page import page_of

        announce([save(page, page_of(runs, store, reveal=reveal))], as_json)
    if launch:
        click.launch(str(page))


def _homework(
    store: Store, names: tuple[str, ...], student: str, page: Path, reveal: bool, as_json: bool
) -> None:
    from xolo.reporting.classroom.homework import homework_of
    from xolo.reporting.destination import save, save_derived
    from xolo.reporting.html.templating import render

    homework = homework_of(own_work(store, names), store, student, reveal=reveal)
    html, markdown = (render(name, homework=homework) for name in ("homework.html", "homework.md"))
    announce([save(page, html), save_derived(page.with_suffix(".md"), markdown, "homework.md")], as_json)


def _class(bundles: Path, page: Path, as_json: bool) -> None:
    from xolo.reporting.classroom.class_table import class_screen, grade_class
    from xolo.reporting.destination import save, save_derived
    from xolo.reporting.exports.tables import csv_of
    from xolo.reporting.html.templating import render

    classroom = grade_class(bundles, progress=note)
    if not classroom.entries:
        raise XoloError(f"No bundle could be graded.\n{classroom.left_out()}")
    rows = [entry.row() for entry in classroom.entries]
    paths = [
        save(page, render("class.html", classroom=classroom)),
        save_derived(page.with_suffix(".csv"), csv_of(rows), "class.csv"),
    ]
    if as_json:
        say_json({"rows": rows, "damaged": classroom.damaged, "files": [str(path) for path in paths]})
    else:
        show([*class_screen(classroom), ""])
        announce(paths, as_json)
