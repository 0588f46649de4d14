"""Blanks the records in a text, where showing them would give a trap away."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from msgspec.structs import replace

from generator.text import fold
from traps.key import Key, records_in
from xolo.grading import grader
from xolo.grading.text.mentions import Id, scan
from xolo.grading.text.records import Name, Records, records_of
from xolo.grading.text.tokens import Number, When
from xolo.grading.text.vocabulary import vocabulary
from xolo.grading.work import Piece
from xolo.model.grade import Grade, Quote

_LONG_CODE = 12
BLANK = "▒▒▒"
_WORD = re.compile(r"[^\W_]+(?:(?:[-./']|,(?=\d{3}\b|\d\d?\b))[^\W_]+)*")


def grade_and_mask(work: Sequence[Piece], key: Key) -> Grade:
    """Grade the work, and add the masked quotes that `Grade.shown` needs to hide missed traps."""
    return _mask_spoilers(grader.grade(work, key), key)


def _mask_spoilers(grade: Grade, key: Key) -> Grade:
    """Adds a masked copy to each quote of a partial verdict, and to any that names a missed trap's record."""
    records, found = records_of(key), grade.traps("found")
    shown = records_in(key, found)
    hidden = records.planted - shown
    hidden |= {
        records.by_id[i].client or i for i in hidden if records.by_id[i].kind not in ("invoice", "deposit")
    }

    def masked(quote: Quote, keep: Collection[str], always: bool = False) -> Quote:
        words = _WORD.findall(f"{quote.source} {quote.text}")
        if not always and all(hidden.isdisjoint(_named(word, records) or ()) for word in words):
            return quote
        source = mask(quote.source, key, keep)
        return replace(
            quote,
            veiled=mask(quote.text, key, keep),
            veiled_source=source if source != quote.source else None,
        )

    if not hidden:
        return grade
    verdicts = (
        replace(v, quotes=tuple(masked(quote, shown, v.outcome == "partial") for quote in v.quotes))
        for v in grade.verdicts
    )
    alarms = (
        replace(alarm, quote=masked(alarm.quote, {*shown, alarm.record})) for alarm in grade.false_alarms
    )
    return replace(grade, verdicts=tuple(verdicts), false_alarms=tuple(alarms))


def mask(text: str, key: Key, keep: Collection[str] = ()) -> str:
    """Blanks every id, client, date and amount alike, so that the blanks do not point at the traps."""
    records = records_of(key)
    kept = {*keep, *(records.by_id[record].client for record in keep if record in records.by_id)}

    def shown(match: re.Match[str]) -> str:
        named = _named(match[0], records)
        return match[0] if named is None or (named and named <= kept) else BLANK

    return _WORD.sub(shown, text)


@lru_cache(maxsize=100_000)
def _named(word: str, records: Records) -> frozenset[str] | None:
    """The records that a word names. Empty for a date or an amount, and None for an ordinary word."""
    named: set[str] = set()
    is_trade = word[0].isupper() and fold(word) in vocabulary().classes["trade"] and len(word) > 3
    # An RFC, a CLABE or a tracking key leads to its record with one search.
    identifying = is_trade or (len(word) >= _LONG_CODE and any(map(str.isdigit, word)))
    for mention in scan(word, records).mentions.values():
        if isinstance(mention, Id):
            named.add(mention.record.id)
        elif isinstance(mention, Name):
            named |= mention.clients
        elif isinstance(mention, When) or (isinstance(mention, Number) and mention.cents >= 10_00):
            identifying = True
    return frozenset(named) if named or identifying else None
