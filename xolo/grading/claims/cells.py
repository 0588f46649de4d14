"""Reads one cell of a table, under its column's heading."""

import re
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from xolo.grading.claims.references import Detail
from xolo.grading.claims.statements import Statement, statements
from xolo.grading.text.features import features
from xolo.grading.text.mentions import PLACEHOLDERS, Id, Mention, Sentence, scan
from xolo.grading.text.negation import BREAKS, is_none
from xolo.grading.text.records import Name, Records
from xolo.grading.text.signals import STANCES, Reading, Signal, Stance, readings
from xolo.grading.text.tokens import Number, number, sentences
from xolo.grading.text.vocabulary import vocabulary

_WHOLE_NUMBER = re.compile(r"-?\d{1,18}")
_PLAIN_AMOUNT = re.compile(r"-?[\d,]{1,18}\.\d\d?")
_LIST_SEPARATOR = re.compile(r"[,;+ ]+")
_NAMING = ("invoice", "deposit", "contract", "amendment", "numbering", "record")


class Column(NamedTuple):
    words: list[str]
    readings: list[Reading]
    """What it says of a cell that is filled in."""
    lacks: list[str]
    """The traps that it tells of when a cell is nil, as "Received" tells of an unpaid invoice."""
    holds_figures: bool
    """Its heading does not suggest ids, so a bare 4880 in it is not invoice 4880."""
    holds_results: bool
    """As a checklist's "Conclusion" does."""


class CellReader:
    def __init__(self, records: Records) -> None:
        self._records = records
        # A long table repeats its statuses, clients and dates, so each is read once.
        self._column = lru_cache(maxsize=1000)(self._read_column)
        self.read = lru_cache(maxsize=50_000)(self._read_cell)

    def _read_column(self, heading: str) -> Column:
        classes, words = vocabulary().classes, scan(heading, self._records).words
        return Column(
            words,
            [reading for _, reading in readings(tuple(words))],
            [cue.trap for cue in vocabulary().phrases.find(words) if cue.role == "lacks"],
            holds_figures=bool(words) and all(classes[name].isdisjoint(words) for name in _NAMING),
            holds_results=not words or not classes["result"].isdisjoint(words),
        )

    def _read_cell(self, heading: str, text: str) -> list[Statement]:
        column = self._column(heading)
        if mentions := self._only_mentions(text, column):
            value = Sentence([PLACEHOLDERS[type(each)] for each in mentions], dict(enumerate(mentions)))
            found = [Statement(text, list(map(Detail, mentions)))]
        else:
            parts = [(part, scan(part, self._records, heading)) for part in sentences(text)]
            value, found = parts[0][1], [each for part in parts for each in statements(*part)]
        first = found[0]
        first.features = first.features | features(value, column.words)
        for reading in (*_meaning(column, value), *(_result(column, value, first) if first.wording else ())):
            first.add(reading)
        for statement in found if "seeming" in column.readings else ():
            statement.marks.add("seeming")
        return found

    def _only_mentions(self, text: str, column: Column) -> list[Mention]:
        """Most cells of a workbook hold an amount or some ids, and need no reading as a sentence."""
        if _PLAIN_AMOUNT.fullmatch(text) or (column.holds_figures and _WHOLE_NUMBER.fullmatch(text)):
            return [number(text.lstrip("-"))]
        records = [self._records.by_text.get(part) for part in _LIST_SEPARATOR.split(text)]
        return [Id(record) for record in records if record] if all(records) else []


def _result(column: Column, value: Sentence, first: Statement) -> list[Reading]:
    """A checklist's clean result: "None" or "OK" under "Conclusion", or "Not found" under any heading."""
    classes = vocabulary().classes
    words = [word for word in value.words if word not in ("/", "a", "se")]  # "N/A", "No se encontró"
    verdict = list(takewhile(lambda word: word not in BREAKS, words))
    if classes["passed"].intersection(verdict[:1]) and len(verdict) == 1:
        return ["passed"]
    if (column.holds_results and "fine" in first.marks) or ("method" in first.marks and len(words) <= 3):
        return ["passed"]
    if column.lacks:  # "None found" under "Deposit" says that the invoice is unpaid
        first.marks.discard("fine")
        return []
    not_seen = len(words) == 2 and words[0] in {*classes["none"], "not"} and words[1] in classes["seen"]
    return ["none_found"] if not_seen or (column.holds_results and is_none(words)) else []


def _meaning(column: Column, value: Sentence) -> list[Reading]:
    """What a value means under its heading: "0" under "Received", "yes" under "Duplicate"."""
    classes, mentions = vocabulary().classes, list(value.mentions.values())
    signals = [reading for reading in column.readings if isinstance(reading, Signal)]
    first = value.words[0] if value.words else "none"
    is_figure = [type(mention) for mention in mentions] == [Number] and len(value.words) <= 3
    is_nil = first in classes["none"] and (len(value.words) <= 2 or value.words[1] in BREAKS)
    if is_nil or (is_figure and mentions[0][0] == 0):
        # A zero under "Overdue" takes nothing back, and one under "Paid" is no accusation.
        softer = {
            Stance.DENIED: Stance.HYPOTHETICAL,
            Stance.STATED: Stance.SHOWN if is_figure else Stance.STATED,
        }
        opposite = (signal.negated for signal in signals if not signal.is_faint)
        lacking = (Signal(trap, Stance.SHOWN) for trap in column.lacks)
        return [*lacking, *(signal.at(softer.get(signal.stance, signal.stance)) for signal in opposite)]
    if first in classes["yes"] or any(isinstance(mention, Id | Name) for mention in mentions):
        return column.readings
    if is_figure or len(mentions) == len(value.words):  # an amount or a date
        return [signal.at(Stance.SHOWN) for signal in signals if signal.alleges]
    hinted = [signal.at(Stance.HINTED) for signal in signals if signal.stance >= Stance.STATED]
    return _spanning(tuple(column.words), tuple(value.words)) or list(hinted)


@lru_cache(maxsize=10_000)
def _spanning(heading: tuple[str, ...], cell: tuple[str, ...]) -> list[Reading]:
    """A phrase may start in the heading and end in the cell: "Which prevails" / "the original"."""
    cues = (cue for cue in vocabulary().phrases.find(heading + cell) if cue.role in STANCES)
    return [Signal(cue.trap, STANCES[cue.role]) for cue in cues if cue.at[0] < len(heading) <= cue.at[-1]]
