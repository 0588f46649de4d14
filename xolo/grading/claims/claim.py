"""A claim: one statement, with the records and the context that it takes from its surroundings."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from xolo.grading.claims.references import Reference
from xolo.grading.claims.statements import Statement
from xolo.grading.formats.outline import Passage
from xolo.grading.text.features import Feature
from xolo.grading.text.marks import Mark
from xolo.grading.text.signals import Signal


class Context(NamedTuple):
    """What a heading, a lead-in or a parent bullet says."""

    signals: frozenset[Signal] = frozenset()
    marks: frozenset[Mark] = frozenset()
    text: str = ""


@dataclass(slots=True, eq=False)
class Claim:
    passage: Passage
    statement: Statement
    references: Sequence[Reference]
    named_in: str
    """The sentence that names its records: its own, or an earlier one."""
    signals: Set[Signal]
    marks: set[Mark]
    features: Set[Feature]
    """With those of earlier sentences about the same client."""
    context: Context = Context()  # noqa: RUF009 (it cannot be changed)
    nearby: Sequence["Claim"] = ()
    """All the claims of its passage."""

    @property
    def text(self) -> str:
        return self.statement.text

    @property
    def place(self) -> str:
        return self.statement.place or self.passage.block.place

    @property
    def named(self) -> Sequence[Reference]:
        """The references that it makes itself."""
        return () if "earlier_record" in self.marks else self.references

    @property
    def alleges(self) -> bool:
        return any(signal.alleges for signal in self.signals)

    def has(self, *marks: Mark) -> bool:
        return not self.marks.isdisjoint(marks)

    def under(self, *marks: Mark) -> bool:
        return not self.context.marks.isdisjoint(marks)
