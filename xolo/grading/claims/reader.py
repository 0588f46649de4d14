"""Follows one piece of work from statement to statement, and turns each into a claim."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from xolo.grading.claims.cells import CellReader
from xolo.grading.claims.claim import Claim, Context
from xolo.grading.claims.context import (
    LeadIn,
    Topic,
    context_below,
    inherit,
    is_bare,
    lead_after,
    topic_after,
    topic_below,
)
from xolo.grading.claims.references import MAX_TOPIC, Reference, elsewhere, resolve
from xolo.grading.claims.rows import row_statements
from xolo.grading.claims.statements import FEW_WORDS, Statement, statements_in
from xolo.grading.formats.outline import Passage
from xolo.grading.text.features import Unit
from xolo.grading.text.marks import Mark
from xolo.grading.text.records import Records
from xolo.grading.text.signals import Signal, Stance

_SHORT = 9
_LABEL_WORDS = 7
_LEDGER_SHARE = 3
"""A list with an entry for one invoice in every three, or more, is a ledger and not a list of findings."""


class ClaimReader:
    def __init__(self, records: Records, passages: Sequence[Passage]) -> None:
        self._records, self._passages = records, passages
        self._cells = CellReader(records, (passage.block for passage in passages))
        self._parents = {passage.parent for passage in passages}
        self._handed_down: dict[Passage | None, tuple[Topic, Context]] = {None: (Topic(), Context())}
        self._left_off: dict[Passage | None, tuple[Topic, LeadIn | None]] = {}
        """By parent: where its latest child left off."""

    def claims(self) -> Iterator[Claim]:
        read = {passage: self._statements(passage) for passage in self._passages}
        entries = Counter(passage.parent for passage, found in read.items() if _is_entry(found[0]))
        for passage, found in read.items():
            in_ledger = entries[passage.parent] * _LEDGER_SHARE >= len(self._records.key.invoices)
            yield from self._passage(passage, found, in_ledger=in_ledger)

    def _statements(self, passage: Passage) -> list[Statement]:
        if passage.block.kind == "row":
            return row_statements(passage.block, self._cells)
        return statements_in(passage.block.text, self._records)

    def _passage(self, passage: Passage, found: list[Statement], *, in_ledger: bool) -> list[Claim]:
        above, context = self._handed_down[passage.parent]
        topic, lead = self._from_neighbour(passage, found)
        units = {feature for each in found for feature in each.features if isinstance(feature, Unit)}
        claims: list[Claim] = []
        for statement, following in zip_longest(found, found[1:]):
            references, named_in, marks = self._subject(statement, topic, above, first=not claims)
            if "earlier_record" in marks and _introduces_records(statement, following):
                references, marks = [], set(statement.marks)
            if statement.plain_words <= _SHORT:
                marks.add("short")
            if in_ledger and _is_entry(found[0]):
                marks.add("ledger")
            features = statement.features | units if statement.features else set()
            discussed = {r.client for r in (*topic.references, *above.references)}
            if features and any(reference.client in discussed for reference in references):
                features |= topic.features | above.features
            signals = statement.signals | _answering(marks, topic)
            claim = Claim(passage, statement, references, named_in, signals, marks, features, nearby=claims)
            inherit(claim, lead, context, first=not claims)
            claims.append(claim)
            topic, lead = topic_after(claim, topic), lead_after(claim, lead)
        if lead and any(claim.named and not is_bare(claim) for claim in claims):
            lead = lead._replace(spent=True, client=None)
        self._left_off[passage.parent] = topic, lead
        if passage in self._parents:
            self._handed_down[passage] = (
                topic_below(passage.block, claims, above, topic.features),
                context_below(passage.block, claims, context),
            )
        return claims

    def _from_neighbour(self, passage: Passage, found: list[Statement]) -> tuple[Topic, LeadIn | None]:
        """A passage that names no record takes its neighbour's, and one that names no problem likewise."""
        topic, lead = self._left_off.get(passage.parent, (Topic(), None))
        if passage.parent:
            # A passage that has others under it hands nothing on to its next neighbour.
            self._left_off.pop(passage.parent.parent, None)
        marks = {mark for statement in found for mark in statement.marks}
        if "ditto" in marks:
            return Topic(), lead
        if passage.block.kind == "heading" or len(passage.block.cells) > 2:
            return Topic(), None
        leans = "anaphor" in found[0].marks or "retracts" in marks or not any(each.names for each in found)
        return topic if leans else Topic(), lead if lead and not lead.spent else None

    def _subject(
        self, statement: Statement, topic: Topic, above: Topic, *, first: bool
    ) -> tuple[list[Reference], str, set[Mark]]:
        """The records that a statement is about, the text that names them, and marks for how it does."""
        marks, named_in = set(statement.marks), statement.text
        # A new passage's month or amount narrows its parent's subject, not its neighbour's.
        source = (
            above if (first and statement.details and above.references) or not topic.references else topic
        )
        known = source.references
        moves_on = "others" in marks or ("indefinite" in marks and "anaphor" not in marks)
        references = resolve(statement.details, () if moves_on else known, self._records)
        if not (references or moves_on or any(signal.alleges for signal in statement.signals)):
            references = elsewhere(statement.details, known, self._records)
        if references:
            # A client's bare name keeps to the record of theirs that was just named.
            bare = {reference.client for reference in references if not reference.records}
            references += [each for each in known if each.records and each.client in bare]
        elif not moves_on and (len(known) <= MAX_TOPIC or "anaphor" in marks):
            references, named_in = list(known), source.named_in
            marks |= {"earlier_record", *(topic.marks & {"hypothetical"})}
        # After a line such as "Invoice: F-1", the next line is plainly about that record.
        moved_passage = first and source.named_in.count(" ") >= _LABEL_WORDS
        if known and set(known) == set(above.references):
            marks |= {"heading_record"} if "earlier_record" in marks else set()
        elif references and not statement.names and (moved_passage or "distant_record" in topic.marks):
            marks.add("distant_record")
        return references, named_in, marks


def _is_entry(statement: Statement) -> bool:
    return statement.plain_words <= FEW_WORDS and statement.names_id


def _introduces_records(statement: Statement, following: Statement | None) -> bool:
    """In "Misspelt client: Alba", the first words are not about the record of the paragraph before."""
    return "introduces" in statement.marks and bool(
        following and following.names and following.text == statement.text
    )


def _answering(marks: set[Mark], topic: Topic) -> frozenset[Signal]:
    """What a "yes" says after a question, or an "I found these" after a search."""
    if "yes" in marks and "open_question" in topic.marks:
        return topic.signals
    if "finding" in marks and "method" in topic.marks:
        return frozenset(s.at(Stance.HINTED) for s in topic.signals if s.stance == Stance.HYPOTHETICAL)
    return frozenset()
