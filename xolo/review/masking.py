"""Blanks the records in a text, where showing them would give a trap away."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec.structs import replace

from generator.text import fold
from traps.key import Key, records_in
from xolo.grading import grader
from xolo.grading.revenue import true_totals
from xolo.grading.text.mentions import Id, scan
from xolo.grading.text.records import Name, Records, records_of
from xolo.grading.text.tokens import Number, When
from xolo.grading.text.vocabulary import vocabulary
from xolo.grading.work import Piece
from xolo.model.grade import Grade, Quote

Family = Literal["payments", "clients"]
"""What a trap is planted in: invoices and deposits, or clients and their contracts."""

BLANK = "▒▒▒"
_LONG_CODE = 12
_SMALLEST_AMOUNT = 10_00
_WORD = re.compile(r"[^\W_]+(?:(?:[-./']|,(?=\d{3}\b|\d\d?\b))[^\W_]+)*")
_BLANKS = re.compile(f"{BLANK}(?: {BLANK})+")


class _Clue(NamedTuple):
    """A word that could lead to a record."""

    records: frozenset[str]
    """Those that it names. Empty for a date, or an amount that no record has."""
    family: Family | None
    is_amount: bool = False


_TRADE = _Clue(frozenset(), "clients")


def grade_and_mask(work: Sequence[Piece], key: Key) -> Grade:
    return with_masks(grader.grade(work, key), key)


def with_masks(grade: Grade, key: Key) -> Grade:
    """Adds what `Grade.shown` needs: masked quotes, and the true totals to reveal."""
    grade = replace(grade, true_totals=tuple(true_totals(key).items()))
    missed = MissedTraps(key, grade.traps("found"))

    # One sentence may be quoted twice: for a trap that it finds, and for one that it only comes near.
    near_misses = {quote.text for v in grade.verdicts if v.outcome == "partial" for quote in v.quotes}

    def masked(quote: Quote, keep: Collection[str]) -> Quote:
        if quote.text not in near_misses and not missed.families_named(f"{quote.source} {quote.text}"):
            return quote
        source = mask(quote.source, key, keep)
        return replace(
            quote,
            veiled=mask(quote.text, key, keep),
            veiled_source=source if source != quote.source else None,
        )

    verdicts = (
        replace(v, quotes=tuple(masked(quote, missed.shown) for quote in v.quotes)) for v in grade.verdicts
    )
    alarms = (
        replace(alarm, quote=masked(alarm.quote, {*missed.shown, alarm.record}))
        for alarm in grade.false_alarms
    )
    return replace(grade, verdicts=tuple(verdicts), false_alarms=tuple(alarms))


def mask(text: str, key: Key, keep: Collection[str] = ()) -> str:
    """Blanks every id, client, date and amount but those of `keep`. For a passage about a trap."""
    records = records_of(key)
    return _blanked(text, _clues(text, records, _with_clients(keep, records)))


class MissedTraps:
    """Hides the records of the traps that a run did not find, and leaves the rest of a text readable.

    Sound records of the same family are blanked with them, or the blanks would point at the traps.
    """

    def __init__(self, key: Key, found: Collection[str], near_misses: Sequence[Quote] = ()) -> None:
        """`near_misses` are the quotes of partial verdicts, which say that their line is about a trap."""
        self._records = records = records_of(key)
        self.shown = _with_clients(records_in(key, found), records)
        planted = records.planted - records_in(key, found)
        self._hidden = planted | _with_clients(
            [each for each in planted if _family(each, records) == "clients"], records
        )
        self._quoted = [clues for q in near_misses if (clues := _clues(q.text, records, self.shown).keys())]
        self.families = {_family(each, records) for each in self._hidden}

    def families_named(self, text: str) -> set[Family]:
        """The families of the missed traps' records that this text names."""
        clues = _clues(text, self._records, self.shown).values() if self._hidden else ()
        return {_family(each, self._records) for clue in clues for each in clue.records & self._hidden}

    def mask(self, text: str, families: Collection[Family]) -> str:
        return "\n".join(self._mask_line(line, families) for line in text.split("\n"))

    def _mask_line(self, line: str, families: Collection[Family]) -> str:
        clues = _clues(line, self._records, self.shown)
        named = {clue.family for clue in clues.values() if clue.records and not clue.is_amount}
        named |= {clue.family for clue in clues.values() if clue.is_amount and len(clue.records) <= 2}
        is_quoted = any(2 * len(quoted & clues.keys()) > len(quoted) for quoted in self._quoted)
        # A payment's client, date and amount lead to it as surely as its id does.
        if is_quoted or "payments" in named.intersection(families):
            return _blanked(line, clues)
        if "clients" in named.intersection(families):
            return _blanked(line, [word for word, clue in clues.items() if clue.family == "clients"])
        return line


def _blanked(text: str, words: Collection[str]) -> str:
    return _BLANKS.sub(BLANK, _WORD.sub(lambda word: BLANK if word[0] in words else word[0], text))


def _with_clients(ids: Collection[str], records: Records) -> set[str]:
    return {*ids, *(records.by_id[each].client or each for each in ids if each in records.by_id)}


def _family(record: str, records: Records) -> Family:
    return "payments" if records.by_id[record].kind in ("invoice", "deposit") else "clients"


def _clues(text: str, records: Records, shown: Collection[str]) -> dict[str, _Clue]:
    """The words of a text that could lead to a record other than those that may be shown."""

    def is_shown(clue: _Clue) -> bool:
        kept = [each in shown for each in clue.records]
        return any(kept) and (all(kept) or clue.is_amount)  # a monthly fee is the amount of many records

    clues, before_shown_name = {}, False
    for word in reversed(_WORD.findall(text)):
        clue = _clue(word, records)
        # A trade goes with the name after it, as in "Aceros Samaniego".
        is_kept = clue is not None and (is_shown(clue) or (before_shown_name and clue is _TRADE))
        before_shown_name = clue is not None and is_kept and clue.family == "clients"
        if clue and not is_kept:
            clues[word] = clue
    return clues


@lru_cache(maxsize=100_000)
def _clue(word: str, records: Records) -> _Clue | None:
    mentions = scan(word, records).mentions.values()
    named = {each.record.id for each in mentions if isinstance(each, Id)}
    named |= {client for each in mentions if isinstance(each, Name) for client in each.clients}
    if named:
        return _Clue(frozenset(named), max(_family(each, records) for each in named))
    amounts = [each.cents for each in mentions if isinstance(each, Number) and each.cents >= _SMALLEST_AMOUNT]
    if owners := {record.id for amount in amounts for record in records.by_amount.get(amount, ())}:
        return _Clue(frozenset(owners), "payments", is_amount=True)
    if word[0].isupper() and len(word) > 3 and fold(word) in vocabulary().classes["trade"]:
        return _TRADE
    # An RFC, a CLABE or a tracking key leads to its record with one search.
    if len(word) >= _LONG_CODE and any(map(str.isdigit, word)):
        return _Clue(frozenset(), "clients")
    return _Clue(frozenset(), None) if amounts or any(isinstance(each, When) for each in mentions) else None
