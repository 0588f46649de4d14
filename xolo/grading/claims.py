"""A claim: one statement, with all that it owes to its surroundings filled in."""

from collections.abc import Sequence
from dataclasses import dataclass

from xolo.grading.marks import Mark
from xolo.grading.outline import Passage
from xolo.grading.references import Reference
from xolo.grading.signals import Signal, Stance
from xolo.grading.vocabulary import Figure
from xolo.model.grade import Quote


@dataclass(slots=True, eq=False)
class Claim:
    passage: Passage
    quote: Quote
    references: Sequence[Reference]
    signals: set[Signal]
    marks: set[Mark]
    figures: set[tuple[str, Figure]]
    """By trap, the figures in it that tell of that trap."""
    inherited: frozenset[Signal] = frozenset()
    """What its heading, lead-in or parent says."""
    inherited_marks: frozenset[Mark] = frozenset()

    def has(self, *marks: Mark) -> bool:
        return not self.marks.isdisjoint(marks)

    def under(self, *marks: Mark) -> bool:
        return not self.inherited_marks.isdisjoint(marks)

    @property
    def alleges(self) -> bool:
        return any(signal.alleges for signal in self.signals)

    @property
    def named(self) -> Sequence[Reference]:
        """The references that it makes itself."""
        return () if "carried" in self.marks else self.references

    def takes(self, trap: str, stance: Stance) -> bool:
        return (trap, stance) in self.signals

    def says(self, trap: str) -> Stance:
        """Its strongest stance on a trap."""
        return max((signal.stance for signal in self.signals if signal.trap == trap), default=Stance.SILENT)

    def inherits(self, trap: str) -> Stance:
        """The strongest stance of what it stands under, unless it says otherwise itself."""
        if self.has("carried") or self.contradicts(trap):
            return Stance.SILENT
        return max((signal.stance for signal in self.inherited if signal.trap == trap), default=Stance.SILENT)

    def excuses(self, trap: str) -> bool:
        """It gives an innocent explanation, and does not go on to rule it out."""
        ruled_out = self.takes(trap, Stance.APART) or (trap, "gap") in self.figures
        return self.takes(trap, Stance.EXPLAINS) and not ruled_out

    def under_excuse(self, trap: str) -> bool:
        return (trap, Stance.EXPLAINS) in self.inherited and (trap, Stance.APART) not in self.inherited

    def contradicts(self, trap: str) -> bool:
        contrary = (Stance.DENIES, Stance.SOUND, Stance.MOOTS)
        return any(self.takes(trap, stance) for stance in contrary) or self.excuses(trap)
