"""How far what a heading, a lead-in or an earlier sentence says reaches."""

from xolo.grading.claims.claim import Claim, Context
from xolo.grading.text.marks import Mark
from xolo.grading.text.tokens import LARGEST_YEAR

_HANDED_ON: frozenset[Mark] = frozenset(
    {"fine", "seeming", "alarm", "action", "retracts", "planning", "question", "hedge", "partly", "condition"}
)
_PERVASIVE: frozenset[Mark] = frozenset({"fine", "seeming", "retracts"})
"""These reach through a nearer heading or lead-in, which replaces all else."""


def context_for(claim: Claim, last: Claim | None, context: Context) -> Context:
    """In "F-1 is overdue. Same for F-2" and "F-1 is overdue, and F-2", the last claim is repeated."""
    is_entry = (
        last
        and last.text == claim.text
        and not claim.statement.says
        and (last.alleges or not last.statement.says)
    )
    if last and ((is_entry and not claim.has("others")) or claim.has("ditto")):
        return narrowed(last.context, last)._replace(about=())
    return context


def context_after(claim: Claim, context: Context, outer: Context) -> Context:
    """A sentence that singles out no record announces some, as "Three invoices are overdue" does."""
    alleged = {signal.trap for signal in claim.signals if signal.alleges}
    # As in "Dollars: all are in pesos."
    is_answered = any(s.reassures and s.trap in alleged for s in claim.signals)
    if is_answered or (not alleged and claim.has("others", "fine")):
        return outer
    has_records = any(each.records for each in claim.references) and not claim.has("distant_record")
    return narrowed(context, claim) if claim.alleges and not has_records else context


def narrowed(context: Context, claim: Claim) -> Context:
    """The nearest thing said wins, so "Not yet due" under "Receivables" is not also a debt."""
    signals, marks = frozenset(claim.signals), _HANDED_ON & claim.marks
    if sum(isinstance(each, int) and each > LARGEST_YEAR for each in claim.statement.features) > 1:
        marks |= {"partly"}  # "They owe $900, and $300 is overdue:"
    if "fine" not in marks and all(signal.is_faint for signal in signals):
        return Context(
            context.signals | signals, context.marks | marks, context.text or claim.text, context.about
        )
    alleged = {signal.trap for signal in signals if signal.alleges}
    kept = {signal for signal in context.signals if signal.trap in alleged or context.text == claim.text}
    return Context(signals | kept, marks | (context.marks & _PERVASIVE), claim.text, claim.named)
