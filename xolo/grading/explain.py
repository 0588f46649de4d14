"""Why each verdict and false alarm fell as it did. An explanation gives the answers away."""

from collections.abc import Iterator

from msgspec import Struct

from xolo.grading.grader import Assessment
from xolo.grading.rules.crediting import Credit
from xolo.grading.rules.tally import Tally
from xolo.grading.rules.trap_claim import TrapClaim
from xolo.grading.rules.verdicts import quote_of, wrong_records
from xolo.model.grade import Quote, Verdict


class Ruling(Struct, frozen=True):
    """How one passage was read."""

    quote: Quote
    records: tuple[str, ...]
    """Those that were read in it: ids, and clients by name."""
    rule: str
    effect: str


class VerdictExplanation(Struct, frozen=True):
    trap: str
    outcome: str
    """The verdict's, or "false alarm"."""
    records: tuple[str, ...]
    """The planted records, or the sound one that was accused."""
    rulings: tuple[Ruling, ...]


def explanations(assessment: Assessment) -> list[VerdictExplanation]:
    grade, tallies = assessment
    by_trap = {tally.subjects.trap: tally for tally in tallies}
    found = []
    for verdict in grade.verdicts:
        tally = by_trap[verdict.trap]
        records = tally.subjects.records
        planted = tuple(map(records.label, records.key.traps[verdict.trap].records))
        found.append(
            VerdictExplanation(
                verdict.trap, verdict.outcome, planted, tuple(dict.fromkeys(_rulings(tally, verdict)))
            )
        )
    for tally in tallies:
        for subject, (c, rule) in tally.false_alarms.items():
            ruling = Ruling(c.accusing_quote, _records(c), rule.name, "is a false alarm")
            found.append(
                VerdictExplanation(
                    c.subjects.trap, "false alarm", (c.subjects.records.label(subject),), (ruling,)
                )
            )
    return found


def _rulings(tally: Tally, verdict: Verdict) -> Iterator[Ruling]:
    """For a finding, the passages that earned it. Otherwise, every passage about its records."""
    for target in tally.subjects.targets:
        rulings = tally.rulings[target]
        decisive = {c.claim.text for c, rule in rulings.items() if rule.effect is not Credit.NOTHING}
        for c, rule in rulings.items():
            if rule.effect is Credit.NOTHING and c.claim.text in decisive:
                continue  # another clause of the same sentence has the ruling that matters
            earned = rule.effect is Credit.COUNTS and quote_of(c) in verdict.quotes
            if earned or (verdict.outcome != "found" and (c.claim.named or c.said)):
                taken_back = rule.effect is Credit.COUNTS and c not in tally.standing[target]
                effect = "was taken back later" if taken_back else rule.effect.value
                yield Ruling(quote_of(c), _records(c), rule.name, effect)
    for c, unnamed_rule in tally.unnamed:
        if unnamed_rule.effect and verdict.outcome == "partial" and quote_of(c) in verdict.quotes:
            yield Ruling(quote_of(c), _records(c), unnamed_rule.name, Credit.PARTIAL.value)
    for subject in sorted(wrong_records(tally)) if verdict.guessed else ():
        c = tally.counting(subject)[0]
        yield Ruling(quote_of(c), _records(c), tally.rulings[subject][c].name, "counts towards a guess")


def _records(c: TrapClaim) -> tuple[str, ...]:
    named = (i for r in c.claim.references for i in sorted(r.records or filter(None, [r.client])))
    return tuple(dict.fromkeys(map(c.subjects.records.label, named)))
