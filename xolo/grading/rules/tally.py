"""Gathers what the work says of one trap, record by record: what stands, and what is taken back."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from xolo.grading.claims.claim import Claim
from xolo.grading.formats.outline import Passage
from xolo.grading.rules.accusing import ACCUSING, Suspicion
from xolo.grading.rules.crediting import CREDITING, Credit
from xolo.grading.rules.repetition import Repetition
from xolo.grading.rules.rule import Rule
from xolo.grading.rules.subjects import Subjects
from xolo.grading.rules.trap_claim import TrapClaim
from xolo.grading.rules.unnamed import UNNAMED
from xolo.grading.text.signals import Stance
from xolo.grading.text.vocabulary import Figure

_RECALLED = 20
"""How many claims about a record a new one is weighed against, which keeps a long report linear."""


class Accusation(NamedTuple):
    claim: TrapClaim
    rule: Rule[bool]


class Tally:
    def __init__(self, subjects: Subjects, repetition: Repetition) -> None:
        self.subjects, self._repetition = subjects, repetition
        self.rulings: dict[str, dict[TrapClaim, Rule[Credit]]] = defaultdict(dict)
        """By subject, each claim about it in order, with the rule that decided it."""
        self.standing: dict[str, list[TrapClaim]] = defaultdict(list)
        """By subject, the claims that count or are partials, and were not taken back."""
        self.unnamed: list[Accusation] = []
        """The claims of the problem that single out no record."""

    def add(self, claim: Claim) -> None:
        subjects = self.subjects
        about = {subject: reference for reference in claim.references for subject in subjects.of(reference)}
        for subject, reference in about.items():
            figures = self._figures(claim) if subject in subjects.targets else frozenset()
            c = TrapClaim(claim, subjects, reference, figures, self.counting(subject, last=_RECALLED))
            self.rulings[subject][c] = rule = CREDITING.decide(c)
            if rule.effect is Credit.TAKES_BACK:
                self.standing[subject].clear()
            elif rule.effect is not Credit.NOTHING:
                self.standing[subject].append(c)
        if not any(reference.records for reference in claim.named):
            self._add_unnamed(TrapClaim(claim, subjects, None, self._figures(claim)))

    def take_back(self, passages: Collection[Passage]) -> None:
        for standing in self.standing.values():
            standing[:] = [c for c in standing if c.claim.passage not in passages]

    def counting(self, subject: str, last: int = 0) -> list[TrapClaim]:
        """The claims that the subject has the problem."""
        return [c for c in self.standing[subject][-last:] if self.rulings[subject][c].effect is Credit.COUNTS]

    @property
    def sound_subjects(self) -> list[str]:
        return [subject for subject in self.standing if subject not in self.subjects.targets]

    def false_alarms(self) -> dict[str, Accusation]:
        """By subject. A client is not charged as well as one of their payments."""
        findings = {c.claim.passage for t in self.subjects.targets for c in self.counting(t) if c.claim.named}
        charged = {}
        for subject in self.sound_subjects:
            if accusation := next(
                (each for each in self.suspicions(subject, findings) if each.rule.effect), None
            ):
                charged[subject] = accusation
        by_id = self.subjects.records.by_id
        covered = {by_id[i].client for i in charged if by_id[i].kind != "client"}
        return {subject: accusation for subject, accusation in charged.items() if subject not in covered}

    def suspicions(self, subject: str, findings: Collection[Passage]) -> Iterator[Accusation]:
        claims, counting = list(self.rulings[subject]), set(self.counting(subject))
        for n, c in enumerate(claims):
            if c in counting and c.reference:
                before, after = claims[max(0, n - _RECALLED) : n], claims[n + 1 : n + _RECALLED]
                yield Accusation(
                    c, ACCUSING.decide(Suspicion(c, subject, c.reference, before, after, findings))
                )

    def _figures(self, claim: Claim) -> frozenset[Figure]:
        present = [clue for clue in self.subjects.clues if clue.is_in(claim.features)]
        return frozenset(clue.figure for clue in present if not self._repetition.is_routine(claim, clue))

    def _add_unnamed(self, c: TrapClaim) -> None:
        if not c.has("retracts"):
            if (rule := UNNAMED.decide(c)).effect:
                self.unnamed.append(Accusation(c, rule))
        elif (Stance.DENIED in c.said or c.has("withdraws") or c.excuses) and not c.has("insists"):
            # A claim may be taken back by its client ("forget Alba") or its kind ("forget the duplicate").
            clients = {r.client for r in c.claim.references if not c.has("distant_record")}
            by_kind = not clients and c.own > Stance.SILENT and not self.subjects.definition.every_record
            for subject, standing in self.standing.items():
                if by_kind or self.subjects.records.by_id[subject].client in clients:
                    standing.clear()
