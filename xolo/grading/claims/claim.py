"""A claim: one statement, with the records and the context that it takes from its surroundings."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from xolo.grading.claims.references import Reference
from xolo.grading.claims.statements import Statement
from xolo.grading.formats.outline import Passage
from xolo.grading.text.features import Feature
from xolo.grading.text.marks import Mark
from xolo.grading.text.signals import Signal


class Context(NamedTuple):
    """What a heading, a lead-in or an earlier sentence says."""

    signals: frozenset[Signal] = frozenset()
    marks: frozenset[Mark] = frozenset()
    text: str = ""
    about: Sequence[Reference] = ()
    """The records or clients that it names itself."""


@dataclass(slots=True, eq=False)
class Claim:
    passage: Passage
    statement: Statement
    references: Sequence[Reference]
    named_in: str
    """The sentence that names its records: its own, or an earlier one."""
    marks: set[Mark]
    features: Set[Feature]
    """With those of earlier sentences about the same client."""
    context: Context = field(init=False)
    nearby: Sequence["Claim"] = ()
    """The claims around it in its passage, itself among them."""

    @property
    def text(self) -> str:
        return self.statement.text

    @property
    def signals(self) -> set[Signal]:
        return self.statement.signals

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

    @property
    def is_under_other_records(self) -> bool:
        """Its context has a subject of its own, as the heading "F-1 was paid twice" has for F-2."""
        clients = {each.client for each in self.context.about if not each.records}
        return bool(self.context.about) and clients.isdisjoint(each.client for each in self.references)

    def has(self, *marks: Mark) -> bool:
        return not self.marks.isdisjoint(marks)

    def under(self, *marks: Mark) -> bool:
        return not self.context.marks.isdisjoint(marks)
