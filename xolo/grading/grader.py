"""Grades a piece of work against a key, with no model and no network."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from generator.errors import InputError
from traps.key import Key
from xolo.grading.claims.claim import Claim
from xolo.grading.claims.copies import without_copies
from xolo.grading.claims.reader import ClaimReader
from xolo.grading.formats import blocks_of, is_script
from xolo.grading.formats.outline import outline
from xolo.grading.revenue import revenue_in
from xolo.grading.rules.clues import ClueFinder
from xolo.grading.rules.retractions import Numbering
from xolo.grading.rules.subjects import Subjects
from xolo.grading.rules.tally import Tally
from xolo.grading.rules.trap_claim import TrapClaim
from xolo.grading.rules.verdicts import verdict_of
from xolo.grading.text.records import KEYS_KEPT, Records, records_of
from xolo.grading.text.vocabulary import vocabulary
from xolo.grading.work import Piece
from xolo.model.grade import GRADER_VERSION, FalseAlarm, Grade, Unread


class Assessment(NamedTuple):
    grade: Grade
    tallies: list[Tally]
    """What the grade rests on, trap by trap."""


def grade(work: Sequence[Piece], key: Key) -> Grade:
    """A file that cannot be read is listed in the grade, and the rest are graded."""
    return assess(work, key).grade


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """A workbook makes many small objects that all live to the end. Collecting costs a third more."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_no_garbage_collection()
def assess(work: Sequence[Piece], key: Key) -> Assessment:
    if unknown := [trap for trap in key.traps if trap not in vocabulary().definitions]:
        raise InputError(f"The key has a trap that this Xolo does not know: {unknown[0]}.")
    records = records_of(key)
    claims, unread = _read(work, records)
    tallies = _tally(claims, records)
    accusations = {subject: c for tally in tallies[::-1] for subject, (c, _) in tally.false_alarms.items()}
    result = Grade(
        version=GRADER_VERSION,
        verdicts=tuple(verdict_of(tally) for tally in tallies if tally.subjects.targets),
        false_alarms=tuple(map(_false_alarm, accusations.values())),
        unread=tuple(unread),
        revenue=revenue_in(claims, records),
    )
    return Assessment(result, tallies)


def _read(work: Sequence[Piece], records: Records) -> tuple[list[Claim], list[Unread]]:
    claims: list[Claim] = []
    unread = []
    for piece in work:
        try:
            blocks = [] if is_script(piece) else blocks_of(piece)
        except InputError as error:
            unread.append(Unread(piece.source, str(error)))
        else:
            passages = list(outline(piece.source, without_copies(blocks, records.key)))
            claims += ClaimReader(records, passages).claims()
    return claims, unread


def _tally(claims: list[Claim], records: Records) -> list[Tally]:
    """A trap that was not planted has a tally too, since any claim of it is a false alarm."""
    clues, numbering = ClueFinder(claims), Numbering()
    tallies = [Tally(subjects, clues) for subjects in _subjects(records)]
    for claim in claims:
        withdrawn = numbering.withdrawn_by(claim)
        traps = {signal.trap for signal in (*claim.signals, *claim.context.signals)}
        clients = {reference.client for reference in claim.references}
        for tally in tallies:
            if withdrawn:
                tally.take_back(withdrawn)
            elif (
                tally.subjects.trap in traps
                or clients & tally.subjects.planted_clients
                or claim.has("fine", "retracts")
                or not clients
            ):
                tally.add(claim)
    return tallies


@lru_cache(maxsize=KEYS_KEPT)
def _subjects(records: Records) -> list[Subjects]:
    return [Subjects(trap, records) for trap in vocabulary().definitions]


def _false_alarm(c: TrapClaim) -> FalseAlarm:
    """A payment is shown by the id that the work used, which may be its deposit's."""
    record = min(c.reference.records) if c.reference.exact and c.subjects.is_of_payments else c.subject
    label = c.subjects.records.label(record)
    return FalseAlarm(record, c.subjects.trap, c.accusing_quote, label if label != record else None)
