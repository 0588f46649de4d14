"""Resolves mentions to the records that they single out, as an owner would."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xolo.grading.text.mentions import Id, Mention
from xolo.grading.text.records import Name, Record, Records
from xolo.grading.text.tokens import Day, Number, When

MAX_TOPIC = 4
"""After a longer list, a statement that names no record is not taken to be about them all."""


class Reference(NamedTuple):
    client: str | None
    records: frozenset[str] = frozenset()
    """The records that it may mean. None at all when only the client is named."""
    exact: bool = False
    """Named by an id, rather than described."""
    by_amount: bool = False
    """Nothing but an amount names it, and that may be a coincidence."""
    also: frozenset[str] = frozenset()
    """Records that fit less well: those paid in the month named, rather than billed in it."""

    def documents(self, records: Records) -> list[str]:
        """The contracts and amendments that it names."""
        return [i for i in self.records if records.by_id[i].kind in ("contract", "amendment")]


class Detail(NamedTuple):
    mention: Mention
    due: bool = False
    """A date that is given as the due date."""
    fragment: int = 0
    """The part of the sentence, between commas and conjunctions, that it stands in."""


def resolve(details: Sequence[Detail], topic: Sequence[Reference], records: Records) -> list[Reference]:
    """The references in one statement. Amounts and dates without a client take the topic's."""
    names = [detail for detail in details if isinstance(detail.mention, Name)]
    around = {client for name in names for client in _clients(name)} | {each.client for each in topic}
    ids = [m.record for m, *_ in details if isinstance(m, Id) and (m.sure or m.record.client in around)]
    found = [Reference(record.client, frozenset([record.id]), exact=True) for record in ids]
    settled = {reference.client for reference in found}
    unsettled = any(settled.isdisjoint(_clients(name)) for name in names)
    for clients, own in _by_client(details, names).items() if unsettled else ():
        if settled.isdisjoint(clients):
            described = [each for client in sorted(clients) for each in _described(client, own, records)]
            found += described or [Reference(client) for client in clients if len(clients) == 1]
    return list(
        dict.fromkeys(found or _within(topic, details, records) or _by_amount_alone(details, records))
    )


def _clients(name: Detail) -> frozenset[str]:
    return name.mention.clients if isinstance(name.mention, Name) else frozenset()


def _by_client(details: Sequence[Detail], names: list[Detail]) -> dict[frozenset[str], list[Detail]]:
    """Each client with the amounts and dates beside it: "450 from Alba, and Bravo's for May"."""
    groups = defaultdict(list)
    latest = names[0]
    for detail in details:
        latest = detail if detail in names else latest
        beside = [name for name in names if name.fragment == detail.fragment]
        groups[_clients(beside[0] if len(beside) == 1 else latest)].append(detail)
    return groups


def _within(topic: Sequence[Reference], details: Sequence[Detail], records: Records) -> list[Reference]:
    """An amount or a date narrows a client that is under discussion, but does not move off a record."""
    clients = [each.client for each in topic if each.client and not each.records]
    return [found for client in clients[:MAX_TOPIC] for found in _described(client, details, records)]


def _described(client: str, details: Sequence[Detail], records: Records) -> list[Reference]:
    own = records.by_client[client]
    priced = [ids for m, *_ in details if isinstance(m, Number) and (ids := _costing(m, own, records))]
    # An amount that only one payment has outweighs any date.
    if unique := [ids for ids in priced if sum(records.by_id[i].kind == "invoice" for i in ids) == 1]:
        return [Reference(client, ids) for ids in unique]
    dated = [_dated(m, due, own, records) for m, due, *_ in details if isinstance(m, When)]
    if by_amount := frozenset().union(*priced):
        dated = [(best & by_amount, rest & by_amount) for best, rest in dated]
    fitting = [Reference(client, best or rest, also=rest) for best, rest in dated if best | rest]
    return fitting or [Reference(client, ids) for ids in priced]


def _costing(amount: Number, own: list[Record], records: Records) -> frozenset[str]:
    """The client's payments that are nearest to the amount, within what rounding allows."""
    gaps = [(abs(v - amount.cents), r.id) for r in own for v in (*r.amounts, *r.implied_amounts)]
    least = min(gaps, default=(0, ""))[0]
    return frozenset().union(*(records.case(i) for gap, i in gaps if gap == least <= amount.slack))


def _dated(
    when: When, due: bool, own: list[Record], records: Records
) -> tuple[frozenset[str], frozenset[str]]:
    """The payments that a date most likely means, and those that it also could."""

    def on(field: str, kind: str) -> frozenset[str]:
        days = ((record, getattr(record, field)) for record in own if record.kind == kind)
        fits = (r for r, day in days if {Day(day.month), Day(day.month, day.day)} & set(when.readings))
        return frozenset().union(*(records.case(record.id) for record in fits))

    issued, falling_due, paid = on("day", "invoice"), on("due", "invoice"), on("day", "deposit")
    if when.readings[0].day:
        return issued | falling_due | paid, frozenset()
    return (falling_due, issued) if due else (issued, paid)


def _by_amount_alone(details: Sequence[Detail], records: Records) -> Iterator[Reference]:
    """An amount singles a payment out if no other has it, and a client if only theirs do."""
    for amount in (m for m, *_ in details if isinstance(m, Number)):
        having = records.by_amount.get(amount.cents, ())
        ids = frozenset().union(*(records.case(record.id) for record in having))
        if len(clients := {records.by_id[i].client for i in ids}) == 1:
            single = len(having) == 1 or sum(records.by_id[i].kind == "invoice" for i in ids) <= 1
            yield Reference(clients.pop(), ids if single else frozenset(), by_amount=True)
