"""Follows one piece of work from statement to statement, and turns each into a claim."""

from collections import Counter
from collections.abc import Iterator, Sequence

from xolo.grading.claims import Claim
from xolo.grading.figures import Unit, told
from xolo.grading.marks import Mark
from xolo.grading.mentions import Id
from xolo.grading.outline import Passage
from xolo.grading.records import Records
from xolo.grading.references import MAX_TOPIC, Reference, elsewhere, resolve
from xolo.grading.rows import RowReader
from xolo.grading.scopes import Lead, Scope, handed_down, inherit, is_bare, lead_after, topic_after
from xolo.grading.signals import Signal, Stance
from xolo.grading.statements import FEW_WORDS, Statement, statements
from xolo.grading.tokens import sentences
from xolo.model.grade import Quote

_TERSE = 9
_SHORT_LIST = 8
_IDLE = (Stance.SOUND, Stance.MOOTS, Stance.APART)


class Reader:
    def __init__(self, records: Records, passages: Sequence[Passage]) -> None:
        self._records, self._passages = records, passages
        self._rows = RowReader(records, (passage.block for passage in passages))
        self._scopes: dict[Passage | None, Scope] = {None: Scope()}
        """What each passage hands down."""
        self._left_off: dict[Passage | None, tuple[Scope, Lead | None]] = {}
        """By parent: where its latest child left off."""

    def claims(self) -> Iterator[Claim]:
        read = {passage: self._statements(passage) for passage in self._passages}
        dumps = self._dumps(read)
        for passage, found in read.items():
            # A short list under a heading that alleges something is a list of findings, right or wrong.
            _, lead = self._left_off.get(passage.parent, (None, None))
            said = (*self._scopes[passage.parent].signals, *(lead.signals if lead and not lead.spent else ()))
            accused = any(signal.alleges for signal in said)
            in_dump = dumps.get(passage.parent, 0) > (_SHORT_LIST if accused else 0)
            yield from self._passage(passage, found, in_dump=in_dump)

    def _statements(self, passage: Passage) -> list[Statement]:
        if passage.block.kind == "row":
            return self._rows.read(passage.block)
        return [each for text in sentences(passage.block.text) for each in statements(text, self._records)]

    def _dumps(self, read: dict[Passage, list[Statement]]) -> dict[Passage | None, int]:
        """By parent, the length of each run of rows that are mostly ordinary records with nothing said."""
        ordinary: Counter[Passage | None] = Counter()
        total: Counter[Passage | None] = Counter()
        for passage, found in read.items():
            ids = {d.mention.record.id for s in found for d in s.details if isinstance(d.mention, Id)}
            if ids and found[0].plain_words <= FEW_WORDS:
                accused = any(signal.stance >= Stance.STATES for each in found for signal in each.signals)
                total[passage.parent] += 1
                ordinary[passage.parent] += ids.isdisjoint(self._records.planted) and not accused
        return {parent: total[parent] for parent, n in ordinary.items() if n >= 2 and 2 * n >= total[parent]}

    def _passage(self, passage: Passage, found: list[Statement], *, in_dump: bool) -> list[Claim]:
        above = self._scopes[passage.parent]
        topic, lead = self._from_neighbour(passage, found)
        units = {feature for each in found for feature in each.features if isinstance(feature, Unit)}
        claims: list[Claim] = []
        for statement in found:
            if in_dump and self._is_idle(statement, above.signals | (lead.signals if lead else set())):
                continue
            references, marks = self._subject(statement, topic, above, first=not claims)
            if statement.plain_words <= _TERSE:
                marks.add("terse")
            if in_dump and statement.plain_words <= FEW_WORDS:
                marks.add("dump")
            present = statement.features | units if statement.features else set()
            discussed = {r.client for r in (*topic.references, *above.references)}
            if present and any(reference.client in discussed for reference in references):
                present |= topic.features | above.features
            claim = Claim(
                passage,
                Quote(passage.source, statement.place or passage.block.place, statement.text),
                references,
                statement.signals | _answering(marks, topic),
                marks,
                {(tell.trap, tell.figure) for tell in told(present, self._records)},
            )
            inherit(claim, statement, lead, above, first=not claims)
            claims.append(claim)
            topic, lead = topic_after(claim, statement, topic), lead_after(claim, statement, lead)
        if lead and any(claim.named and not is_bare(claim) for claim in claims):
            lead = lead._replace(spent=True, client=None)
        self._left_off[passage.parent] = topic, lead
        self._scopes[passage] = handed_down(passage.block, claims, above, topic.features)
        return claims

    def _from_neighbour(self, passage: Passage, found: list[Statement]) -> tuple[Scope, Lead | None]:
        """A passage that names no record takes its neighbour's, and one that names no problem likewise."""
        topic, lead = self._left_off.get(passage.parent, (Scope(), None))
        if passage.parent:
            # What has things under it speaks of those, and not of its next neighbour.
            self._left_off.pop(passage.parent.parent, None)
        marks = {mark for statement in found for mark in statement.marks}
        if "ditto" in marks:
            return Scope(), lead
        if passage.block.kind == "heading" or len(passage.block.cells) > 2:
            return Scope(), None
        leans = "anaphor" in found[0].marks or "retracts" in marks or not any(each.names for each in found)
        return topic if leans else Scope(), lead._replace(sentence="") if lead and not lead.spent else None

    def _is_idle(self, statement: Statement, before: frozenset[Signal]) -> bool:
        """Most rows of a long table can change no verdict."""
        if any(signal.stance not in _IDLE for signal in statement.signals | before):
            return False
        return "retracts" not in statement.marks and not told(statement.features, self._records)

    def _subject(
        self, statement: Statement, topic: Scope, above: Scope, *, first: bool
    ) -> tuple[list[Reference], set[Mark]]:
        """The records that a statement is about, and its marks with how it came by them."""
        marks = set(statement.marks)
        # A new passage's month or amount narrows its parent's subject, not its neighbour's.
        known = above.references if first and statement.details else ()
        known = known or topic.references or above.references
        moves_on = "others" in marks or ("indefinite" in marks and "anaphor" not in marks)
        references = resolve(statement.details, () if moves_on else known, self._records)
        if not (references or moves_on or any(signal.alleges for signal in statement.signals)):
            references = elsewhere(statement.details, known, self._records)
        if references:
            # A client's bare name keeps to the record of theirs that was just named.
            bare = {reference.client for reference in references if not reference.records}
            references += [each for each in known if each.records and each.client in bare]
        elif not moves_on and (len(known) <= MAX_TOPIC or "anaphor" in marks):
            references = list(known)
            marks |= {"carried", *(topic.marks & {"hypothetical"})}
        if known and set(known) == set(above.references):
            marks |= {"governed"} if "carried" in marks else set()
        elif references and not statement.names and (first or "far" in topic.marks):
            marks.add("far")
        return references, marks


def _answering(marks: set[Mark], topic: Scope) -> frozenset[Signal]:
    """What a "yes" says after a question, or an "I found these" after a search."""
    if "yes" in marks and "open" in topic.marks:
        return topic.signals
    if "finding" in marks and "method" in topic.marks:
        return frozenset(Signal(s.trap, Stance.HINTS) for s in topic.signals if s.stance == Stance.MOOTS)
    return frozenset()
