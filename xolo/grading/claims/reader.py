"""Follows one piece of work from statement to statement, and turns each into a claim."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from functools import reduce
from typing import NamedTuple

from xolo.grading.claims.cells import CellReader
from xolo.grading.claims.claim import Claim, Context
from xolo.grading.claims.context import context_after, context_for, narrowed
from xolo.grading.claims.references import MAX_TOPIC, Reference, resolve
from xolo.grading.claims.rows import row_statements
from xolo.grading.claims.statements import ENTRY_WORDS, FEW_WORDS, Statement, statements_in
from xolo.grading.formats.outline import Passage
from xolo.grading.text.features import Feature
from xolo.grading.text.marks import Mark
from xolo.grading.text.records import Records

_NEARBY = 12
_LEDGER_SHARE = 3
"""A list with an entry for one invoice in every three, or more, is a ledger and not a list of findings."""


class Topic(NamedTuple):
    """The records under discussion."""

    references: Sequence[Reference] = ()
    named_in: str = ""
    features: Set[Feature] = frozenset()
    is_distant: bool = False
    """They were named in an earlier paragraph, and may no longer be meant."""


class ClaimReader:
    def __init__(self, records: Records, passages: Sequence[Passage]) -> None:
        self._records, self._passages = records, passages
        self._cells = CellReader(records)
        self._parents = {passage.parent for passage in passages}
        self._handed_down: dict[Passage | None, tuple[Topic, Context]] = {None: (Topic(), Context())}
        self._left_off: dict[Passage | None, tuple[Claim | None, Topic, Context]] = {}
        """By parent: its latest child's last claim, and the topic and the context after it."""

    def claims(self) -> Iterator[Claim]:
        read = {passage: self._statements(passage) for passage in self._passages}
        entries = {p for p, found in read.items() if found[0].plain_words <= FEW_WORDS and found[0].names_id}
        lengths = Counter(passage.parent for passage in entries)
        for passage, found in read.items():
            is_long = lengths[passage.parent] * _LEDGER_SHARE >= len(self._records.key.invoices)
            yield from self._passage(passage, found, {"ledger"} if is_long and passage in entries else set())

    def _statements(self, passage: Passage) -> list[Statement]:
        if passage.block.kind == "row":
            return row_statements(passage.block, self._cells)
        return statements_in(passage.block.text, self._records)

    def _passage(self, passage: Passage, found: list[Statement], marks: set[Mark]) -> list[Claim]:
        above, outer = self._handed_down[passage.parent]
        previous, topic, context = self._start(passage, found[0])
        claims: list[Claim] = []
        for statement in found:
            claim = self._claim(passage, statement, topic)
            claim.marks |= marks
            if claims and not claims[-1].references:  # "Avoid a fine of 185,000. Alba's contract sets it."
                claim.features = claim.features | claims[-1].features
            claim.context = context_for(claim, previous, context)
            claims.append(claim)
            if not claim.has("aside") and claim.references:
                topic = Topic(claim.references, claim.named_in, claim.features, claim.has("distant_record"))
            previous, context = claim, context_after(claim, context, outer)
        for n, each in enumerate(claims):
            each.nearby = claims[max(0, n - _NEARBY) : n + _NEARBY]
        is_entry = len(claims) == 1 and claim.has("short")
        if passage in self._parents:
            # A paragraph leads in by its last sentence. A heading or a bullet does so as a whole.
            last = [each for each in claims if each.text == claim.text or passage.block.kind != "paragraph"]
            named = list(dict.fromkeys(reference for each in last for reference in each.named))
            is_prose = passage.block.text.endswith(".") and not is_entry
            below = Topic(named, passage.block.text, topic.features, is_prose) if named else above
            said = [each for each in last if each.alleges] if passage.block.kind == "item" else []
            self._handed_down[passage] = below, reduce(narrowed, said or last, context)
            topic, context = above, outer
        # "Three invoices are overdue." goes on into the lines after it, and through a list of them.
        goes_on = (is_entry or context.text == claim.text) and not claim.has("anaphor", "fine")
        is_total = len(passage.block.cells) > 1 and claim.statement.details  # "Overdue | 95,758"
        self._left_off[passage.parent] = claim, topic, context if goes_on and not is_total else outer
        return claims

    def _start(self, passage: Passage, first: Statement) -> tuple[Claim | None, Topic, Context]:
        """A passage that names no record takes those of the passage before it."""
        above, outer = self._handed_down[passage.parent]
        previous, topic, context = self._left_off.get(passage.parent, (None, above, outer))
        if passage.block.kind == "heading" or len(passage.block.cells) > 2:
            return previous, above, outer
        # Under the heading "Alba", the lines "March" and "April" each narrow the heading, not each other.
        if topic.references == above.references or first.names or (first.details and above.references):
            return previous, above, context
        # After a line such as "Invoice: F-1", the next line is plainly about that record.
        return previous, topic._replace(is_distant=topic.named_in.count(" ") >= ENTRY_WORDS), context

    def _claim(self, passage: Passage, statement: Statement, topic: Topic) -> Claim:
        marks, named_in, features = set(statement.marks), statement.text, statement.features
        moves_on = "others" in marks or ("indefinite" in marks and "anaphor" not in marks)
        known = () if moves_on else topic.references
        if references := resolve(statement.details, known, self._records):
            # A client's bare name keeps to the record of theirs that was just named.
            bare = {reference.client for reference in references if not reference.records}
            references += [each for each in known if each.client in bare]
        elif len(known) <= MAX_TOPIC:
            references, named_in = list(known), topic.named_in
            marks |= {"earlier_record", "distant_record"} if topic.is_distant else {"earlier_record"}
        if statement.plain_words <= ENTRY_WORDS:
            marks.add("short")
        if features and {r.client for r in references} == {r.client for r in known}:
            features = features | topic.features  # "F-1 was for 450. The bank shows 540."
        return Claim(passage, statement, references, named_in, marks, features)
