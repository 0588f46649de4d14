"""Cuts a sentence into statements: each the records that it names, and what it says of them."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from xolo.grading.claims.references import Detail
from xolo.grading.text.features import Feature, features
from xolo.grading.text.marks import Mark
from xolo.grading.text.mentions import Id, Sentence, scan
from xolo.grading.text.negation import BREAKS
from xolo.grading.text.records import Name, Records
from xolo.grading.text.signals import Reading, Signal, Stance, readings
from xolo.grading.text.tokens import When, sentences
from xolo.grading.text.vocabulary import vocabulary

FEW_WORDS = 4
ENTRY_WORDS = 8
"""An entry in a list has no more plain words than this."""


@dataclass(slots=True)
class Statement:
    text: str
    """The whole sentence."""
    details: list[Detail] = field(default_factory=list)
    signals: set[Signal] = field(default_factory=set)
    marks: set[Mark] = field(default_factory=set)
    features: set[Feature] = field(default_factory=set)
    """Of the whole sentence."""
    wording: str = ""
    """The sentence without its ids, names, amounts and dates, to tell when it is repeated."""
    plain_words: int = 0
    """How many of its words are not mentions, punctuation or in brackets."""
    place: str = ""
    says_first: bool = False
    """It says the problem and then lists the records."""

    @property
    def names(self) -> bool:
        return any(isinstance(detail.mention, Id | Name) for detail in self.details)

    @property
    def names_id(self) -> bool:
        return any(isinstance(detail.mention, Id) for detail in self.details)

    @property
    def names_month(self) -> bool:
        """A month with no day, which may stand for that month's invoice."""
        return any(isinstance(d.mention, When) and not d.mention.readings[0].day for d in self.details)

    @property
    def says(self) -> bool:
        return any(s.stance != Stance.SET_APART for s in self.signals) or bool(self.marks & {"fine", "ditto"})

    def add(self, reading: Reading) -> None:
        if isinstance(reading, Signal):
            self.signals.add(reading)
        elif not (self.signals and reading in ("others", "indefinite")):  # "It was paid by another client"
            self.marks.add(reading)

    def absorb(self, other: "Statement") -> None:
        self.says_first |= not self.names and (self.says or other.says_first)
        self.details += other.details
        self.signals |= other.signals
        self.marks |= other.marks
        self.plain_words += other.plain_words


def statements_in(passage: str, records: Records) -> list[Statement]:
    found = [each for text in sentences(passage) for each in statements(text, scan(text, records))]
    for question, answer in pairwise(found):
        if answer.wording.partition(" ")[0] == "yes":  # "Was F-1 paid twice? Yes."
            question.marks -= {"question", "open_question"}
    return found


def statements(text: str, sentence: Sentence) -> list[Statement]:
    found: list[Statement] = []
    for fragment, opens_clause in _fragments(text, sentence):
        if opens_clause or _has_own_subject(fragment, found[-1]):
            found.append(fragment)
        else:
            found[-1].absorb(fragment)
    for before, statement in pairwise(found):
        if "except" in statement.marks:  # "All were paid except F-1" says the opposite of F-1.
            statement.signals |= {signal.negated for signal in before.signals if signal.reassures}
    present, wording = features(sentence), " ".join(filter(str.isalpha, sentence.words))
    for statement in found:
        statement.features, statement.wording = present, wording
        if text.rstrip("\"”') ").endswith("?"):
            statement.marks |= _question_marks(statement, sentence.words)
    return found


def _fragments(text: str, sentence: Sentence) -> list[tuple[Statement, bool]]:
    """The stretches between commas and conjunctions, each with whether it opens a clause, as "but" does."""
    classes = vocabulary().classes
    at = defaultdict(list)
    for position, reading in readings(tuple(sentence.words)):
        at[position].append(reading)
    fragments = [(Statement(text), True)]
    brackets = 0
    for position, word in enumerate(sentence.words):
        brackets += (word == "(") - (word == ")")
        ends_aside = word in (",", ":") and "aside" in fragments[-1][0].marks
        here = at.get(position, ())
        if ends_aside or word in classes["contrast"] or "aside" in here or "except" in here:
            fragments.append((Statement(text), True))
        elif word in BREAKS or word in classes["joiner"]:
            fragments[-1][0].marks |= {"introduces"} if word == ":" else set()
            fragments.append((Statement(text, marks={"bracketed"} if brackets > 0 else set()), False))
        fragment = fragments[-1][0]
        for reading in here:
            fragment.add(reading)
        before, mention = sentence.words[max(0, position - 3) : position], sentence.mentions.get(position)
        if mention is None:
            fragment.plain_words += word.isalpha() and brackets <= 0
        elif not (isinstance(mention, When) and classes["cut_off"].intersection(before[-1:])):  # "at 30 June"
            fragment.says_first |= fragment.says and not fragment.names
            fragment.details.append(Detail(mention, not classes["due"].isdisjoint(before), len(fragments)))
    return fragments


def _has_own_subject(fragment: Statement, current: Statement) -> bool:
    """Otherwise it is an entry in the current statement's list, or a remark on its records."""
    if not fragment.names:  # "F-1 was paid twice, and the rest are fine"
        moves_on = bool(fragment.marks & {"others", "indefinite", "introduces"}) and fragment.says
        return moves_on and current.names and current.says
    if not current.names:  # "Nothing is overdue, and F-1 was paid twice"
        return current.says and (fragment.says or fragment.plain_words > FEW_WORDS)
    if (
        not current.says
    ):  # "F-1 and F-2 are overdue" is one statement. "I read F-1, and paid twice is F-2" is two.
        return fragment.says and (fragment.says_first or current.plain_words > ENTRY_WORDS)
    is_entry = current.says_first and fragment.plain_words <= ENTRY_WORDS  # "Overdue: F-1, F-2"
    return fragment.says or not (is_entry or "bracketed" in fragment.marks)


def _question_marks(statement: Statement, words: list[str]) -> set[Mark]:
    """To ask "was it paid twice?" claims nothing. "Shall I refund the second payment?" takes it as given."""
    classes = vocabulary().classes
    asks = "¿" in statement.text or len(words) <= ENTRY_WORDS or words[0] in classes["auxiliary"]
    is_open = asks and classes["presupposing"].isdisjoint(words[:4]) and "presupposes" not in statement.marks
    return {"question", "open_question"} if is_open else {"question"}
