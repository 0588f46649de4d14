"""`xolo grade`: grade any report, and store nothing."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from xolo.cli import judging
from xolo.cli.output import json_option, note, reveal_option, say, say_json, show

if TYPE_CHECKING:
    from xolo.grading.work import Piece


@click.command("grade")
@click.argument(
    "files",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path),
)
@click.option(
    "--key",
    "key_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The answer key. By default, that of the workspace that the files, or you, are in.",
)
@click.option(
    "--explain", is_flag=True, help="Give the passage and the rule behind each verdict. Implies --reveal."
)
@judging.judge_option
@reveal_option
@json_option
def command(
    files: tuple[Path, ...],
    key_file: Path | None,
    explain: bool,
    judge: str | None,
    reveal: bool,
    as_json: bool,
) -> None:
    """Grade a report, without storing it.

    FILES are read in order, as one piece of work: Markdown, text, CSV, JSON, HTML, XLSX, DOCX or PDF.
    A - is the text on standard input.
    """
    from xolo.grading.explain import explanations
    from xolo.inputs.reports import assess_report, key_for_report
    from xolo.inputs.workspace import key_mismatch
    from xolo.reporting.fields import grade_fields
    from xolo.reporting.terminal.explanation import explanation_screen
    from xolo.reporting.terminal.opinion import review_text
    from xolo.reporting.terminal.scorecard import scorecard
    from xolo.review.masking import with_masks

    key, work = key_for_report(files, key_file), list(map(_piece, files))
    if mismatch := key_mismatch(key, files[0].parent):
        note(f"Warning: {mismatch}")
    assessment, reveal = assess_report(work, key), reveal or explain
    grade = with_masks(assessment.grade, key)
    why = explanations(assessment) if explain else None
    for piece in work:
        if not piece.content.strip():
            note(f"{piece.source} is empty.")
    if not as_json:
        show(scorecard(grade, reveal=reveal))
    if why and not as_json:
        show(["", *explanation_screen(why)])
    review = judging.of_work(work, key, grade, judge, reveal=reveal) if judge else None
    if as_json:
        extras = {"judge": review, "explanation": why}
        say_json(
            grade_fields(grade, reveal=reveal) | {name: v for name, v in extras.items() if v is not None}
        )
    elif review:
        say(f"\n{review_text(review)}")


def _piece(file: Path) -> "Piece":
    from xolo.grading.formats import MAX_BYTES
    from xolo.grading.work import Piece
    from xolo.inputs.reports import pieces_of

    if file == Path("-"):
        return Piece("standard input", sys.stdin.buffer.read(MAX_BYTES + 1))
    return pieces_of([file])[0]
