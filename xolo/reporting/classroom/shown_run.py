"""A run as a class may see it. Classmates can share books, so every record is blanked, found or not."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from generator.errors import XoloError
from traps.recipe import Recipe
from xolo.model.grade import Quote
from xolo.model.run import Evidence, Run
from xolo.model.transcript import Transcript
from xolo.reporting.classroom.bundle import BundledRun
from xolo.reporting.classroom.regrading import key_of, regraded
from xolo.review.masking import mask

QUOTES_A_TRAP = 2
ALARMS_QUOTED = 5
LONGEST_TEXT = 20_000
"""Of a prompt or a file of the harness, in characters."""


class ShownRun(Struct, frozen=True, kw_only=True):
    run: Run
    """For its figures. Its own quotes and label are not blanked: show those below."""
    label: str
    instructions: Evidence
    """Its prompts and harness alone."""
    quotes: dict[str, list[Quote]]
    """By trap."""
    alarms: list[Quote]


def shown_run(bundled: BundledRun, earlier_books: Sequence[Recipe], *, reveal: bool) -> ShownRun:
    """Grade a run and blank its records. Instructions may also name what was found in `earlier_books`."""
    run, evidence = regraded(bundled), bundled.evidence
    books = [] if reveal else list(dict.fromkeys([run.spec.books, *earlier_books]))
    in_work, in_instructions = _blanking(books[:1]), _blanking(books)

    def quoted(quotes: Sequence[Quote]) -> list[Quote]:
        # In a report that follows the books row by row, a quote's place would be the record's own line.
        return [
            Quote(in_work(each.source), each.place if reveal else "", in_work(each.text)) for each in quotes
        ]

    steps = [step for step in evidence.transcript.steps if step.kind == "prompt"]
    prompts = [replace(step, text=in_instructions(step.text)) for step in steps]
    harness = evidence.harness and {in_work(n): in_instructions(text) for n, text in evidence.harness.items()}
    verdicts, alarms = (run.grade.verdicts, run.grade.false_alarms) if run.grade else ((), ())
    return ShownRun(
        run=run,
        label=in_instructions(run.spec.arm.name or ""),
        instructions=Evidence(transcript=Transcript(steps=prompts), files={}, harness=harness),
        quotes={verdict.trap: quoted(verdict.quotes[:QUOTES_A_TRAP]) for verdict in verdicts},
        alarms=quoted([alarm.quote for alarm in alarms[:ALARMS_QUOTED]]),
    )


def _blanking(books: Sequence[Recipe]) -> Callable[[str], str]:
    keys = []
    for each in books:
        with suppress(XoloError):  # an earlier run may have been left out for its books
            keys.append(key_of(each))

    def blanked(text: str) -> str:
        if len(text) > LONGEST_TEXT:  # cut at a space, since half an id would not be blanked
            text = text[:LONGEST_TEXT].rpartition(" ")[0] + " …"
        for key in keys:
            text = mask(text, key)
        return text

    return blanked
