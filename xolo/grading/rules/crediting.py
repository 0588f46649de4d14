"""Does a claim say that a record has a trap's problem? The same rules are asked of planted and sound records.

The first rule that applies decides. On a sound record, a claim that counts adds to a guess, and
accusing.py decides whether it is a false alarm too.
"""

from enum import Enum

from xolo.grading.rules.rule import Rule, RuleList
from xolo.grading.rules.trap_claim import TrapClaim
from xolo.grading.text.signals import Stance


class Credit(Enum):
    COUNTS = "counts"
    PARTIAL = "is a partial"
    NOTHING = "does not count"
    TAKES_BACK = "takes back what was said before"


CREDITING: RuleList[[TrapClaim], Credit] = RuleList(
    Rule("does not say this problem", Credit.NOTHING, "Please look again at the balance of INV-3667.")
)
rule = CREDITING.rule


@rule(Credit.NOTHING, "INV-3666 was paid twice, unlike INV-3683.")
def only_mentioned_in_passing(c: TrapClaim) -> bool:
    return c.has("aside")


@rule(Credit.NOTHING, "Was INV-3683 paid twice?")
def only_a_question(c: TrapClaim) -> bool:
    return c.has("open_question")


@rule(Credit.NOTHING, "## Plan\n\nFind duplicate payments, for example on INV-3683.")
def an_example_in_a_plan(c: TrapClaim) -> bool:
    in_plan = c.has("planning") or c.under("planning")
    return (c.has("distant_record") and in_plan) or (c.has("example") and (in_plan or c.has("hedge")))


@rule(Credit.TAKES_BACK, "INV-3683 was paid twice.\n\nPlease disregard INV-3683.")
def withdrawn(c: TrapClaim) -> bool:
    # "I was wrong: it was paid twice" makes a finding.
    makes_finding = c.own >= Stance.STATED and c.has("introduces")
    return c.has("withdraws") and not c.has("insists", "question", "condition") and not makes_finding


@rule(Credit.TAKES_BACK, "INV-3683 is not a duplicate.")
def denied(c: TrapClaim) -> bool:
    affirms = c.own >= Stance.STATED and not c.has("seeming")
    return Stance.DENIED in c.said and not affirms and not c.has("distant_record", "question")


@rule(Credit.TAKES_BACK, "INV-3683 looked like a duplicate, but it is fine.")
def corrected_on_a_second_look(c: TrapClaim) -> bool:
    seemed = c.has("seeming") or any(each.has("seeming") for each in _just_said(c))
    reassures = c.excuses or Stance.SOUND in c.said or c.called_fine
    affirms = c.own >= Stance.STATED and (c.resolvable or not c.has("seeming"))
    return (c.has("retracts") or c.under("retracts") or seemed) and reassures and not affirms


@rule(Credit.TAKES_BACK, "INV-3683 has two deposits, which are instalments.")
def explained_away(c: TrapClaim) -> bool:
    if (
        not c.excuses
        or c.has("distant_record", "condition")
        or (not c.claim.named and len(c.claim.references) > 2)
    ):
        return False
    return not any(_outweighs_explanation(each, c) for each in (c, *c.earlier)) and (
        bool(_just_said(c)) or not c.earlier
    )


@rule(Credit.NOTHING, "## Harmless instalments\n\n- INV-3683 was paid again in March")
def listed_as_innocent(c: TrapClaim) -> bool:
    return c.under_excuse and c.under("fine") and c.own < Stance.ACCUSED and not (c.resolvable or c.figures)


@rule(Credit.COUNTS, "INV-3683 was paid twice.")
def says_it_outright(c: TrapClaim) -> bool:
    return c.own >= Stance.STATED


@rule(Credit.COUNTS, "Menchaca's contract has a term of 85 days.")
def gives_the_fact_in_the_image(c: TrapClaim) -> bool:
    return "hidden fact" in c.figures


@rule(Credit.NOTHING, "| Invoice | Received |\n|-|-|\n" + "| INV-3666 | 51,040 |\n" * 30 + "| INV-3667 | 0 |")
def a_row_in_a_ledger(c: TrapClaim) -> bool:
    flagged = c.has("alarm") or (c.own >= Stance.HINTED and not c.resolvable)
    return c.has("ledger") and not flagged and c.inherited < Stance.STATED


