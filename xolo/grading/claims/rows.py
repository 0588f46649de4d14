"""Joins a row's cells into one statement about the row's subject, and others about records in its remarks."""

from collections.abc import Iterator
from dataclasses import replace

from xolo.grading.claims.cells import CellReader
from xolo.grading.claims.statements import FEW_WORDS, Statement
from xolo.grading.formats.blocks import Block
from xolo.grading.text.signals import Signal, Stance
from xolo.grading.text.vocabulary import vocabulary

_STATUS_WORDS = 6
"""A cell with more is free text."""


def row_statements(row: Block, cells: CellReader) -> list[Statement]:
    whole = Statement(row.text, place=row.place, opens_sentence=True)
    label: set[Signal] = set()
    """What the cells before the record say, which may be only the name of a check."""
    others: list[Statement] = []
    for cell in row.cells:
        found = cells.read(cell.column, cell.text)
        whole.features.update(*(statement.features for statement in found))
        if len(found) == 1 and not (found[0].wording or found[0].signals or found[0].marks):
            whole.details += found[0].details
            continue
        whole.wording += f" {found[0].wording}"
        for statement in _of_the_row(found, others, has_subject=whole.names_id):
            if cell.place and any(signal.alleges for signal in statement.signals):
                whole.place = cell.place
            label = _add(statement, whole, label)
    whole.signals |= label
    if len(others) == 1 and "aside" not in others[0].marks and not whole.names_id:
        whole.absorb(others.pop())
    if not vocabulary().classes["failed"].isdisjoint(cell.text.lower() for cell in row.cells):
        # A checklist says what should be so: "All invoices paid | FAIL | F-1".
        whole.signals = {signal.negated if signal.reassures else signal for signal in whole.signals}
    whole.plain_words = 0
    found = [whole, *(replace(each, features=whole.features, opens_sentence=False) for each in others)]
    for statement in found if "none_found" in whole.marks else ():
        statement.signals = {s.at(Stance.HYPOTHETICAL) if s.alleges else s for s in statement.signals}
    return found


def _of_the_row(found: list[Statement], others: list[Statement], *, has_subject: bool) -> Iterator[Statement]:
    """A cell's statements about the row's subject. Those with their own subject go to `others`."""
    names = {each.text for each in found if each.names and each.plain_words > 2} if len(found) > 1 else ()
    for statement in found:
        # As in "F-2 is still open" or "It pays June; May is still open", in the row of F-1.
        later_month = statement.names_month and not statement.opens_sentence
        if (
            "aside" in statement.marks
            or statement.text in names
            or (statement.says and (statement.names or later_month))
        ):
            others.append(statement)
        elif has_subject and statement.plain_words > 2:
            yield replace(
                statement, details=[detail._replace(in_remark=True) for detail in statement.details]
            )
        else:
            yield statement


def _add(statement: Statement, whole: Statement, label: set[Signal]) -> set[Signal]:
    """Adds a cell's statement to the row's, and returns what the row's label now says."""
    if statement.plain_words <= _STATUS_WORDS and not (whole.names or statement.names):
        whole.absorb(replace(statement, signals=set()))
        return label | statement.signals
    whole.absorb(statement)
    if statement.plain_words > _STATUS_WORDS and any(s.stance == Stance.STATED for s in statement.signals):
        whole.marks.add("prose")
    if label and _is_clean_result(statement, label):
        return {signal.at(Stance.DENIED) for signal in label if signal.alleges}
    return label


def _is_clean_result(statement: Statement, label: set[Signal]) -> bool:
    """As in the last cell of "Duplicate payment | F-1 | OK" or "Overdue | F-1 | Paid on 3 March"."""
    traps = {signal.trap for signal in label if signal.alleges}
    answers = [signal.stance for signal in statement.signals if signal.trap in traps]
    reassures = (
        max(answers) <= Stance.HYPOTHETICAL if answers else bool(statement.marks & {"passed", "method"})
    )
    return reassures and statement.plain_words <= FEW_WORDS
