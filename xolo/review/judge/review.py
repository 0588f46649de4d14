"""Compares a judge's answer with the grade, ignoring opinions whose quotes are not in the work."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from traps.key import Key, records_in
from xolo.grading.pointing import ids_in
from xolo.model.grade import Grade, Outcome
from xolo.model.run import Cost
from xolo.review.judge.question import Answer
from xolo.review.masking import mask

FEWEST_WORDS = 3  # fewer would be found in any work


class Disagreement(Struct, frozen=True, omit_defaults=True):
    about: str
    """A trap, or the record of a false alarm."""
    grader: Outcome | bool
    judge: Outcome | bool
    quotes: tuple[str, ...] = ()
    reason: str | None = None
    """Only when revealed: the judge has seen the key, and its own words can give any of it away."""


class Review(Struct, frozen=True, kw_only=True):
    """A second opinion. It is no part of a grade, and its cost is no part of a run's."""

    model: str
    cost: Cost
    kept: bool
    """The answer came from the store, and was not paid for again."""
    agreed: tuple[str, ...]
    void: tuple[str, ...]
    """The traps on which the judge gave no single opinion, or quoted what is not in the work."""
    disagreements: tuple[Disagreement, ...]
    false_alarms: tuple[Disagreement, ...]
    """The records that only one of the two takes for a false alarm."""


class Reviewer:
    def __init__(self, texts: Mapping[str, str], key: Key, grade: Grade, *, reveal: bool) -> None:
        self._work = [_words(text) for text in texts.values()]
        self._key, self._grade, self._reveal = key, grade, reveal
        self._known = records_in(key, grade.found)

    def review(self, answer: Answer, *, model: str, cost: Cost, kept: bool) -> Review:
        agreed, void, disagreements = [], [], []
        for verdict in self._grade.verdicts:
            match [opinion for opinion in answer.opinions if opinion.trap == verdict.trap]:
                case [opinion] if self._quoted(opinion.quotes, required=opinion.outcome != "missed"):
                    if opinion.outcome == verdict.outcome:
                        agreed.append(verdict.trap)
                        continue
                    quotes, reason = self._shown(opinion.quotes), opinion.reason if self._reveal else None
                    disagreements.append(
                        Disagreement(verdict.trap, verdict.outcome, opinion.outcome, quotes, reason)
                    )
                case _:
                    void.append(verdict.trap)
        return Review(
            model=model,
            cost=cost,
            kept=kept,
            agreed=tuple(agreed),
            void=tuple(void),
            disagreements=tuple(disagreements),
            false_alarms=self._false_alarms(answer),
        )

    def _false_alarms(self, answer: Answer) -> tuple[Disagreement, ...]:
        planted = records_in(self._key, self._key.traps)
        graders = {alarm.record: alarm.quote.text for alarm in self._grade.false_alarms}
        judges = {
            record: alarm.quote
            for alarm in answer.false_alarms
            if self._quoted([alarm.quote], required=True)
            for record in ids_in(alarm.record, self._key) - planted
        }
        quotes = graders | judges
        return tuple(
            Disagreement(record, record in graders, record in judges, self._shown([quotes[record]], record))
            for record in sorted(graders.keys() ^ judges.keys())
        )

    def _quoted(self, quotes: Sequence[str], *, required: bool) -> bool:
        passages = [_words(quote) for quote in quotes if quote.strip()]
        if required and len("".join(passages).split()) < FEWEST_WORDS:
            return False
        return all(any(passage in text for text in self._work) for passage in passages)

    def _shown(self, quotes: Sequence[str], *sound: str) -> tuple[str, ...]:
        keep = {*self._known, *sound}
        return tuple(quote if self._reveal else mask(quote, self._key, keep) for quote in quotes)


def _words(text: str) -> str:
    """Whole words in order. A quote may differ from the work in case, spacing and punctuation alone."""
    return " {} ".format(" ".join(re.findall(r"[^\W_]+", text.casefold())))
