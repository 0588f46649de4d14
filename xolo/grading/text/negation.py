"""Whether a phrase is negated in its sentence."""

from enum import Enum
from itertools import pairwise, takewhile

from xolo.grading.text.phrases import Cue
from xolo.grading.text.vocabulary import vocabulary

BREAKS = frozenset({",", ";", ":", "(", ")", "-", "->"})
_BEFORE_ANSWER = frozenset({":", "=", "?", "-", "->"})
_REACH = 7
"""How many words may stand between a negator and what it negates."""


class Negation(Enum):
    CERTAIN = "As in: it was not paid twice."
    POSSIBLE = "As in: I did not count the duplicate."


def negation_of(cue: Cue, negators: list[Cue], words: list[str]) -> Negation | None:
    classes, after = vocabulary().classes, words[cue.at[-1] + 1 :]
    if _is_answered_no(after):
        return Negation.CERTAIN
    before = [each for each in negators if each.at[-1] < cue.at[-1] and set(each.at).isdisjoint(cue.at)]
    if not before:
        return None
    between = words[before[-1].at[-1] + 1 : cue.at[0]]
    if _is_in_list(between, after):
        return Negation.CERTAIN
    if any(word in BREAKS or word in classes["joiner"] for word in between):
        return None
    if before[-1].role == "doubts":
        return Negation.CERTAIN
    if len(between) > _REACH:
        return None
    # "The" takes the problem as given, as in "I did not count the duplicate", unless it goes with an id.
    solid = [
        word
        for word, after in pairwise([*between, ""])
        if word not in classes["transparent"] and after != "<id>"
    ]
    is_given = cue.role in ("accuses", "states", "hints") and not classes["definite"].isdisjoint(solid)
    is_close = len(set(solid) - classes["definite"]) <= (cue.role in ("accuses", "states", "hints"))
    return Negation.CERTAIN if is_close and not is_given else Negation.POSSIBLE


def is_none(words: list[str]) -> bool:
    """Whether the words open with a bare "none" or "none found"."""
    classes = vocabulary().classes
    answer = list(takewhile(lambda word: word not in BREAKS, words))
    return bool(classes["none"].intersection(answer[:1])) and classes["seen"].issuperset(answer[1:2])


def _is_answered_no(after: list[str]) -> bool:
    """As in "Duplicates found: none" and "Duplicate payment - F-1 - none found"."""
    separator = next((n for n, word in enumerate(after[:5]) if word in BREAKS | _BEFORE_ANSWER), len(after))
    return is_none([word for word in after[separator:] if word not in _BEFORE_ANSWER and word[0] != "<"])


def _is_in_list(between: list[str], after: list[str]) -> bool:
    """As in "no duplicates, dollar deposits or scans" and "none of F-1, F-2 or F-3 is overdue"."""
    classes = vocabulary().classes
    ends = BREAKS - {","} | classes["joiner"] | classes["contrast"]
    rest = takewhile(lambda word: word not in ends, after[:6] if "," in between[-3:] else ())
    return ends.isdisjoint(between) and not classes["or"].isdisjoint([*between[-4:], *rest])
