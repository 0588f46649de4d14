"""`xolo show`: one run, and why it missed what it missed."""

import click

from generator.errors import InputError
from xolo.cli import judging
from xolo.cli.options import store_option
from xolo.cli.output import json_option, note, reveal_option, say, say_json, show
from xolo.cli.selection import bundle_among, note_lower_bounds
from xolo.store.runs import Store

FILES_LISTED = 50


@click.command("show")
@click.argument("names", nargs=-1, metavar="[BUNDLE] [RUN]")
@click.option("--transcript", is_flag=True, help="Add every step that the agent took.")
@judging.judge_option
@store_option
@reveal_option
@json_option
def command(
    names: tuple[str, ...], transcript: bool, judge: str | None, store: Store, reveal: bool, as_json: bool
) -> None:
    """Show one run: its scorecard, cost, denials and autopsy.

    RUN is an id from `xolo board --list`, or its first characters. Without one, the latest run is shown.
    BUNDLE is a file that a student handed in, to read in place of your store.
    """
    from xolo.reporting.details import WHOLE, SizeLimits, details_of
    from xolo.reporting.fields import run_fields
    from xolo.reporting.terminal.opinion import review_text
    from xolo.reporting.terminal.show import details_screen, transcript_text
    from xolo.reporting.wording import phrase
    from xolo.review.disclosure import spoiling_baselines, without_quotes

    if bundle := bundle_among(names, store):
        store, names = bundle, names[1:]
        note(phrase("class", "bundle", runs=", ".join(bundle.ids())))
    if len(names) > 1:
        raise InputError("This shows one run. For several, use `xolo report`.")
    run = store.find(names[0] if names else "latest")
    limit = WHOLE if transcript else 0
    sizes = SizeLimits(spoken=limit, other=limit, steps=limit, files=FILES_LISTED, work=0)
    spoiler = run.id in spoiling_baselines([run], store.besides([run]), reveal=reveal)
    details = details_of(run, store, sizes, reveal=reveal, spoiler=spoiler)
    if spoiler:
        run = without_quotes(run)
        note(phrase("run", "spoiler"))
    if not as_json:
        show(details_screen(run, details, None if bundle else store.folder_of(run), reveal=reveal))
        if transcript:
            say(f"\n{transcript_text(details)}")
    note_lower_bounds([run])
    review = judging.of_runs(store, [run], judge, reveal=reveal).get(run.id) if judge else None
    if as_json:
        explained = {
            "denials": details.denials,
            "autopsy": details.autopsy,
            "used": details.used,
            "judge": review,
        }
        steps = {"transcript": details.steps} if transcript else {}
        say_json(
            {**run_fields(run, reveal=reveal), **explained, "files": [f.name for f in details.files], **steps}
        )
    elif review:
        say(f"\n{review_text(review)}")
    if judge and not review:
        note("There is no second opinion." if run.grade else "A run with no score gets no second opinion.")
        raise click.exceptions.Exit(1)
