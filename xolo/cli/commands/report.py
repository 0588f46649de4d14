"""`xolo report`: a page about the stored runs, a student's homework, or a class's scoreboard."""

from pathlib import Path

import click

from generator.errors import InputError
from xolo.cli.options import store_option
from xolo.cli.output import json_option, reveal_option
from xolo.cli.selection import (
    announce,
    at_least_one,
    bundle_among,
    name_option,
    out_option,
    own_work,
    runs_argument,
)
from xolo.store.runs import Store


@click.command("report")
@runs_argument
@click.option("--homework", is_flag=True, help="Write a page, and a Markdown copy, to hand in.")
@name_option
@click.option(
    "--class",
    "bundles",
    type=click.Path(exists=True, path_type=Path),
    metavar="DIR",
    help="Grade a folder or zip of students' bundles, into a scoreboard and a gradebook.",
)
@click.option("--watch", is_flag=True, help="With --class, keep the scoreboard current as bundles arrive.")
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
    watch: bool,
    out: Path | None,
    launch: bool,
    store: Store,
    reveal: bool,
    as_json: bool,
) -> None:
    """Write one page about the runs named, or all of them, into reports/.

    For a student's runs, put the path of her bundle first.
    """
    from xolo.reporting.destination import destination, save

    if bundles and (homework or names):
        raise InputError("--class reads a folder of bundles. Leave out --homework and the ids of runs.")
    if watch and not bundles:
        raise InputError("--watch follows a folder of bundles. Name it with --class.")
    page = destination(out, "class.html" if bundles else "homework.html" if homework else "report.html")
    if bundles:
        from xolo.cli.classroom import report_class

        report_class(bundles, page, watch=watch, launch=launch, reveal=reveal, as_json=as_json)
        return
    if bundle := bundle_among(names, store):
        store, names, student = bundle, names[1:], student or bundle.bundle.student
    if homework:
        _homework(store, names, student, page, reveal, as_json)
    else:
        runs = at_least_one(store, names)
        from xolo.reporting.html.page import page_of

        html = page_of(runs, store, reveal=reveal, bundle=str(bundle.folder) if bundle else "")
        announce([save(page, html)], as_json)
    if launch:
        click.launch(str(page))


def _homework(
    store: Store, names: tuple[str, ...], student: str, page: Path, reveal: bool, as_json: bool
) -> None:
    from xolo.reporting.classroom.homework import homework_of
    from xolo.reporting.destination import save, save_derived
    from xolo.reporting.html.templating import render

    homework = homework_of(own_work(store, names), store, student, reveal=reveal)
    html = render("homework.html", homework=homework, from_bundle=not store.keeps_tool_calls)
    markdown = render("homework.md", homework=homework)
    announce([save(page, html), save_derived(page.with_suffix(".md"), markdown, "homework.md")], as_json)
