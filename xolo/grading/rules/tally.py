"""Gathers what the work says of one trap, record by record: what stands, and what is taken back."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

from xolo.grading.claims.claim import Claim
from xolo.grading.claims.references import Reference
from xolo.grading.formats.outline import Passage
from xolo.grading.rules.accusing import ACCUSING, Surroundings
from xolo.grading.rules.clues import ClueFinder
from xolo.grading.rules.crediting import CREDITING, Credit
from xolo.grading.rules.rule import Rule
from xolo.grading.rules.subjects import Subjects
from xolo.grading.rules.trap_claim import TrapClaim
from xolo.grading.rules.unnamed import UNNAMED
from xolo.grading.text.signals import Stance

_RECALLED = 20
"""How many claims about a record a new one is weighed against, which keeps a long report linear."""


class Tally:
    def __init__(self, subjects: Subjects, clues: ClueFinder) -> None:
        self.subjects, self._clues = subjects, clues
        self.rulings: dict[str, dict[TrapClaim, Rule[Credit]]] = defaultdict(dict)
        """By subject, each claim about it in order, with the rule that decided it."""
        self.standing: dict[str, list[TrapClaim]] = defaultdict(list)
        """By subject, the claims that count or are partials, and were not taken back."""
        self.unnamed: list[tuple[TrapClaim, Rule[bool]]] = []
        """The claims that single out no record, each with the rule for whether it is a partial."""

    def add(self, claim: Claim) -> None:
        subjects = self.subjects
        about = {subject: reference for reference in claim.references for subject in subjects.of(reference)}
        for subject, reference in about.items():
            figures = self._clues.figures_in(claim, subjects.clues if subject in subjects.targets else ())
            c = TrapClaim(claim, subjects, subject, reference, figures, self.counting(subject, _RECALLED))
            self.rulings[subject][c] = rule = CREDITING.decide(c)
            if rule.effect is Credit.TAKES_BACK:
                self.standing[subject].clear()
            elif rule.effect is not Credit.NOTHING:
                self.standing[subject].append(c)
        if not any(reference.records for reference in claim.named):
            figures = self._clues.figures_in(claim, subjects.clues)
            self._add_unnamed(TrapClaim(claim, subjects, "", Reference(None), figures))

    def take_back(self, passages: Collection[Passage]) -> None:
        for standing in self.standing.values():
            standing[:] = [c for c in standing if c.claim.passage not in passages]

    def counting(self, subject: str, last: int = 0) -> list[TrapClaim]:
        """The claims that the subject has the problem."""
        return [c for c in self.standing[subject][-last:] if self.rulings[subject][c].effect is Credit.COUNTS]

    @property
    def sound_subjects(self) -> list[str]:
        return [subject for subject in self.standing if subject not in self.subjects.targets]

    @cached_property
    def false_alarms(self) -> dict[str, tuple[TrapClaim, Rule[bool]]]:
        """By subject, its first accusation. A client is not charged as well as one of their payments."""
        charged = {c.subject: (c, rule) for c, rule in reversed(list(self.suspicions())) if rule.effect}
        by_id = self.subjects.records.by_id
        covered = {by_id[i].client for i in charged if by_id[i].kind != "client"}
        return {i: charged[i] for i in self.sound_subjects if i in charged and i not in covered}

    def suspicions(self) -> Iterator[tuple[TrapClaim, Rule[bool]]]:
        """Each claim that counts against a sound record, with the rule for whether it accuses it."""
        findings = {c.claim.passage for target in self.subjects.targets for c in self.counting(target)}
        for subject in self.sound_subjects:
            claims, counting = list(self.rulings[subject]), set(self.counting(subject))
            for n, c in enumerate(claims):
                if c in counting:
                    before, after = claims[max(0, n - _RECALLED) : n], claims[n + 1 : n + _RECALLED]
                    yield c, ACCUSING.decide(c, Surroundings(before, after, findings))

    def _add_unnamed(self, c: TrapClaim) -> None:
        if not c.has("retracts"):
            self.unnamed.append((c, UNNAMED.decide(c)))
        elif (Stance.DENIED in c.said or c.has("withdraws")) and not c.has("insists"):
            # A claim may be taken back by its client ("forget Alba") or its kind ("forget the duplicate").
            clients = {reference.client for reference in c.claim.named}
            for subject, standing in self.standing.items():
                if self.subjects.records.by_id[subject].client in clients or (
                    c.said and not c.claim.references
                ):
                    standing.clear()
