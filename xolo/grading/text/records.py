"""The key's records, indexed by every way in which an owner might name them."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from traps.key import Key, records_in
from xolo.grading.text.tokens import parts_of
from xolo.grading.text.vocabulary import vocabulary

Kind = Literal["invoice", "deposit", "contract", "amendment", "client"]
_UUID_LENGTH = 36
IVA = Decimal("1.16")


class Record(NamedTuple):
    id: str
    kind: Kind
    client: str | None
    amounts: tuple[int, ...] = ()
    """In centavos."""
    day: date | None = None
    due: date | None = None
    linked: tuple[str, ...] = ()
    """An invoice's deposits, or a deposit's invoices."""
    implied_amounts: tuple[int, ...] = ()
    """Those that stand in no file, yet single it out with its client: a shortfall, or a double payment."""


class Name(NamedTuple):
    clients: frozenset[str]
    """Several, where near names share the words."""
    spelling: Literal["both", "crm", "bank"]
    """Which file writes the name with these words."""


def cents(amount: Decimal) -> int:
    return round(amount * 100)


def canonical(parts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple([part.lstrip("0") or "0" for part in parts])


class Records:
    def __init__(self, key: Key) -> None:
        self.key = key
        self.by_id = {record.id: record for record in _records(key)}
        self.by_client: dict[str | None, list[Record]] = defaultdict(list)
        self.by_amount: dict[int, list[Record]] = defaultdict(list)
        self.by_code: dict[tuple[str, ...], list[Record]] = defaultdict(list)
        """By an id or alias in full, and shortened: INV-2026-010, INV-10, 2026-010."""
        self.by_serial: dict[str, list[Record]] = defaultdict(list)
        """By the last number of the id, without leading zeros."""
        self.by_ending: dict[str, list[Record]] = defaultdict(list)
        """By the last number of the id as written, and by the last four digits of a long one."""
        for record in self.by_id.values():
            self.by_client[record.client].append(record)
            for amount in record.amounts[:1] if record.kind == "invoice" else record.amounts:
                self.by_amount[amount].append(record)
            self._index_id(record)
        aliases = [(each.id, alias) for each in key.invoices for alias in each.aliases]
        aliases += [(each.id, alias) for each in key.deposits for alias in each.aliases]
        self.by_text = self.by_id | {alias: self.by_id[record_id] for record_id, alias in aliases}
        """By an id or alias exactly as the files write it."""
        for record_id, alias in aliases:
            for form in {alias, alias.split("-")[0] if len(alias) == _UUID_LENGTH else alias}:
                self._index_code(canonical(parts_of(form)), self.by_id[record_id])
        for document in key.documents:
            self._index_code(canonical(parts_of(PurePosixPath(document.file).stem)), self.by_id[document.id])
        years = [invoice.date.year for invoice in key.invoices] or [0]
        self.years = range(min(years) - 2, max(years) + 6)
        """Those that a report may speak of, which are not to be taken for ids."""
        self.firsts = {kind[0].id for kind in (key.invoices, key.deposits, key.documents) if kind}
        self.code_starts = {code[0].lstrip("0") for code in self.by_code} - {""}
        self.names = _names(key)
        self.name_starts = {words[0] for words in self.names}
        self.planted = records_in(key, key.traps)
        self.planted_clients = {self.by_id[record].client for record in self.planted}
        self.lookalikes = key.lookalikes | dict(_derived_lookalikes(key))
        self.stakes = {cents(entry.at_stake) for entry in key.traps.values() if entry.at_stake}

    def _index_id(self, record: Record) -> None:
        parts = parts_of(record.id)
        code = canonical(parts)
        has_year = len(code) == 3 and code[1].isdigit()
        for form in (code, code[1:], (code[0], code[2])) if has_year else (code,):
            self._index_code(form, record)
        if parts[-1].isdigit() and (len(parts) < 3 or has_year):  # not the 1 of MSA-09-A1
            self.by_serial[code[-1]].append(record)
            for ending in {parts[-1], parts[-1][-4:]}:
                self.by_ending[ending].append(record)

    def _index_code(self, code: tuple[str, ...], record: Record) -> None:
        if record not in self.by_code[code]:
            self.by_code[code].append(record)

    def label(self, record_id: str) -> str:
        """How an owner knows a record: by its id, or a client by name."""
        return next((client.name for client in self.key.clients if client.id == record_id), record_id)

    def case(self, record_id: str) -> frozenset[str]:
        """A record with those that stand or fall with it: an invoice and its deposits."""
        return frozenset((record_id, *self.by_id[record_id].linked))


def _derived_lookalikes(key: Key) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Look-alikes that follow from the key's records, though it does not list them."""
    yield "name_cut_short", tuple(c.id for c in key.clients if parts_of(c.name) != parts_of(c.bank_name))
    clients = {document.id: document.client for document in key.documents}
    raised = {(clients[e.document], e.new_fee * IVA) for e in key.traps.values() if e.document and e.new_fee}
    yield "billed_at_new_fee", tuple(i.id for i in key.invoices if (i.client, i.amount) in raised)


