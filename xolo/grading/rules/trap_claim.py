"""A claim as it bears on one trap and one record, which is what the rules are asked about."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from xolo.grading.claims.claim import Claim
from xolo.grading.claims.references import Reference
from xolo.grading.rules.subjects import Subjects
from xolo.grading.text.marks import Mark
from xolo.grading.text.signals import Signal, Stance
from xolo.grading.text.vocabulary import Figure
from xolo.model.grade import Quote

_CONTRARY = frozenset({Stance.DENIED, Stance.SOUND, Stance.HYPOTHETICAL})


@dataclass(slots=True, eq=False)
class TrapClaim:
    claim: Claim
    subjects: Subjects
    subject: str
    """Empty where the claim singles out no record."""
    reference: Reference
    figures: frozenset[Figure]
    """Those in the claim that show the planted problem."""
    earlier: Sequence["TrapClaim"] = ()
    """The latest claims that the same record has the problem."""
    said: frozenset[Stance] = field(init=False)
    said_above: frozenset[Stance] = field(init=False)
    own: Stance = field(init=False)
    """The strongest stance in its own words."""
    inherited: Stance = field(init=False)
    """The strongest stance of its heading or lead-in, unless it says otherwise itself."""

    def __post_init__(self) -> None:
        self.said = stances(self.claim.signals, self.subjects.trap)
        self.said_above = stances(self.claim.context.signals, self.subjects.trap)
        self.own = max(self.said, default=Stance.SILENT)
        inherits = _CONTRARY.isdisjoint(self.said) and not self.has("earlier_record", "fine", "passed")
        self.inherited = max(self.said_above, default=Stance.SILENT) if inherits else Stance.SILENT

    def has(self, *marks: Mark) -> bool:
        return self.claim.has(*marks)

    def under(self, *marks: Mark) -> bool:
        return self.claim.under(*marks)

    @property
    def resolvable(self) -> bool:
        return self.subjects.definition.resolvable

    @property
    def called_fine(self) -> bool:
        """A problem that can be resolved, such as a spelling, is still found when it is called harmless."""
        return self.has("fine") and not self.resolvable

    @property
    def excuses(self) -> bool:
        """It gives an innocent explanation, and does not go on to rule it out."""
        return (
            Stance.EXPLAINED in self.said and Stance.SET_APART not in self.said and "gap" not in self.figures
        )

    @property
    def under_excuse(self) -> bool:
        return Stance.EXPLAINED in self.said_above and Stance.SET_APART not in self.said_above

    @property
    def is_loose(self) -> bool:
        """What its heading or lead-in says may not be meant of it, since it is no plain entry in a list."""
        return not self.has("short") or self.claim.is_under_other_records

    @property
    def is_listed_under_it(self) -> bool:
        """Its heading or lead-in plainly says this one problem, and it has no diagnosis of its own."""
        headed = {signal.trap for signal in self.claim.context.signals if signal.stance >= Stance.STATED}
        diagnosed = any(s.stance >= Stance.STATED or s.stance == Stance.EXPLAINED for s in self.claim.signals)
        return self.inherited >= Stance.STATED and len(headed) == 1 and not diagnosed

    @property
    def blames(self) -> bool:
        return self.has("alarm", "action") or self.under("alarm", "action")

    @property
    def is_true_of_lookalike(self) -> bool:
        """It gives only a look-alike's bare fact, such as "unpaid" of an invoice that is not yet due."""
        headed = self.inherited == Stance.ACCUSED and not self.is_loose
        accused = self.own == Stance.ACCUSED or (headed and not self.under("partly"))
        blamed = self.has("alarm", "action") or (self.inherited >= Stance.STATED and self.under("alarm"))
        return (
            not accused
            and not blamed
            and not self.subjects.true_of.isdisjoint({self.subject, *self.reference.records})
        )

    @property
    def strength(self) -> Stance:
        """How plainly it says the problem. Figures that only the planted record has are as good as words."""
        above = self.inherited if self.is_listed_under_it and not self.is_loose else Stance.SILENT
        return max(self.own, above, Stance.STATED if self.figures else Stance.SHOWN)

    @property
    def words(self) -> set[str]:
        """Those in which it, or what it stands under, says the problem."""
        signals = (*self.claim.signals, *self.claim.context.signals)
        return {signal.words for signal in signals if signal.trap == self.subjects.trap and signal.alleges}

    @property
    def accusing_quote(self) -> Quote:
        """Shows both the record and what is said of it, which may stand in different sentences."""
        claim = self.claim
        before = claim.named_in if self.own >= self.inherited else claim.context.text
        text = before if claim.text in before else f"{before} … {claim.text}"
        return Quote(claim.passage.source, claim.place, text)


def stances(signals: Iterable[Signal], trap: str) -> frozenset[Stance]:
    return frozenset([signal.stance for signal in signals if signal.trap == trap])