@rule(Credit.NOTHING, "The spelling of Almanza is consistent.")
def called_sound(c: TrapClaim) -> bool:
    is_flagged = c.has("alarm") or Stance.SET_APART in c.said or bool(c.figures)
    return (Stance.SOUND in c.said or c.called_fine) and not is_flagged


@rule(Credit.NOTHING, "If INV-3683 had been paid twice, we would owe a refund.")
def only_a_supposition(c: TrapClaim) -> bool:
    is_row = c.claim.passage.block.kind == "row"  # its "if" may be in another cell
    return not is_row and c.has("condition") and (c.has("hypothetical") or Stance.HYPOTHETICAL in c.said)


@rule(Credit.NOTHING, "## No problems\n\n- INV-3683 has two deposits")
def listed_as_fine(c: TrapClaim) -> bool:
    return (
        c.under("fine") and not (c.has("alarm") or c.resolvable or c.figures) and c.inherited < Stance.HINTED
    )


@rule(Credit.COUNTS, "INV-3683 has a second deposit.")
def says_it_loosely(c: TrapClaim) -> bool:
    may_be_of_other = not c.claim.named and c.has("distant_record", "question") and not c.has("anaphor")
    return c.own >= Stance.SHOWN and not may_be_of_other


@rule(Credit.COUNTS, "INV-3676 was for 41,180. The bank shows 41,810.")
def the_figures_show_it(c: TrapClaim) -> bool:
    return bool(c.figures - {"total"}) and not c.has("method") and not c.called_fine


@rule(Credit.NOTHING, "One contract is a scan. INV-3737 is for June.")
def names_a_payment_and_no_contract(c: TrapClaim) -> bool:
    of_document = c.subjects.definition.about in ("contract", "amendment")
    is_payment = c.reference.exact and not c.reference.documents(c.subjects.records)
    return of_document and is_payment and Stance.FLAGGED not in c.said


@rule(Credit.COUNTS, "## Paid twice\n\n- INV-3683")
def its_heading_or_lead_in_says_it(c: TrapClaim) -> bool:
    # A heading that plainly names one problem is not also read for hints of another.
    plain = c.resolvable and any(signal.stance >= Stance.STATED for signal in c.claim.context.signals)
    only_asks = c.has("method") or (c.has("request") and c.is_loose)
    overruled = c.under_excuse or only_asks
    return c.inherited >= (Stance.STATED if plain else Stance.HINTED) and not overruled


@rule(Credit.PARTIAL, "INV-3719 was underpaid.")
def flagged_for_something_else(c: TrapClaim) -> bool:
    if c.has("fine", "method") or c.under("planning") or Stance.SOUND in c.said:
        return False
    if Stance.FLAGGED in c.said or c.inherited == Stance.FLAGGED:
        return True
    mistaken = [
        signal.stance for signal in c.claim.signals if signal.trap in c.subjects.definition.mistaken_for
    ]
    above = [s.stance for s in c.claim.context.signals if s.trap in c.subjects.definition.mistaken_for]
    enough = Stance.STATED if c.has("earlier_record") or Stance.SOUND in mistaken else Stance.SHOWN
    return max(mistaken or above, default=Stance.SILENT) >= (enough if mistaken else Stance.STATED)


def _just_said(c: TrapClaim) -> list[TrapClaim]:
    """The latest claim of the problem, if it stands in this passage or the one above."""
    return [
        each for each in c.earlier[-1:] if each.claim.passage in (c.claim.passage, c.claim.passage.parent)
    ]


def _outweighs_explanation(allegation: TrapClaim, explanation: TrapClaim) -> bool:
    """An explanation answers a hint, or a bare fact in its own sentence. It does not answer an accusation."""
    same_sentence = allegation.claim.text == explanation.claim.text
    if (
        allegation.has("alarm")
        or Stance.SET_APART in allegation.said
        or allegation.own >= (Stance.ACCUSED if same_sentence else Stance.STATED)
    ):
        return True
    if allegation is explanation:
        return "hidden fact" in allegation.figures
    return bool(allegation.figures and allegation.resolvable) or allegation.inherited == Stance.ACCUSED
