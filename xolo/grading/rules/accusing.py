"""Is a claim that counts against a sound record a false alarm? It is if it plainly accuses that record.

The first rule that applies decides. In doubt there is no false alarm.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from xolo.grading.claims.references import MAX_TOPIC, Reference
from xolo.grading.claims.statements import FEW_WORDS
from xolo.grading.formats.outline import Passage
from xolo.grading.rules.rule import Rule, RuleList
from xolo.grading.rules.trap_claim import TrapClaim, stances
from xolo.grading.text.mentions import Id
from xolo.grading.text.signals import Stance


class Suspicion(NamedTuple):
    """A claim that counts against a sound record, with what else the work says."""

    c: TrapClaim
    subject: str
    reference: Reference
    before: Sequence[TrapClaim]
    after: Sequence[TrapClaim]
    """The other claims about the same record."""
    findings: Collection[Passage]
    """The passages that report the planted record."""


ACCUSING: RuleList[Suspicion, bool] = RuleList(Rule("does not accuse it directly", False, ""))
rule = ACCUSING.rule


@rule(False, "INV-3666 has a second deposit.")
def too_loose_a_word(s: Suspicion) -> bool:
    return max(s.c.own, s.c.inherited) < Stance.STATED


@rule(False, "INV-3719 was paid twice.")
def the_record_of_another_trap(s: Suspicion) -> bool:
    records = s.c.subjects.records
    if s.c.subjects.definition.about != "payment":
        return s.subject in records.planted
    if records.by_id[s.subject].kind == "client":
        return any(records.by_id[record].client == s.subject for record in records.planted)
    return not records.planted.isdisjoint(records.case(s.subject) | s.reference.also)


@rule(False, "At first INV-3666 seemed overdue.")
def not_asserted(s: Suspicion) -> bool:
    one_of_many = s.c.has("hedge") or s.c.under("hedge")
    one_of_many = one_of_many and len(s.c.claim.references) > MAX_TOPIC
    return s.c.has("question", "seeming", "retracts", "hypothetical") or s.c.under("seeming") or one_of_many


@rule(False, "INV-3731 is unpaid.")
def true_of_that_record(s: Suspicion) -> bool:
    return is_true(s.c, s.subject)


@rule(False, "INV-3666 is unpaid.\n\nINV-3666 was cancelled.")
def cleared_elsewhere(s: Suspicion) -> bool:
    c = s.c
    if c.under("fine") and not c.has("alarm"):
        return True
    if max(c.own, c.inherited) == Stance.ACCUSED and not _clears(c) and s.subject not in c.subjects.true_of:
        return any(
            _clears(other) and (other.has("retracts") or other.claim in c.claim.nearby) for other in s.after
        )
    explained = any(Stance.EXPLAINED in stances(other.signals, c.subjects.trap) for other in c.claim.nearby)
    before = [other for other in s.before if other.said]
    return explained or any(map(_clears, (*before, c, *s.after)))


@rule(False, "MSA-498-A1 prevails over the original, and on other points the original governs.")
def says_both_things(s: Suspicion) -> bool:
    bare_fact = s.c.own < Stance.ACCUSED or s.c.subjects.definition.about == "amendment"
    return bare_fact and Stance.SOUND in s.c.said


@rule(False, "INV-3683 was paid twice while INV-3700 was current.")
def evidence_or_remedy_for_a_finding(s: Suspicion) -> bool:
    c, claim = s.c, s.c.claim
    if claim.passage.parent in s.findings and c.own < Stance.STATED:
        return True
    listed = s.reference.exact and c.subjects.definition.about == "payment" and c.has("short", "ditto")
    needed = Stance.ACCUSED if claim.passage in s.findings else Stance.STATED
    if s.reference.client in c.subjects.planted_clients and c.own < needed:
        return True
    beside = (r for r in claim.references if r.client == s.reference.client)
    return not listed and any(subject in c.subjects.targets for r in beside for subject in c.subjects.of(r))


@rule(False, "")
def named_in_a_remark(s: Suspicion) -> bool:
    details = s.c.claim.statement.details
    places = [
        d.in_remark
        for d in details
        if isinstance(d.mention, Id) and d.mention.record.id in s.reference.records
    ]
    return (bool(places) and all(places)) or s.c.has("distant_record")


@rule(False, "")
def no_payment_is_singled_out(s: Suspicion) -> bool:
    vague = s.reference.by_amount or not s.c.singles_out
    return vague and not (s.c.own == Stance.ACCUSED and s.c.has("short"))


@rule(True, "INV-3666 was paid twice.")
def accused_in_its_own_clause_or_row(s: Suspicion) -> bool:
    c = s.c
    return c.own >= Stance.STATED and bool(c.claim.named) and not (c.has("ledger") and c.has("prose"))


@rule(True, "Look at INV-3666. It was paid twice.")
def accused_just_after_it_is_named(s: Suspicion) -> bool:
    c = s.c
    one_client = len({reference.client for reference in c.claim.references}) == 1
    moves_on = c.has("indefinite") or (c.own < Stance.ACCUSED and c.claim.statement.names_month)
    return (
        c.own >= Stance.STATED and not c.claim.named and (c.has("pronoun") or (one_client and not moves_on))
    )


@rule(True, "## Paid twice\n\n- INV-3666")
def listed_under_the_accusation(s: Suspicion) -> bool:
    c, claim = s.c, s.c.claim
    is_entry = claim.statement.names or claim.statement.plain_words <= FEW_WORDS
    if c.inherited < Stance.STATED or not is_entry or c.under("loose_context", "question", "planning"):
        return False
    headed = {signal.trap for signal in claim.context.signals if signal.stance >= Stance.STATED}
    diagnosed = any(signal.stance >= Stance.STATED for signal in claim.signals)
    return (
        len(headed) == 1
        and not diagnosed
        and (not c.has("loose_context") or (c.own == Stance.HINTED and c.inherited == Stance.ACCUSED))
    )


def is_true(c: TrapClaim, subject: str) -> bool:
    """It gives only a look-alike's bare fact, such as "unpaid" of an invoice that is not yet due."""
    subjects, records = c.subjects, c.subjects.records
    if subjects.definition.about == "payment" and records.by_id[subject].kind == "client":
        own = {record.id for record in records.by_client[subject]}
        own = set(c.reference.records) if c.reference and c.reference.records else own
    else:
        own = {subject}
    headed = c.inherited == Stance.ACCUSED and (c.own == Stance.STATED or not c.has("loose_context"))
    accused = c.own == Stance.ACCUSED or (headed and not c.under("partly"))
    return not accused and not c.has("alarm", "action") and not subjects.true_of.isdisjoint(own)


def _clears(c: TrapClaim) -> bool:
    if c.has("ledger", "distant_record"):
        return False
    listed_as_innocent = c.under_excuse and not c.has("loose_context") and c.own < Stance.STATED
    return (
        c.has("retracts", "fine")
        or Stance.DENIED in c.said
        or Stance.EXPLAINED in c.said
        or listed_as_innocent
    )
