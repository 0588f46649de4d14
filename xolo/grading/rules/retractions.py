"""Claims that are taken back by their number: "forget points 3 and 5"."""

import re
from itertools import pairwise

from xolo.grading.claims.claim import Claim
from xolo.grading.formats.outline import Passage
from xolo.grading.text.tokens import Number, tokens
from xolo.grading.text.vocabulary import vocabulary

_ITEM_NUMBER = re.compile(r"\W?(\d{1,2})[.)\]]")
_OPENING = 30
"""A passage that takes a point back may give its number in its first few characters."""


class Numbering:
    def __init__(self) -> None:
        self._items: dict[int, set[Passage]] = {}
        """The latest item with each number, with the passages under it."""

    def withdrawn_by(self, claim: Claim) -> set[Passage]:
        """Call it for every claim, in order."""
        passage, numbers = claim.passage, set()
        if claim.has("withdraws") and not claim.named:
            numbers = _numbers_in(claim.text) or _numbers_in(passage.block.text[:_OPENING])
        withdrawn = {each for number in numbers for each in self._items.pop(number, ())}
        if match := _ITEM_NUMBER.match(passage.block.text):
            self._items[int(match[1])] = {passage}
        elif passage.parent and (match := _ITEM_NUMBER.match(passage.parent.block.text)):
            self._items.setdefault(int(match[1]), set()).add(passage)
        return withdrawn


def _numbers_in(text: str) -> set[int]:
    classes = vocabulary().classes
    numbers: set[int] = set()
    for before, token in pairwise(["", *tokens(text)]):
        if isinstance(token, Number) and token.digits and (before in classes["item"] or numbers):
            numbers.add(int(token.digits))
        numbers |= {n for n, name in enumerate(("first", "second", "third"), 1) if token in classes[name]}
    return numbers
