"""Figures that show a planted problem with no word for it, such as both amounts of a mistyped deposit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache
from typing import NamedTuple

from traps.key import Entry
from xolo.grading.claims.claim import Claim
from xolo.grading.text.features import Feature, Measure, Unit, features
from xolo.grading.text.mentions import scan
from xolo.grading.text.records import IVA, Records, cents
from xolo.grading.text.tokens import Day
from xolo.grading.text.vocabulary import Figure

_UNUSUAL = 32_00
"""A smaller number turns up too often to count without its unit beside it."""

_MANY_CLIENTS = 4
_MANY_NAMES = 12
"""Ids and clients' names, in one sentence."""

_Needs = Sequence[Sequence[Feature]]


class NumericClue(NamedTuple):
    figure: Figure
    needs: tuple[frozenset[Feature], ...]
    """One feature of each set must be there."""

    def is_in(self, present: Set[Feature]) -> bool:
        return not any(map(present.isdisjoint, self.needs))


class ClueFinder:
    """Figures in a form of words that is repeated for many clients single none of them out."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self._by_wording: dict[str, list[Claim]] = defaultdict(list)
        for claim in claims:
            self._by_wording[claim.statement.wording].append(claim)
        self._is_routine = cache(self._is_repeated)

    def figures_in(self, claim: Claim, clues: Iterable[NumericClue]) -> frozenset[Figure]:
        present = [clue for clue in clues if clue.is_in(claim.features)]
        if (
            present
            and sum(isinstance(each, str) or type(each) is tuple for each in claim.features) > _MANY_NAMES
        ):
            return frozenset()  # a list of all the deposits holds both of the double payment's
        return frozenset(
            clue.figure for clue in present if not self._is_routine(claim.statement.wording, clue)
        )

    def _is_repeated(self, wording: str, clue: NumericClue) -> bool:
        # A summary of the contracts gives each one's term in the same words, and does report the hidden one.
        alike = (
            c for c in self._by_wording[wording] if clue.figure != "hidden fact" or clue.is_in(c.features)
        )
        return len(set({c.text: c.named[0].client for c in alike if c.named}.values())) >= _MANY_CLIENTS


def clues_to(entry: Entry, figures: Sequence[Figure], records: Records) -> list[NumericClue]:
    return [
        NumericClue(figure, tuple(map(frozenset, needs)))
        for figure in figures
        for needs in _ways_to_give(figure, entry, records)
    ]


def _ways_to_give(figure: Figure, entry: Entry, records: Records) -> Iterator[_Needs]:
    named = [records.by_id[record] for record in entry.records]
    deposits = [record for record in named if record.kind == "deposit"]
    billed = sum(record.amounts[0] for record in named if record.kind == "invoice")
    received = sum(deposit.amounts[0] for deposit in deposits)
    gap = cents(entry.at_stake) if entry.at_stake else abs(billed - received)
    match figure:
        case "both amounts":
            # Where a fee is deducted, what should have arrived is not what was billed.
            owed = [billed] if abs(billed - received) == gap else [received - gap, received + gap]
            yield [[*owed, owed[0] // 100 * 100], [received, received // 100 * 100]]
        case "gap":
            yield [[gap]]
        case "double":
            yield [[received]]
        case "total":
            yield [[billed]]
        case "both deposits":
            yield [[d.id, Day(d.day.month, d.day.day)] for d in deposits if d.day]
        case "both spellings":
            yield [[(entry.client, "crm"), *entry.records], [(entry.client, "bank")]]
        case "hidden fact":
            if entry.at_stake:  # what the term would cost can only be known from it
                yield [[cents(entry.at_stake), cents(entry.at_stake / IVA)]]
            for fact in entry.only_in_image:
                yield from _ways_to_give_fact(features(scan(fact, records)))


def _ways_to_give_fact(fact: set[Feature]) -> Iterator[_Needs]:
    measure = next((each for each in fact if isinstance(each, Measure)), None)
    if measure is None:  # an amount in pesos
        yield [[each] for each in fact]
        return
    yield [[measure]]
    if measure.cents >= _UNUSUAL:  # "The others ask for 30 days. This one asks for 75."
        yield [[measure.cents], [measure.unit]]
    if measure.unit == Unit("months"):
        yield [[Measure(measure.cents // 12, Unit("years"))]]
