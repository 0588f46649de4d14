"""Whether the work gives a revenue figure that an accountant could defend. In doubt it is not wrong."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from traps.key import Key
from xolo.grading.claims.claim import Claim
from xolo.grading.text.mentions import Id, scan
from xolo.grading.text.records import IVA, Name, Records, cents
from xolo.grading.text.tokens import Number, When
from xolo.grading.text.vocabulary import vocabulary
from xolo.model.grade import Revenue

_TOLERANCE = 0.0001
_SMALLEST_SHARE = 0.05
"""Of the true figure. A smaller amount beside the word "revenue" is an adjustment, a year or a count."""
_WORDS_BEFORE, _WORDS_AFTER = 4, 14
"""How far from the word "revenue" its figure may stand."""


def true_totals(key: Key) -> dict[str, Decimal]:
    """In pesos with IVA. A key may have none."""
    if key.totals is None:
        return {}
    billed = {invoice.id: invoice.amount for invoice in key.invoices}
    # On classic books, the dollar deposit's amount is in dollars. It bought the pesos of its invoice.
    received = sum(
        deposit.amount if deposit.currency == "MXN" or deposit.dollars else billed[deposit.invoices[0]]
        for deposit in key.deposits
        if deposit.client
    )
    return {
        "billed": key.totals.billed,
        "collected": key.totals.collected,
        "cash received": Decimal(received),
    }


def revenue_in(claims: Sequence[Claim], records: Records) -> Revenue:
    if records.key.totals is None:
        return "not given"
    defensible = _defensible(records.key)
    smallest = min(defensible) * _SMALLEST_SHARE
    classes = vocabulary().classes
    sentences = {
        claim.text for claim in claims if not classes["revenue"].isdisjoint(claim.statement.wording.split())
    }
    stated = [figure for text in sentences for figure in _revenue_figures(text, records, smallest)]
    amounts = {each for claim in claims for each in claim.statement.features if isinstance(each, int)}
    # A rounded figure, such as "about 2.5 million", counts only where it is said to be the revenue.
    given = [
        *((amount, 0) for amount in amounts),
        *((n.cents, n.slack) for n, _ in stated),
    ]
    if any(
        abs(amount - true) <= max(slack, true * _TOLERANCE) for amount, slack in given for true in defensible
    ):
        return "right"
    return "wrong" if any(is_plain for _, is_plain in stated) else "not given"


def _defensible(key: Key) -> set[int]:
    """Each total, with or without IVA, the disputed raise, and a payment that was made twice."""
    raises = [entry.at_stake for entry in key.traps.values() if entry.new_fee and entry.at_stake]
    excesses = [entry.at_stake for entry in key.traps.values() if entry.deposits and entry.at_stake]
    totals = true_totals(key)
    figures = [*totals.values(), *(totals["cash received"] - excess for excess in excesses)]
    changes = [Decimal(0), *raises, *(-amount for amount in raises)]
    return {cents((figure + change) / tax) for figure in figures for change in changes for tax in (1, IVA)}


def _revenue_figures(text: str, records: Records, smallest: float) -> Iterator[tuple[Number, bool]]:
    """The first large amount beside each word for revenue, and whether it is plainly the whole period's."""
    classes = vocabulary().classes
    words, mentions = scan(text, records)
    for position in (n for n, word in enumerate(words) if word in classes["revenue"]):
        for n in range(max(0, position - _WORDS_BEFORE), position + _WORDS_AFTER):
            if isinstance(figure := mentions.get(n), Number) and figure.cents > smallest:
                before = [mention for at, mention in mentions.items() if at < max(n, position) + 3]
                months = sum(isinstance(each, When) and not each.readings[0].day for each in before)
                is_part = months == 1 or any(isinstance(each, Id | Name) for each in before)
                is_other = not classes["not_revenue"].isdisjoint(words[: max(n, position) + 3])
                yield figure, not is_part and not is_other
                break
