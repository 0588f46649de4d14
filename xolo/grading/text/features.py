"""The amounts, ids, dates, measures and spellings in a sentence, in a form that is quick to compare."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from xolo.grading.text.mentions import Id, Mention, Sentence
from xolo.grading.text.records import Name
from xolo.grading.text.tokens import Day, Number, When
from xolo.grading.text.vocabulary import vocabulary

_UNIT_REACH = 3


class Unit(NamedTuple):
    name: str


class Measure(NamedTuple):
    cents: int
    """The number, times 100 like any other."""
    unit: Unit


Feature = int | str | Day | Unit | Measure | tuple[str | None, str]
"""An amount in centavos, an id, a date, a unit, a number with its unit, or a client with a spelling."""


def features(sentence: Sentence, column: Sequence[str] = ()) -> set[Feature]:
    """A column's heading may give a number its unit, as "Days to pay" does."""
    units, numbers, words = _units(), vocabulary().numbers, sentence.words
    found: set[Feature] = {units[word] for word in (*words, *column) if word in units}
    values = {n: numbers[word] * 100 for n, word in enumerate(words) if word in numbers}
    for position, mention in sentence.mentions.items():
        found.update(_of_mention(mention))
        if isinstance(mention, Number):
            values[position] = mention.cents
    for position, value in values.items():
        near = (*words[position + 1 : position + 1 + _UNIT_REACH], *column)
        found.update(Measure(value, units[word]) for word in near if word in units)
    return found


def _of_mention(mention: Mention) -> Sequence[Feature]:
    match mention:
        case Number():
            return [mention.cents]
        case Id():
            return [mention.record.id]
        case When():
            return mention.readings
        case Name():
            return [(client, mention.spelling) for client in mention.clients]


@cache
def _units() -> dict[str, Unit]:
    classes = vocabulary().classes
    return {word: Unit(unit) for unit in ("days", "months", "years", "percent") for word in classes[unit]}