KEYS_KEPT = 10
_latest: list[Records] = []  # threads may race for it, which costs at most an index built twice


def records_of(key: Key) -> Records:
    """Kept for the last few keys, since a sweep grades many runs on each, and a class page uses several."""
    for records in _latest[:]:
        if records.key is key:
            return records
    records = Records(key)
    _latest[:] = [records, *_latest[: KEYS_KEPT - 1]]
    return records


def _records(key: Key) -> Iterator[Record]:
    paid_by = defaultdict(list)
    for deposit in key.deposits:
        for invoice_id in deposit.invoices:
            paid_by[invoice_id].append(deposit.id)
    implied = dict(_implied_amounts(key))
    amounts: tuple[int, ...]
    for i in key.invoices:
        amounts = (cents(i.amount), cents(i.amount / IVA), *([cents(i.dollars)] if i.dollars else []))
        yield Record(
            i.id, "invoice", i.client, amounts, i.date, i.due, tuple(paid_by[i.id]), implied.get(i.id, ())
        )
    for d in key.deposits:
        amounts = (abs(cents(d.amount)), *([cents(d.dollars)] if d.dollars else []))
        yield Record(d.id, "deposit", d.client, amounts, d.date, None, d.invoices)
    new_fees = {entry.document: entry.new_fee for entry in key.traps.values()}
    for document in key.documents:
        fee = new_fees.get(document.id)
        yield Record(
            document.id, document.kind, document.client, (cents(fee), cents(fee * IVA)) if fee else ()
        )
    for client in key.clients:
        yield Record(client.id, "client", client.id)


def _implied_amounts(key: Key) -> Iterator[tuple[str, tuple[int, ...]]]:
    for entry in key.traps.values():
        if entry.deposit or entry.deposits:
            received = sum(cents(d.amount) for d in key.deposits if d.id in entry.records)
            billed = sum(cents(i.amount) for i in key.invoices if i.id in entry.records)
            amounts = received, cents(entry.at_stake) if entry.at_stake else abs(billed - received)
            yield from ((record, amounts) for record in entry.records)


def _names(key: Key) -> dict[tuple[str, ...], Name]:
    """Every run of words in a client's name that is more than a trade or a legal form."""
    classes = vocabulary().classes
    generic = classes["trade"] | classes["legal_form"]
    clients: dict[tuple[str, ...], set[str]] = defaultdict(set)
    spellings: dict[tuple[str, ...], Literal["both", "crm", "bank"]] = {}
    misspelt = {entry.client for entry in key.traps.values()}
    for client in key.clients:
        crm, bank = (set(_runs(parts_of(name), generic)) for name in (client.name, client.bank_name))
        if client.id not in misspelt:
            # A word that the bank cut short is not a spelling, and may well be an ordinary word.
            bank = {run for run in bank if len(run) > 1}
        for run in crm | bank:
            clients[run].add(client.id)
            if client.id in misspelt and (run in crm) != (run in bank):
                spellings[run] = "crm" if run in crm else "bank"
    return {run: Name(frozenset(ids), spellings.get(run, "both")) for run, ids in clients.items()}


def _runs(words: tuple[str, ...], generic: frozenset[str]) -> Iterator[tuple[str, ...]]:
    legal = vocabulary().classes["legal_form"]
    for start in range(len(words)):
        for end in range(start + 1, len(words) + 1):
            run = words[start:end]
            if legal.isdisjoint((run[0], run[-1])) and any(len(word) > 2 for word in set(run) - generic):
                yield run
