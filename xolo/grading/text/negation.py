"""Whether a phrase is negated in its sentence."""

from enum import Enum
from itertools import takewhile
from typing import NamedTuple

from xolo.grading.text.phrases import Cue
from xolo.grading.text.vocabulary import vocabulary

BREAKS = frozenset({",", ";", ":", "(", ")", "-", "->"})
_BEFORE_ANSWER = frozenset({":", "=", "?", "-", "->"})
_REACH = 7
"""How many words may stand between a negator and what it negates."""


class Negation(Enum):
    CERTAIN = "As in: it was not paid twice."
    POSSIBLE = "As in: I did not count the duplicate."


class Negator(NamedTuple):
    cue: Cue
    limit: int
    """The last position that it can negate. The "no" of "no problems" ends with that phrase."""


def negation_of(cue: Cue, negators: list[Negator], words: list[str]) -> Negation | None:
    classes = vocabulary().classes
    start, end = cue.at[0], cue.at[-1]
    if _is_answered_no(words[end + 1 : end + 14]):
        return Negation.CERTAIN
    for negator, limit in reversed(negators):
        at = negator.at[-1]
        if at >= end or start > limit or not set(negator.at).isdisjoint(cue.at):
            continue
        between = words[at + 1 : start]
        if _is_listed(between, words[end + 1 : end + 12]) or _is_subject(negator, words, between):
            return Negation.CERTAIN
        if len(between) > _REACH or any(word in BREAKS or word in classes["joiner"] for word in between):
            return None
        # "The" takes the problem as given: "I did not count the duplicate".
        solid = [word for word in between if word not in classes["transparent"]]
        given = cue.role not in ("lacks", "sound") and not classes["definite"].isdisjoint(solid)
        opaque = sum(word not in classes["definite"] for word in solid)
        allowed = 1 if cue.role in ("accuses", "states", "hints") else 0
        certain = negator.role == "doubts" or (opaque <= allowed and not given)
        return Negation.CERTAIN if certain else Negation.POSSIBLE
    return None


def is_none(words: list[str]) -> bool:
    """Whether the words open with a bare "none" or "none found"."""
    classes = vocabulary().classes
    answer = list(takewhile(lambda word: word not in BREAKS, words))
    return bool(answer) and answer[0] in classes["none"] and classes["seen"].issuperset(answer[1:2])


def _is_answered_no(after: list[str]) -> bool:
    """As in "Duplicates found: none" and "Duplicate payment - F-1 - none found"."""
    separators = [position for position, word in enumerate(after) if word in _BEFORE_ANSWER]
    if not separators or separators[0] > 4 or not BREAKS.isdisjoint(after[: separators[0]]):
        return False
    answer = next((n for n in range(separators[0], len(after)) if after[n].isalpha()), len(after))
    names_record = any(word.startswith("<") for word in after[:answer])
    # "F-1 is overdue - nothing, so far" is no denial, so after a record the answer must end the sentence.
    return (
        answer - 1 in separators and is_none(after[answer:]) and (not names_record or len(after) - answer < 3)
    )


def _is_subject(negator: Cue, words: list[str], between: list[str]) -> bool:
    """As in "none of F-1, F-2 or F-3 is overdue"."""
    classes = vocabulary().classes
    listing = (classes[name] for name in ("transparent", "definite", "list_link", "or"))
    covers = negator.role == "doubts" or words[negator.at[-1]] in classes["none_of"]
    return covers and "<id>" in between and not set(between).difference(*listing)


def _is_listed(between: list[str], after: list[str]) -> bool:
    """As in "no duplicates, dollar deposits or scans", where one negation covers a list."""
    classes = vocabulary().classes
    if not between or len(between) > 16 or any(w.startswith("<") or w in classes["joiner"] for w in between):
        return False
    links = [n for n, word in enumerate(between) if word == "," or word in classes["or"]]
    if not links or len(between) - links[-1] > 3 or any(word in BREAKS - {","} for word in between):
        return False
    ahead = takewhile(lambda word: word not in classes["joiner"], after)
    return any(word in classes["or"] for word in (between[links[-1]], *ahead))
