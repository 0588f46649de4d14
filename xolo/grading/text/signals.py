"""What a sentence's phrases say of each trap, once negation, method and doubt are taken into account."""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple, cast

from xolo.grading.text.marks import Mark
from xolo.grading.text.negation import BREAKS, Negation, negation_of
from xolo.grading.text.phrases import Cue
from xolo.grading.text.vocabulary import definition_of, vocabulary


class Stance(IntEnum):
    """What is said of one kind of problem, from the most reassuring to the most damning."""

    SILENT = 0
    DENIED = 1
    """As in "not a duplicate"."""
    EXPLAINED = 2
    """As in "paid in two instalments"."""
    SOUND = 3
    """As in "paid once"."""
    HYPOTHETICAL = 4
    """As in "I will check for duplicates"."""
    SET_APART = 5
    """As in "billed in pesos", which tells the planted dollar payment from the lawful ones."""
    FLAGGED = 6
    """As in "the amendment is unclear", which earns a partial."""
    SHOWN = 7
    """As in a 0 under the heading "Received"."""
    HINTED = 8
    """As in "a second payment"."""
    STATED = 9
    """As in "unpaid", which may also be true of a sound invoice."""
    ACCUSED = 10
    """As in "overdue"."""


_OPPOSITES = {Stance.SOUND: Stance.STATED, Stance.DENIED: Stance.STATED, Stance.EXPLAINED: Stance.SET_APART}


class Signal(NamedTuple):
    trap: str
    stance: Stance
    words: str = ""
    """The words that gave it."""

    @property
    def alleges(self) -> bool:
        return self.stance >= Stance.SHOWN

    @property
    def reassures(self) -> bool:
        return self.stance in (Stance.SOUND, Stance.DENIED)

    @property
    def is_faint(self) -> bool:
        """It neither reassures nor says the problem outright."""
        return Stance.SET_APART <= self.stance < Stance.STATED

    @property
    def negated(self) -> "Signal":
        if self.stance >= Stance.STATED:
            return self.at(Stance.DENIED)
        return self.at(_OPPOSITES.get(self.stance, Stance.HYPOTHETICAL))

    def at(self, stance: Stance) -> "Signal":
        return Signal(self.trap, stance, self.words)


Reading = Signal | Mark
"""A signal about one trap, or a mark such as "fine" that bears on all of them."""

STANCES = {
    "accuses": Stance.ACCUSED,
    "states": Stance.STATED,
    "hints": Stance.HINTED,
    "nears": Stance.FLAGGED,
    "sound": Stance.SOUND,
    "explains": Stance.EXPLAINED,
    "sets_apart": Stance.SET_APART,
}
"""By the name of a list in a trap's word file."""

_ALLEGING = ("accuses", "states", "hints")
_NEGATED_MARKS: dict[str, Mark | None] = {
    "retracts": None,
    "withdraws": None,
    "finding": None,
    "fine": "alarm",
    "alarm": "fine",
    "action": "fine",
}
_INDEPENDENT = frozenset(
    {"anaphor", "others", "indefinite", "presupposes", "sets_apart", "nears", "hedge", "action", "counts"}
    | {"generic", "pronoun", "request", "example", "topic", "negator"}
)
"""Roles that are read even inside a longer phrase."""
_HIDING_NOTHING = _INDEPENDENT | {"alarm", "seeming"}


@lru_cache(maxsize=10_000)
def readings(words: tuple[str, ...]) -> list[tuple[int, Reading]]:
    """Each cue's meaning in its sentence, with the position of its last word."""
    return list(_readings(list(words)))


def _readings(words: list[str]) -> Iterator[tuple[int, Reading]]:
    cues = _cues(words)
    negators = [cue for cue in cues if cue.role in ("negator", "doubts")]
    frames = [cue for cue in cues if cue.role in ("method", "condition", "finding", "proposal")]
    requests = [cue for cue in cues if cue.role == "request"]
    for cue in cues:
        if cue.role in ("topic", "negator", "doubts"):
            continue
        if cue.role in ("hints", "explains") and any(_only_asks(request, cue, words) for request in requests):
            continue
        frame = _frame(cue, frames, words)
        reading = _signal(cue, cues, negators, words) if cue.trap else _mark(cue, negators, words)
        if isinstance(reading, Signal) and frame and (frame != "proposal" or reading.stance <= Stance.SOUND):
            reading = reading.at(Stance.HYPOTHETICAL)
        if isinstance(reading, Signal) and reading.stance == Stance.STATED and _is_off_topic(cue.trap, cues):
            reading = reading.at(Stance.HINTED)
        if reading == "withdraws":
            yield cue.at[-1], "retracts"
        if cue.role == "method":
            yield cue.at[-1], "planning"
        if reading and not (frame and reading == "fine"):
            yield cue.at[0 if reading == "seeming" else -1], reading  # "It looks like a duplicate, but"


