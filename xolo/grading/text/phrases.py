"""Finds the vocabulary's phrases in a list of words.

A phrase is a row of slots. `paid|settled` takes either word, `duplic*` any word that starts so, `@pay` any
word of that class, `again?` may be absent, `~3` skips up to three words of a clause, and `...` skips ahead
anywhere in the sentence. `^` holds a phrase to the start of a sentence.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

_NEVER_SKIPPED = frozenset({",", ";", ":", "-", "but", "pero"})
_ANYWHERE = 25


class Meaning(NamedTuple):
    role: str
    trap: str = ""


class Cue(NamedTuple):
    role: str
    trap: str
    at: tuple[int, ...]
    """The positions of its words."""


class _Slot(NamedTuple):
    forms: frozenset[str]
    optional: bool
    skip: int
    """How many words may stand before it."""


class _Phrase(NamedTuple):
    rest: tuple[_Slot, ...]
    needs: frozenset[str] | None
    """Forms of which the text must hold one, which rules most phrases out at a glance."""
    meaning: Meaning
    opens: bool


class _Entry(NamedTuple):
    """What one word can be, and the phrases that it can start."""

    forms: frozenset[str]
    phrases: list[_Phrase]
    sure: frozenset[int]
    """Those that need no other word."""
    needing: dict[str, list[int]]
    """The rest, by a form that they need."""


class Phrasebook:
    def __init__(self, phrases: Iterable[tuple[str, Meaning]], classes: Mapping[str, Sequence[str]]) -> None:
        self._classes = classes
        self._slots: dict[str, frozenset[str]] = {}
        self._starting: dict[str, list[_Phrase]] = defaultdict(list)
        for text, meaning in phrases:
            first, *rest = self._parse(text.removeprefix("^"))
            needs = min((slot.forms for slot in rest if not slot.optional), key=len, default=None)
            phrase = _Phrase(tuple(rest), needs, meaning, text.startswith("^"))
            for form in first.forms:
                self._starting[form].append(phrase)
        self._stems = {form for forms in self._slots.values() for form in forms if form.endswith("*")}
        self._look_up = lru_cache(maxsize=50_000)(self._entry)

    def find(self, words: Sequence[str]) -> list[Cue]:
        """Every cue, in order."""
        entries = list(map(self._look_up, words))
        forms = [entry.forms for entry in entries]
        present = frozenset().union(*forms)
        cues = []
        for start, entry in enumerate(entries):
            if not entry.phrases:
                continue
            possible = entry.sure.union(*map(entry.needing.__getitem__, present & entry.needing.keys()))
            for index in sorted(possible):
                phrase = entry.phrases[index]
                if phrase.opens and any(word.isalpha() for word in words[:start]):
                    continue
                if at := _match(phrase.rest, words, forms, (start,)):
                    cues.append(Cue(*phrase.meaning, at))
        return cues

    def _entry(self, word: str) -> _Entry:
        stems = (f"{word[:length]}*" for length in range(2, min(len(word), 20) + 1))
        forms = [word, *(stem for stem in stems if stem in self._stems)]
        phrases = [phrase for form in forms for phrase in self._starting.get(form, ())]
        needing = defaultdict(list)
        for index, phrase in enumerate(phrases):
            for form in phrase.needs or ():
                needing[form].append(index)
        sure = frozenset(index for index, phrase in enumerate(phrases) if phrase.needs is None)
        return _Entry(frozenset(forms), phrases, sure, needing)

    def _parse(self, text: str) -> list[_Slot]:
        slots, skip = [], 0
        for part in text.split():
            if part == "..." or part.startswith("~"):
                skip = _ANYWHERE if part == "..." else int(part[1:])
            else:
                slots.append(_Slot(self._forms(part.removesuffix("?")), part.endswith("?"), skip))
                skip = 0
        return slots

    def _forms(self, part: str) -> frozenset[str]:
        if part not in self._slots:
            self._slots[part] = frozenset(
                form
                for choice in part.split("|")
                for form in (self._classes[choice[1:]] if choice.startswith("@") else [choice])
            )
        return self._slots[part]


def _match(
    slots: tuple[_Slot, ...], words: Sequence[str], forms: list[frozenset[str]], at: tuple[int, ...]
) -> tuple[int, ...] | None:
    if not slots:
        return at
    slot = slots[0]
    for position in range(at[-1] + 1, min(at[-1] + slot.skip + 2, len(words))):
        if not slot.forms.isdisjoint(forms[position]) and (
            found := _match(slots[1:], words, forms, (*at, position))
        ):
            return found
        if words[position] in _NEVER_SKIPPED and slot.skip < _ANYWHERE:
            break
    return _match(slots[1:], words, forms, at) if slot.optional else None
