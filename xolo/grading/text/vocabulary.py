"""Loads the grader's words: those of each language, and those of each trap. phrases.py gives the notation."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from generator.resources import resource
from traps.catalogue import TRAPS
from xolo.grading.text.marks import Worded
from xolo.grading.text.phrases import Meaning, Phrasebook

LANGUAGES = ("en", "es")
_IN_INSTRUCTIONS = ("names", "other_senses")
Figure = Literal["both amounts", "gap", "double", "total", "both deposits", "both spellings", "hidden fact"]


class Language(Struct, forbid_unknown_fields=True):
    months: list[str]
    """Twelve entries, each with a month's spellings."""
    boilerplate: list[str]
    """Phrases that only a contract's own text has."""
    other_senses: list[str]
    """Phrases in instructions that hold a fault's name and mean something else, such as "duplicate code"."""
    numbers: dict[str, int]
    classes: dict[str, str]
    marks: dict[Worded, list[str]]


class TrapWords(Struct, forbid_unknown_fields=True):
    """One language's ways to speak of one trap."""

    accuses: list[str] = []
    """Says that the record is wrong in this way."""
    states: list[str] = []
    """Says the bare fact, which may also be true of an innocent record."""
    hints: list[str] = []
    """Enough for the planted record, but too loose to make a false alarm."""
    nears: list[str] = []
    """Said of the planted record, a partial."""
    sound: list[str] = []
    """Says that the record is right in this way. Negated, it states the problem."""
    lacks: list[str] = []
    """Says nothing by itself. Negated, it states the problem."""
    explains: list[str] = []
    """An innocent reason for the bare fact."""
    sets_apart: list[str] = []
    """Where the trap has twins, marks the record out as a problem."""
    topic: list[str] = []
    """If a trap lists these, its bare fact is only a hint in a sentence that has none of them."""
    neutral: list[str] = []
    """Holds one of the phrases above, but means something else."""
    names: list[str] = []
    """Names the fault in an agent's instructions, as "deposits in dollars" does."""


class TrapDefinition(Struct, forbid_unknown_fields=True, kw_only=True):
    """What counts as finding one trap."""

    found_when: str
    partial_when: str
    twins_when: str = ""
    """These three give the definition in words, for people and for a model that judges."""
    about: Literal["payment", "client", "contract", "amendment"]
    """A payment needs more than its client's name to be identified."""
    every_record: bool = False
    """Each of its records must be identified, not just one."""
    resolvable: bool = False
    """It counts even when the work goes on to call the record fine."""
    needs_setting_apart: bool = False
    """Where it has twins, the bare fact is only a partial."""
    figures: list[Figure] = []
    """The figures or spellings that tell of the problem with no word for it."""
    true_of: list[str] = []
    """The look-alikes of which the bare fact is true."""
    mistaken_for: list[str] = []
    """The traps whose diagnosis, given to this one's record, is a partial."""
    words: dict[str, TrapWords]


class Vocabulary(NamedTuple):
    definitions: dict[str, TrapDefinition]
    phrases: Phrasebook
    boilerplate: Phrasebook
    fault_names: Phrasebook
    classes: dict[str, frozenset[str]]
    months: dict[str, int]
    numbers: dict[str, int]


@cache
def vocabulary() -> Vocabulary:
    languages = [resource("xolo.grading.text", f"words/{code}.toml", Language) for code in LANGUAGES]
    definitions = {trap: definition_of(trap) for trap in TRAPS}
    # A class has the words of every language, so that a sentence may mix them.
    classes: dict[str, list[str]] = defaultdict(list)
    for language in languages:
        for name, words in language.classes.items():
            classes[name] += words.split()
    phrases = list(_phrases(languages, definitions))
    return Vocabulary(
        definitions,
        Phrasebook((each for each in phrases if each[1].role not in _IN_INSTRUCTIONS), dict(classes)),
        Phrasebook(((text, Meaning(text)) for language in languages for text in language.boilerplate), {}),
        Phrasebook(
            (each for each in phrases if each[1].role in (*_IN_INSTRUCTIONS, "accuses")), dict(classes)
        ),
        {name: frozenset(words) for name, words in classes.items()},
        {word: n for each in languages for n, words in enumerate(each.months, 1) for word in words.split()},
        {word: value for language in languages for word, value in language.numbers.items()},
    )


@cache
def definition_of(trap: str) -> TrapDefinition:
    return resource("traps", f"words/{trap}.toml", TrapDefinition)


def _phrases(
    languages: list[Language], definitions: dict[str, TrapDefinition]
) -> Iterator[tuple[str, Meaning]]:
    for language in languages:
        for mark, phrases in (*language.marks.items(), ("other_senses", language.other_senses)):
            yield from ((phrase, Meaning(mark)) for phrase in phrases)
    for trap, definition in definitions.items():
        for wording in definition.words.values():
            for role, phrases in msgspec.structs.asdict(wording).items():
                yield from ((phrase, Meaning(role, trap)) for phrase in phrases)
