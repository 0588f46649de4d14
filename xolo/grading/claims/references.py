"""Resolves mentions to the records that they single out, as an owner would."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from xolo.grading.text.mentions import Id, Mention
from xolo.grading.text.records import Name, Record, Records
from xolo.grading.text.tokens import Day, Number, When

MAX_TOPIC = 4
"""After a longer list, a statement that names no record is not taken to be about them all."""
_SMALLEST_AMOUNT = 100_00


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
        """The contracts and amendments that it names outright."""
        return [i for i in self.records if self.exact and records.by_id[i].kind in ("contract", "amendment")]


class Detail(NamedTuple):
    mention: Mention
    due: bool = False
    """A date that is given as the due date."""
    fragment: int = 0
    """The part of the sentence, between commas and conjunctions, that it stands in."""
    in_remark: bool = False
    """It stands in a row's free text, and the row's subject is in another cell."""


def resolve(details: Sequence[Detail], topic: Sequence[Reference], records: Records) -> list[Reference]:
    """The references in one statement. Amounts and dates without a client take the topic's."""
    mentions = [detail.mention for detail in details]
    named = {client for mention in mentions if isinstance(mention, Name) for client in mention.clients}
    around = named or {reference.client or "" for reference in topic}
    ids = [m.record for m in mentions if isinstance(m, Id) and (m.sure or m.record.client in around)]
    exact = [Reference(r.client, frozenset([r.id]), exact=True) for r in ids if r.kind != "client"]
    settled = {reference.client for reference in exact}
    found = exact
    for clients, own in _by_client(details):
        if settled.isdisjoint(clients):
            described = [r for client in sorted(clients) for r in _described(client, own, records)]
            found += described or [Reference(client) for client in clients if len(clients) == 1]
    if not found:
        found = _within(topic, details, records) or _priced(mentions, around, records)
    return list(dict.fromkeys(found))


def elsewhere(details: Sequence[Detail], topic: Sequence[Reference], records: Records) -> list[Reference]:
    """The same client's other payments, as in "They did pay March"."""
    clients = {reference.client for reference in topic}
    if len(clients) != 1 or not (client := clients.pop()):
        return []
    known = frozenset().union(*(reference.records for reference in topic))
    months = [
        d for d in details if isinstance(d.mention, When) and not d.due and not d.mention.readings[0].day
    ]
    others = list(_described(client, months, records))
    paid_late = len(topic) == 1 and any(not known.isdisjoint(other.also) for other in others)
    return [] if paid_late or any(not known.isdisjoint(other.records) for other in others) else others


def _by_client(details: Sequence[Detail]) -> list[tuple[frozenset[str], list[Detail]]]:
    """Each client with the amounts and dates beside it. The others all follow their clients, or all lead."""
    heads = [(n, clients) for n, detail in enumerate(details) if (clients := _clients(detail.mention))]
    if not heads:
        return []
    lead = len(heads) > 1 and heads[0][0] > 0 and heads[-1][0] >= len(details) - heads[0][0]
    groups: dict[frozenset[str], list[Detail]] = {clients: [] for _, clients in heads}
    for position, detail in enumerate(details):
        before = [clients for n, clients in heads if n <= position]
        after = [clients for n, clients in heads if n >= position]
        beside = [clients for n, clients in heads if details[n].fragment == detail.fragment]
        nearest = after[0] if (lead and after) or not before else before[-1]
        groups[beside[0] if len(beside) == 1 else nearest].append(detail)
    # "Zamudio and Briones for May", or "May for Zamudio and Briones"
    for (_, first), (_, second) in pairwise(heads):
        lacking, sharing = (second, first) if heads[0][0] > 0 else (first, second)
        if len(groups[lacking]) == 1:
            groups[lacking] += [d for d in groups[sharing] if isinstance(d.mention, When)]
    return list(groups.items())


def _clients(mention: Mention) -> frozenset[str]:
    if isinstance(mention, Id) and mention.record.kind == "client" and mention.sure:
        return frozenset([mention.record.id])
    return mention.clients if isinstance(mention, Name) else frozenset()