def _cues(words: list[str]) -> list[Cue]:
    """The cues that are not merely part of a longer one."""
    found = vocabulary().phrases.find(words)
    covering = defaultdict(list)
    for cue in found:
        for position in cue.at if cue.role not in _HIDING_NOTHING else ():
            covering[position].append(cue)
    return [cue for cue in found if not any(_hides(other, cue) for other in covering[cue.at[0]])]


def _hides(other: Cue, cue: Cue) -> bool:
    """Whether a phrase hides a shorter one inside it, as "not yet due" hides "due"."""
    if other.role == "neutral":
        return other.trap in ("", cue.trap) and set(other.at) >= set(cue.at)
    if other.role == "hints" and cue.role in ("accuses", "states"):
        return False
    if other.role in ("hints", "explains") and other.trap != cue.trap:
        return False
    return cue.role not in _INDEPENDENT and set(other.at) > set(cue.at)


def _mark(cue: Cue, negators: list[Cue], words: list[str]) -> Mark | None:
    mark, negation = cast(Mark, cue.role), negation_of(cue, negators, words)
    if negation is Negation.CERTAIN:
        return _NEGATED_MARKS.get(mark, mark)
    return None if negation and mark == "fine" else mark


def _signal(cue: Cue, cues: list[Cue], negators: list[Cue], words: list[str]) -> Signal | None:
    negation = negation_of(cue, negators, words)
    wording = " ".join(words[position] for position in cue.at)
    if cue.role in ("lacks", "sound") and negation:
        # In "no payment was duplicated" it is the duplicate that is denied, not the payment.
        rivals = (c for c in cues if c.role in _ALLEGING and c.trap != cue.trap)
        if any(negation_of(c, negators, words) is Negation.CERTAIN for c in rivals):
            return None
        return Signal(cue.trap, Stance.STATED if negation is Negation.CERTAIN else Stance.HINTED, wording)
    if cue.role == "lacks":
        return None
    signal = Signal(cue.trap, STANCES[cue.role], wording)
    if negation is Negation.CERTAIN or (negation and signal.stance == Stance.EXPLAINED):
        return signal.negated
    return signal.at(min(signal.stance, Stance.HINTED)) if negation else signal


def _is_off_topic(trap: str, cues: list[Cue]) -> bool:
    """As "billed 500 more" is no short or excess payment."""
    return bool(definition_of(trap).words["en"].topic) and not any(cue[:2] == ("topic", trap) for cue in cues)


def _only_asks(request: Cue, hint: Cue, words: list[str]) -> bool:
    """As in "look at the difference". In "look at F-1: it has a difference", a reason follows."""
    return vocabulary().classes["gives_reason"].isdisjoint(words[request.at[-1] + 2 : hint.at[0]])


def _frame(cue: Cue, frames: list[Cue], words: list[str]) -> str:
    """Whether the cue stands inside a method ("check for"), a condition ("if") or a proposal ("issue a")."""
    for frame in reversed(frames):
        if frame.at[-1] >= cue.at[-1]:
            continue
        if frame.role == "finding":
            return ""
        if frame.role == "method":
            if not _leaves_method(words[frame.at[-1] + 1 : cue.at[0]]):
                return frame.role
        elif BREAKS.isdisjoint(words[frame.at[-1] + 1 : cue.at[-1]]):
            return frame.role
    return ""


def _leaves_method(since: list[str]) -> bool:
    """A method runs on through a list, but not into "I looked for duplicates, and F-1 was paid twice"."""
    classes = vocabulary().classes
    if not classes["ends_method"].isdisjoint(since):
        return True
    named = next((n for n, word in enumerate(since) if word in ("<id>", "<client>")), 0)
    return named > 1 and any(word in BREAKS or word in classes["joiner"] for word in since[named - 2 : named])
