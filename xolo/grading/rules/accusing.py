"""Is a claim that counts against a sound record a false alarm? It is if it plainly accuses that record.

The first rule that applies decides. In doubt there is no false alarm.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from xolo.grading.claims.references import MAX_TOPIC
from xolo.grading.claims.statements import ENTRY_WORDS, FEW_WORDS
from xolo.grading.formats.outline import Passage
from xolo.grading.rules.rule import Rule, RuleList
from xolo.grading.rules.trap_claim import TrapClaim, stances
from xolo.grading.text.signals import Stance
from xolo.grading.text.tokens import Number


class Surroundings(NamedTuple):
    """What else the work says."""

    before: Sequence[TrapClaim]
    after: Sequence[TrapClaim]
    """The other claims about the same record."""
    findings: Collection[Passage]
    """The passages that report the planted record."""


ACCUSING: RuleList[[TrapClaim, Surroundings], bool] = RuleList(
    Rule("does not accuse it directly", False, "INV-3666 is for January. May is still unpaid.")
)
rule = ACCUSING.rule


@rule(False, "INV-3666 has a second deposit.")
def too_loose_a_word(c: TrapClaim, _: Surroundings) -> bool:
    return max(c.own, c.inherited) < Stance.STATED


@rule(False, "INV-3719 was paid twice.")
def the_record_of_another_trap(c: TrapClaim, _: Surroundings) -> bool:
    records = c.subjects.records
    if not c.subjects.is_of_payments:
        return c.subject in records.planted
    possible = records.case(c.subject) | c.reference.also
    return not records.planted.isdisjoint(possible) or c.subject in records.planted_clients


@rule(False, "At first INV-3666 seemed overdue.")
def not_asserted(c: TrapClaim, _: Surroundings) -> bool:
    one_of_many = c.has("hedge") and len(c.claim.references) > MAX_TOPIC
    supposed = c.has("hypothetical") or (c.has("condition") and c.own < Stance.ACCUSED)
    return c.has("question", "seeming", "retracts") or c.under("seeming") or one_of_many or supposed


@rule(False, "INV-3731 is unpaid.")
def true_of_that_record(c: TrapClaim, _: Surroundings) -> bool:
    return c.is_true_of_lookalike


@rule(False, "INV-3666 was cancelled.\n\nINV-3666 is unpaid.")
def explained_or_cleared(c: TrapClaim, around: Surroundings) -> bool:
    is_entry = c.claim.passage.block.kind != "paragraph"
    reassures = c.own < Stance.ACCUSED or any(s.reassures for other in c.claim.nearby for s in other.signals)
    if _clears(c) or (is_entry and reassures and c.under("fine") and not c.blames):
        return True
    if max(c.own, c.inherited) == Stance.ACCUSED and c.subject not in c.subjects.true_of:
        return any(_clears(other) for other in around.after if other.claim in c.claim.nearby)
    nearby = stances((signal for other in c.claim.nearby for signal in other.signals), c.subjects.trap)
    explained = Stance.EXPLAINED in nearby or Stance.DENIED in nearby
    return explained or any(_clears(other) for other in (*around.before, *around.after) if other.said)


@rule(False, "INV-3666 was unpaid in January and is now paid in full.")
def says_both_things(c: TrapClaim, _: Surroundings) -> bool:
    if c.own < Stance.ACCUSED:
        return Stance.SOUND in c.said or any(signal.stance == Stance.EXPLAINED for signal in c.claim.signals)
    # Which paper prevails is easily read backwards, so a sentence that says both accuses neither.
    return c.subjects.definition.about == "amendment" and Stance.SOUND in c.said


@rule(False, "## INV-3683 was paid twice\n\n- Use it for INV-3700")
def evidence_or_remedy_for_a_finding(c: TrapClaim, around: Surroundings) -> bool:
    client, passage = c.reference.client, c.claim.passage
    is_listed = (
        c.claim.statement.plain_words <= 1 and not c.claim.context.about and passage not in around.findings
    )
    if client in c.subjects.planted_clients and not is_listed:
        is_described = not c.reference.exact and len(c.claim.references) > 1
        return is_described or c.own < (Stance.ACCUSED if passage in around.findings else Stance.STATED)
    return passage.parent in around.findings and c.own < Stance.STATED


@rule(False, "Benítez was billed too little from May (INV-3715): $11,832 remains to be collected from them.")
def the_amount_is_not_that_records(c: TrapClaim, _: Surroundings) -> bool:
    """An invoice is unpaid by its whole amount, so a sentence with another amount is on another matter."""
    amounts = [
        d.mention for d in c.claim.statement.details if isinstance(d.mention, Number) and d.mention.is_amount
    ]
    own = c.subjects.records.by_id[c.subject].amounts
    fits = any(abs(amount.cents - value) <= amount.slack for amount in amounts for value in own)
    return (
        "total" in c.subjects.definition.figures
        and c.own == Stance.STATED
        and not c.has("short")
        and bool(amounts)
        and not fits
    )


@rule(False, "The 60,320 is overdue.")
def no_record_is_singled_out(c: TrapClaim, _: Surroundings) -> bool:
    if c.reference.by_amount or c.has("distant_record"):
        return True
    is_client = c.subjects.records.by_id[c.subject].kind == "client"
    if not is_client or c.subjects.definition.about == "client":
        return False
    if c.subjects.is_of_payments and c.reference.records:  # two invoices of that client fit
        return False
    return not (c.own == Stance.ACCUSED and c.has("short") and c.claim.statement.names)


@rule(True, "INV-3666 was paid twice.")
def accused_in_its_own_clause_or_row(c: TrapClaim, _: Surroundings) -> bool:
    return c.own >= Stance.STATED and bool(c.claim.named) and not (c.has("ledger") and c.has("prose"))


@rule(True, "I looked at INV-3666. It was paid twice.")
def accused_just_after_it_is_named(c: TrapClaim, _: Surroundings) -> bool:
    if c.own < Stance.STATED or c.claim.named or c.claim.statement.names_month:  # "May is still unpaid"
        return False
    return c.has("pronoun") or len({reference.client for reference in c.claim.references}) == 1


@rule(True, "## Paid twice\n\n- INV-3666")
def listed_under_the_accusation(c: TrapClaim, _: Surroundings) -> bool:
    statement, context = c.claim.statement, c.claim.context
    if (
        not c.is_listed_under_it
        or c.claim.is_under_other_records
        or c.under("question", "planning", "condition")
    ):
        return False
    if c.has("ledger") and context.text.endswith("."):  # a note above a sheet: "A minus is an overpayment."
        return False
    if c.claim.passage.block.kind == "paragraph" and statement.text != context.text:
        # As in "Overdue. F-1 is the one."
        is_labelled = context.text.count(" ") < FEW_WORDS and context.text in c.claim.passage.block.text
        return is_labelled or statement.wording.count(" ") < FEW_WORDS or c.own == Stance.HINTED
    return statement.plain_words <= (ENTRY_WORDS if statement.names else FEW_WORDS)


def _clears(c: TrapClaim) -> bool:
    return c.has("fine", "passed") or not c.said.isdisjoint({Stance.DENIED, Stance.EXPLAINED})
