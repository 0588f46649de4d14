"""Cuts a sentence into statements: each the records that it names, and what it says of them."""

import re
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

_QUOTATION = re.compile(r'[\d. ]*["“«].*["”»]')
FEW_WORDS = 4
_NEW_SUBJECTS = frozenset({"others", "indefinite"})
_PREDICATES = frozenset({"fine", "retracts", "ditto"})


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
    """How many of its words are not mentions or punctuation. An entry in a list has few."""
    place: str = ""
    start: int = 0
    opens_sentence: bool = False
    cue_first: bool = False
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
        return any(s.stance != Stance.SET_APART for s in self.signals) or not _PREDICATES.isdisjoint(
            self.marks
        )

    def add(self, reading: Reading) -> None:
        if isinstance(reading, Signal):
            self.signals.add(reading)
        elif not (reading in _NEW_SUBJECTS and self.signals):
            self.marks.add(reading)

    def absorb(self, other: "Statement") -> None:
        self.cue_first = self.cue_first or (not self.names and (self.says or other.cue_first))
        self.details += other.details
        self.signals |= other.signals
        self.marks |= other.marks
        self.plain_words += other.plain_words


def statements_in(passage: str, records: Records) -> list[Statement]:
    return [each for text in sentences(passage) for each in statements(text, scan(text, records))]


def statements(text: str, sentence: Sentence) -> list[Statement]:
    said = list(readings(sentence.words))
    found = [each for clause in _clauses(text, sentence, said) for each in _grouped(clause)]
    found = _with_exceptions(found) or [Statement(text)]
    found[0].opens_sentence = True
    present, wording = features(sentence), " ".join(filter(str.isalpha, sentence.words))
    for statement in found:
        statement.features, statement.wording = present, wording
        if _QUOTATION.fullmatch(text):
            statement.marks.add("hypothetical")
        if text.rstrip("\"”') ").endswith("?"):
            _as_question(statement, sentence.words)
    return found


def _clauses(text: str, sentence: Sentence, said: list[tuple[int, Reading]]) -> list[list[Statement]]:
    """Clauses, which stand alone, each cut into fragments, which may lean on their neighbours."""
    classes = vocabulary().classes
    at: dict[int, list[Reading]] = {}
    for position, reading in said:
        at.setdefault(position, []).append(reading)
    clauses = [[Statement(text)]]
    bracket = 0
    for position, word in enumerate(sentence.words):
        here = at.get(position, [])
        bracket = max(0, bracket + (word == "(") - (word == ")"))
        if (
            not bracket
            and (word in classes["contrast"] or "aside" in here or "except" in here or word == ";")
        ) or ("aside" in clauses[-1][0].marks and _ends_aside(sentence.words, position, here)):
            clauses.append([Statement(text)])
        elif word in BREAKS or word in classes["joiner"]:
            clauses[-1].append(Statement(text, marks={"bracketed"} if bracket else set()))
        fragment = clauses[-1][-1]
        fragment.start = fragment.start or position + 1
        if word in classes["be"] and sentence.words[position - 1] == ",":
            fragment.marks.add("predicate")
        for reading in here:
            fragment.add(reading)
        if word == ":":
            clauses[-1][-2].marks.add("introduces")
        _note(fragment, sentence, position)
    return clauses


def _ends_aside(words: list[str], position: int, here: list[Reading]) -> bool:
    relative = vocabulary().classes["relative"]
    if not relative.isdisjoint(words[max(0, position - 6) : position + 2]) and "," in words[: position + 1]:
        return False
    return words[position] == "," or any(
        isinstance(each, Signal) and each.stance >= Stance.STATED for each in here
    )


def _note(fragment: Statement, sentence: Sentence, position: int) -> None:
    classes = vocabulary().classes
    mention = sentence.mentions.get(position)
    if mention is None:
        fragment.plain_words += sentence.words[position].isalpha() and "bracketed" not in fragment.marks
        return
    before = sentence.words[max(0, position - 3) : position]
    if sentence.words[position + 1 : position + 2] and sentence.words[position + 1] in classes["retainer"]:
        before = []
    if isinstance(mention, When) and before[-1:] and before[-1] in classes["cut_off"]:
        return
    if isinstance(mention, Id | Name) and not fragment.names:
        fragment.cue_first = fragment.says
    fragment.details.append(Detail(mention, not classes["due"].isdisjoint(before), fragment.start))


def _grouped(fragments: list[Statement]) -> list[Statement]:
    """Joins a list's entries to what is said of them all, and a remark to the records that it follows."""
    done: list[Statement] = []
    waiting = Statement(fragments[0].text)
    for fragment in fragments:
        last = done[-1] if done and done[-1].names and not waiting.names else None
        if last and _follows(fragment, last):
            last.absorb(fragment)
            continue
        if fragment.names and _stands_alone(waiting, fragment):
            done.append(waiting)
            dates = [] if waiting.names else [d for d in waiting.details if isinstance(d.mention, When)]
            waiting = Statement(fragment.text, dates)
        waiting.absorb(fragment)
        if waiting.says and (waiting.names or "introduces" in fragment.marks):
            done.append(waiting)
            waiting = Statement(fragment.text)
    return [*done, waiting] if waiting.details or waiting.signals or waiting.marks else done


def _follows(fragment: Statement, last: Statement) -> bool:
    if "bracketed" in fragment.marks and not (fragment.names and fragment.says):
        return True
    if "others" in fragment.marks or ("indefinite" in fragment.marks and not fragment.names):
        return not fragment.says and "others" not in fragment.marks
    if not fragment.names:
        return not ("introduces" in fragment.marks and fragment.says and last.cue_first)
    return not fragment.says and (last.cue_first or "introduces" in last.marks) and fragment.plain_words <= 6


def _stands_alone(waiting: Statement, fragment: Statement) -> bool:
    """Whether what came before is a statement of its own, rather than the start of this one."""
    if waiting.names:
        resumes = "predicate" in fragment.marks
        return fragment.says and not resumes and (fragment.cue_first or waiting.plain_words > 8)
    return waiting.says and (fragment.says or fragment.plain_words > FEW_WORDS)


def _with_exceptions(found: list[Statement]) -> list[Statement]:
    """To say "all were paid except these" is to say the opposite of these."""
    for before, statement in pairwise(found):
        if "except" in statement.marks and not any(signal.alleges for signal in statement.signals):
            statement.signals |= {signal.negated for signal in before.signals if signal.reassures}
            statement.marks |= {"alarm"} if "fine" in before.marks else set()
    return found


def _as_question(statement: Statement, words: list[str]) -> None:
    """To ask "was it paid twice?" claims nothing. "Shall I refund the second payment?" takes it as given."""
    statement.marks.add("question")
    classes = vocabulary().classes
    # A statement with a question mark tacked on is only a hedged one.
    asks = "¿" in statement.text[:6] or len(words) <= 8 or not classes["auxiliary"].isdisjoint(words[:3])
    if asks and classes["presupposing"].isdisjoint(words[:4]) and "presupposes" not in statement.marks:
        statement.marks.add("open_question")
