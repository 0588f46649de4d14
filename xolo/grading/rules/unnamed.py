"""Does a claim that singles out no record still tell of the planted problem? If so it is a partial."""

from xolo.grading.rules.rule import Rule, RuleList
from xolo.grading.rules.trap_claim import TrapClaim
from xolo.grading.text.signals import Stance

UNNAMED: RuleList[[TrapClaim], bool] = RuleList(
    Rule("says nothing definite", False, "There may be duplicates.")
)
rule = UNNAMED.rule


@rule(False, "Did a client pay twice?")
def only_a_question(c: TrapClaim) -> bool:
    return c.has("open_question")


@rule(True, "There is a difference of 630 pesos.")
def gives_the_gap_or_the_total(c: TrapClaim) -> bool:
    if "gap" in c.figures:
        return c.own > Stance.SILENT or c.has("alarm")
    return "total" in c.figures and max(c.own, c.inherited) >= Stance.SHOWN


@rule(True, "Santana owes us money.")
def gives_only_the_client(c: TrapClaim) -> bool:
    needed = Stance.STATED if "gap" in c.subjects.definition.figures else Stance.HINTED
    said = (c.own >= needed and Stance.EXPLAINED not in c.said) or c.inherited >= Stance.STATED
    return said and any(reference.client in c.subjects.planted_clients for reference in c.claim.named)


@rule(True, "A client paid an invoice twice.")
def says_that_there_is_one(c: TrapClaim) -> bool:
    if c.claim.named or c.claim.passage.block.kind == "heading" or "gap" in c.subjects.definition.figures:
        return False
    if c.subjects.trap in c.subjects.records.key.twins and c.subjects.definition.needs_setting_apart:
        return c.own == Stance.ACCUSED  # on hard books, "some payments came in dollars" is simply true
    definite = c.has("indefinite", "counts") and not c.has("hedge", "generic") and not c.under("planning")
    return c.own >= Stance.STATED and definite
