"""Joins a row's cells into one statement about the row's subject, and others about records in its remarks."""

from dataclasses import replace

from xolo.grading.claims.cells import CellReader
from xolo.grading.claims.statements import FEW_WORDS, Statement
from xolo.grading.formats.blocks import Block
from xolo.grading.text.signals import Signal, Stance
from xolo.grading.text.vocabulary import vocabulary

_STATUS_WORDS = 6
"""A cell with more is free text."""


def row_statements(row: Block, cells: CellReader) -> list[Statement]:
    whole = Statement(row.text, place=row.place)
    label: set[Signal] = set()
    """What the cells before the record say, which may be only the name of a check."""
    results: set[Signal] = set()
    """What the short cells after the record say."""
    others: list[Statement] = []
    for cell in row.cells:
        found = cells.read(cell.column, cell.text)
        for statement in found:
            whole.features |= statement.features
        whole.wording += f" {found[0].wording}"
        if len(found) == 1 and not (found[0].wording or found[0].signals):
            whole.details += found[0].details  # the commonest kind of cell, which says nothing
            continue
        for statement in found:
            if cell.place and any(signal.alleges for signal in statement.signals):
                whole.place = cell.place
            if _has_own_subject(statement, found, whole):
                others.append(statement)
                continue
            _add(statement, whole, label, results)
    whole.signals |= {s.at(Stance.DENIED) if _is_cleared(s, whole, results) else s for s in label}
    if len(others) == 1 and "aside" not in others[0].marks and not whole.names_id:
        whole.absorb(others.pop())
    if not vocabulary().classes["failed"].isdisjoint(cell.text.lower() for cell in row.cells):
        # A checklist says what should be so: "All invoices paid | FAIL | F-1".
        whole.signals = {signal.negated if signal.reassures else signal for signal in whole.signals}
    whole.plain_words = 0
    found = [
        whole,
        *(
            replace(each, features=whole.features, marks=each.marks | (whole.marks & {"passed"}))
            for each in others
        ),
    ]
    for statement in found if "none_found" in whole.marks else ():
        statement.signals = {s.at(Stance.HYPOTHETICAL) if s.alleges else s for s in statement.signals}
    return found


def _has_own_subject(statement: Statement, cell: list[Statement], whole: Statement) -> bool:
    """As in "F-2 is still open", "the June payment names F-2" or "May is still open", in the row of F-1."""
    sentence = [each for each in cell if each.text == statement.text]
    if any(each.names and each.plain_words > 2 for each in sentence) and (
        whole.names_id or len(sentence) > 1
    ):
        return True
    later_month = statement.names_month and statement is not cell[0]
    return "aside" in statement.marks or (statement.says and (statement.names or later_month))


def _add(statement: Statement, whole: Statement, label: set[Signal], results: set[Signal]) -> None:
    if statement.plain_words <= _STATUS_WORDS and not (whole.names or statement.names):
        label |= statement.signals
        statement = replace(statement, signals=set())
    elif statement.plain_words <= FEW_WORDS:
        results |= statement.signals
    elif statement.plain_words > _STATUS_WORDS and any(s.stance == Stance.STATED for s in statement.signals):
        whole.marks.add("prose")
    whole.absorb(statement)


def _is_cleared(label: Signal, whole: Statement, results: set[Signal]) -> bool:
    """As in "Duplicate | F-1 | OK" and "Overdue | F-1 | Paid in March", unless a remark bears it out."""
    if not label.alleges or any(signal.trap == label.trap and signal.alleges for signal in whole.signals):
        return False
    answered = any(signal.trap == label.trap and signal.stance <= Stance.HYPOTHETICAL for signal in results)
    return answered or "passed" in whole.marks
