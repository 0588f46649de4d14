"""How far what is said reaches: down from a heading, and on from a lead-in."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from xolo.grading.claims.claim import Claim, Context
from xolo.grading.claims.references import Reference
from xolo.grading.claims.statements import FEW_WORDS, Statement
from xolo.grading.formats.blocks import Block
from xolo.grading.text.features import Feature
from xolo.grading.text.marks import Mark
from xolo.grading.text.signals import Signal, Stance

_YEARS = 2100_00
"""A larger number is an amount."""
_PATIENCE = 2
_BARE_WORDS = 10
_ENTRY_WORDS = 35
_HANDED_ON: frozenset[Mark] = frozenset(
    {
        "fine",
        "seeming",
        "alarm",
        "action",
        "retracts",
        "planning",
        "question",
        "introduces",
        "hedge",
        "partly",
    }
)
_PERVASIVE: frozenset[Mark] = frozenset({"fine", "seeming", "retracts"})
"""These reach through a nearer heading or lead-in, where all else is replaced by it."""


class Topic(NamedTuple):
    """The records under discussion."""

    references: Sequence[Reference] = ()
    named_in: str = ""
    features: Set[Feature] = frozenset()
    signals: frozenset[Signal] = frozenset()
    marks: frozenset[Mark] = frozenset()


class LeadIn(NamedTuple):
    """What was just said, which may also be meant of the records named next."""

    context: Context
    spent: bool
    """It has had records of its own, so it can only be loosely meant of more."""
    client: str | None = None
    """The client that it was said of, if it named none of their records."""
    idle: int = 0
    """The sentences since, that named no record."""

    def reaches(self, statement: Statement) -> bool:
        same_sentence = self.context.text == statement.text
        if "ditto" in statement.marks:
            return True
        if not any(signal.alleges for signal in self.context.signals):
            return same_sentence
        elliptical = not statement.says and (same_sentence or statement.plain_words <= FEW_WORDS)
        return "others" not in statement.marks and (elliptical or not self.spent)


def inherit(claim: Claim, lead: LeadIn | None, above: Context, *, first: bool) -> None:
    """Give a claim what was said beforehand: earlier in its passage or, failing that, above it."""
    statement = claim.statement
    if lead and lead.client and {r.client for r in claim.named if r.records} == {lead.client}:
        # "Carreón underpaid. INV-12 was for..." goes on to say which of its records.
        claim.context = lead.context._replace(marks=lead.context.marks | (above.marks & _PERVASIVE))
        firm = claim.has("short")
    elif lead and lead.reaches(statement):
        said = lead.context
        announced = "introduces" in said.marks and said.text == statement.text
        also_above = above.signals if _is_weak(said.signals) and not announced else frozenset()
        marks = said.marks | (above.marks & (_PERVASIVE | {"loose_context"} if also_above else _PERVASIVE))
        claim.context = Context(said.signals | also_above, marks, above.text if also_above else said.text)
        follows = said.text != statement.text and claim.has("short") and not first
        listed = is_bare(claim) and any(reference.exact for reference in claim.named)
        firm = claim.has("ditto") or (not lead.spent and (announced or follows or listed))
    else:
        claim.context = above
        block = claim.passage.block
        is_entry = block.kind == "row" or block.text.count(" ") < _ENTRY_WORDS
        firm = is_entry and claim.has("short") and (first or not statement.opens_sentence)
    if not firm or (claim.has("ledger") and claim.under("prose")):
        claim.marks.add("loose_context")


def is_bare(claim: Claim) -> bool:
    """A line of its own that only lists a record."""
    return not claim.alleges and claim.has("short") and claim.passage.block.text.count(" ") < _BARE_WORDS


def lead_after(claim: Claim, lead: LeadIn | None) -> LeadIn | None:
    statement = claim.statement
    listing = lead and "introduces" in lead.context.marks and lead.context.text == claim.text and claim.named
    if claim.has("aside", "ditto") or (listing and claim.alleges):
        return lead
    if claim.alleges or (claim.has("introduces") and statement.says):
        announces = claim.has("distant_record", "introduces") and not claim.has("heading_record")
        spent = bool(claim.named) or (bool(claim.references) and not announces)
        signals = frozenset(claim.signals)
        if lead and not lead.spent and claim.alleges and _is_weak(signals):
            # A hint adds to what was announced, and does not use it up.
            illustrates = not {s.trap for s in signals}.isdisjoint(s.trap for s in lead.context.signals)
            if (illustrates and not claim.has("heading_record")) or not spent:
                signals, spent = signals | lead.context.signals, False
        client = claim.references[0].client if [r.records for r in claim.named] == [frozenset()] else None
        return LeadIn(Context(signals, _HANDED_ON & claim.marks, claim.text), spent, client)
    if lead is None or claim.has("others"):
        return None
    later = lead.context.text != claim.text
    traps = {signal.trap for signal in lead.context.signals}
    answered = claim.has("fine") or any(s.trap in traps and s.stance <= Stance.SOUND for s in claim.signals)
    if answered and (later or lead.spent):
        return None
    if later and claim.named:
        return lead._replace(spent=lead.spent or not claim.has("short"), client=None)
    idle = lead.idle + (later and statement.opens_sentence)
    return lead._replace(idle=idle) if idle <= _PATIENCE else None


def topic_after(claim: Claim, topic: Topic) -> Topic:
    if claim.has("others") and not claim.references:
        # A remark on "the rest" may be a brief one, so a single subject is kept, at a distance.
        return (
            topic._replace(marks=topic.marks | {"distant_record"}) if len(topic.references) == 1 else Topic()
        )
    if claim.has("aside") or not (claim.references or claim.signals):
        return topic
    same_clients = {r.client for r in claim.references} == {r.client for r in topic.references}
    features = claim.statement.features | topic.features if same_clients else claim.statement.features
    signals = frozenset(claim.signals) or (topic.signals if claim.has("earlier_record") else frozenset())
    return Topic(claim.references, claim.named_in, features, signals, frozenset(claim.marks))


def topic_below(block: Block, claims: list[Claim], above: Topic, features: Set[Feature]) -> Topic:
    last = [claim for claim in claims if claim.text == claims[-1].text]
    naming = [c for c in (last if block.kind == "paragraph" else claims) if not c.has("distant_record")]
    references = list(dict.fromkeys(reference for claim in naming for reference in claim.references))
    return Topic(references, block.text, features) if references else above._replace(features=features)


def context_below(block: Block, claims: list[Claim], above: Context) -> Context:
    """The nearest thing said wins, so "Not yet due" under "Receivables" is not also a debt."""
    last = [claim for claim in claims if claim.text == claims[-1].text]
    governing = _governing(claims, last, leads_in=block.kind == "paragraph" or block.text.endswith(":"))
    marks = _HANDED_ON.intersection(mark for claim in governing or last for mark in claim.marks)
    is_prose = block.kind != "heading" and block.text.endswith(".")
    if not governing:
        return above._replace(marks=above.marks | (marks - {"alarm", "action"} if is_prose else marks))
    amounts = {
        feature for feature in last[0].statement.features if isinstance(feature, int) and feature > _YEARS
    }
    if len(amounts) > 1 or any(claim.has("partly") for claim in last):
        marks |= {"partly"}  # "They owe $900, and $300 is overdue:"
    if is_prose and not any(claim.has("anaphor") for claim in governing):
        marks |= {"prose"}
    if any(r.records for claim in governing if not claim.has("distant_record") for r in claim.references):
        marks |= {"loose_context"}
    signals = frozenset(signal for claim in governing for signal in claim.signals)
    alleged = {signal.trap for signal in signals if signal.alleges}
    faint = "fine" not in marks and all(signal.is_faint for signal in signals)
    kept = {signal for signal in above.signals if signal.alleges and (faint or signal.trap in alleged)}
    marks |= above.marks if kept else above.marks & _PERVASIVE
    return Context(signals | kept, marks, above.text if kept and _is_weak(signals) else governing[-1].text)


def _governing(claims: list[Claim], last: list[Claim], *, leads_in: bool) -> list[Claim]:
    """A heading speaks as a whole. A lead-in speaks by its last sentence, unless that says little."""
    speaking = [claim for claim in claims if claim.signals or claim.has("fine")]
    alleging = [claim for claim in speaking if claim.alleges]
    if not leads_in:
        return alleging or speaking
    closing = [claim for claim in speaking if claim in last]
    faint = all(s.is_faint for claim in closing for s in claim.signals)
    if faint and not any(claim.has("fine") for claim in closing):
        return closing + [claim for claim in alleging if claim not in closing][-1:]
    return closing


def _is_weak(signals: Set[Signal]) -> bool:
    return all(signal.stance < Stance.STATED for signal in signals)
