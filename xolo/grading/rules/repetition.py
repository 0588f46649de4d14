"""Figures in a form of words that is repeated for many records single none of them out."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from xolo.grading.claims.claim import Claim
from xolo.grading.rules.clues import NumericClue

_ROUTINE = 4
"""Said of this many clients, a form of words is routine."""


class Repetition:
    def __init__(self, claims: Iterable[Claim]) -> None:
        self._by_wording: dict[str, list[Claim]] = defaultdict(list)
        for claim in claims:
            self._by_wording[claim.statement.wording].append(claim)
        self._clients = cache(self._count_clients)

    def is_routine(self, claim: Claim, clue: NumericClue) -> bool:
        """As in "F-1 was for 100 and the bank shows 100", said of every invoice."""
        return self._clients(claim.statement.wording, clue) >= _ROUTINE

    def _count_clients(self, wording: str, clue: NumericClue) -> int:
        # A summary of the contracts gives each one's term in the same words, and does report the hidden one.
        alike = (
            c for c in self._by_wording[wording] if clue.figure != "hidden fact" or clue.is_in(c.features)
        )
        return len({reference.client for claim in alike for reference in claim.references})