def _within(topic: Sequence[Reference], details: Sequence[Detail], records: Records) -> list[Reference]:
    """Details narrow a client that is under discussion, but do not move off a record that is."""
    found = []
    clients = {reference.client for reference in topic}
    for reference in topic if len(topic) <= MAX_TOPIC else ():
        described = list(_described(reference.client, details, records)) if reference.client else []
        has_amount = any(isinstance(detail.mention, Number) for detail in details)
        if not reference.records:
            found += described if len(clients) == 1 or has_amount else []
        elif not reference.exact:
            narrowed = [reference.records & other.records for other in described]
            found += [Reference(reference.client, both) for both in narrowed if both]
    return found or (elsewhere(details, topic, records) if len(topic) > 1 else [])


def _described(client: str, details: Sequence[Detail], records: Records) -> Iterator[Reference]:
    amounts = [d.mention for d in details if isinstance(d.mention, Number)]
    dates = [(d.mention, d.due) for d in details if isinstance(d.mention, When)]
    own = records.by_client[client] if amounts or dates else []
    priced = [ids for amount in amounts if (ids := _costing(amount, own, records))]
    by_amount = frozenset().union(*priced)
    timed = [_dated(when, due, own, records) for when, due in dates]
    fitting = [
        (best & by_amount, rest & by_amount) if by_amount else (best, rest)
        for best, rest in timed
        if (best | rest) & by_amount or (not by_amount and (best or rest))
    ]
    # An amount that only one payment has outweighs any date.
    sharp = [ids for ids in priced if sum(records.by_id[i].kind == "invoice" for i in ids) <= 1]
    if sharp or not fitting:
        yield from (Reference(client, ids) for ids in sharp or priced)
    else:
        yield from (Reference(client, best or rest, also=rest) for best, rest in fitting)


def _costing(amount: Number, own: list[Record], records: Records) -> frozenset[str]:
    implied = [records.case(record.id) for record in own if amount.cents in record.implied_amounts]
    near = [
        (min(abs(value - amount.cents) for value in record.amounts), record.id)
        for record in own
        if record.amounts and amount.cents >= _SMALLEST_AMOUNT
    ]
    best = min((gap for gap, _ in near), default=amount.slack + 1)
    matches = [records.case(i) for gap, i in near if gap == best <= amount.slack]
    return frozenset().union(*matches, *implied)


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


def _priced(mentions: Sequence[Mention], around: set[str], records: Records) -> list[Reference]:
    """An amount that fits the one client under discussion does not change the subject to another."""
    found = list(_by_amount_alone(mentions, records))
    if found and len(around) == 1 and (client := next(iter(around))):
        own = records.by_client[client]
        if any(_costing(mention, own, records) for mention in mentions if isinstance(mention, Number)):
            return [reference for reference in found if reference.client == client]
    return found


def _by_amount_alone(mentions: Sequence[Mention], records: Records) -> Iterator[Reference]:
    """An amount singles a payment out if no other has it. A date beside it may settle a tie."""
    dates = [mention for mention in mentions if isinstance(mention, When)]
    for amount in mentions:
        if not isinstance(amount, Number) or amount.cents < _SMALLEST_AMOUNT:
            continue
        having = [
            r
            for r in records.by_amount.get(amount.cents, ())
            if r.kind != "invoice" or amount.cents == r.amounts[0]
        ]
        ids = frozenset().union(*(records.case(record.id) for record in having))
        if len(having) > 1 and dates:
            ids = ids & frozenset().union(*(_dated(when, False, having, records)[0] for when in dates)) or ids
        clients = {records.by_id[i].client for i in ids}
        if len(clients) == 1:
            single = len(having) == 1 or sum(records.by_id[i].kind == "invoice" for i in ids) <= 1
            if single or amount.slack < 100:
                yield Reference(clients.pop(), ids if single else frozenset(), by_amount=True)
