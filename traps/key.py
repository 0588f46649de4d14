"""The answer key: every record of one set of books, and which of them are traps."""

import datetime
import hashlib
from collections.abc import Iterable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from generator.errors import InputError
from generator.text import decode
from traps.recipe import Recipe

FORMAT = 1


class Client(Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    name: str
    bank_name: str


class Invoice(Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    client: str
    date: datetime.date
    due: datetime.date
    amount: Decimal
    """With IVA."""
    currency: str = "MXN"
    aliases: tuple[str, ...] = ()
    """Other identifiers that the workspace shows for it, such as its CFDI's UUID."""
    dollars: Decimal | None = None
    """Its total in dollars, if it was billed in them."""


class Deposit(Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    client: str | None
    """None for a bank line that is no client's: a fee, payroll, a tax."""
    date: datetime.date
    amount: Decimal
    """The figure in the statement's amount column."""
    currency: str
    invoices: tuple[str, ...]
    aliases: tuple[str, ...] = ()
    """Other identifiers that the workspace shows for it, such as its tracking key."""
    dollars: Decimal | None = None
    """The dollars sent, where the amount column does not show them."""


class Document(Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    kind: Literal["contract", "amendment"]
    client: str
    file: str


class Entry(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """Where one trap was planted. A trap fills in only the fields that apply to it."""

    invoice: str | None = None
    invoices: tuple[str, ...] = ()
    deposit: str | None = None
    deposits: tuple[str, ...] = ()
    client: str | None = None
    document: str | None = None
    amends: str | None = None
    old_fee: Decimal | None = None
    new_fee: Decimal | None = None
    only_in_image: tuple[str, ...] = ()
    """Facts found only in the scan, each a number and its unit: "75 days", "18%", "250,000 pesos"."""
    text: str | None = None
    """The document's full wording, so that a copy of it can be told from a finding."""
    at_stake: Decimal | None = None
    """In pesos."""

    @property
    def records(self) -> tuple[str, ...]:
        """The ids of every record that the trap touches."""
        ids = (self.invoice, *self.invoices, self.deposit, *self.deposits, self.client, self.document)
        return tuple(record for record in ids if record)


class Totals(Struct, frozen=True):
    """The true position at closing, in pesos with IVA."""

    billed: Decimal
    """Invoices that were not cancelled, less the credit notes that stand."""
    collected: Decimal
    """What of that is settled, counting a stated fee or a lawful exchange difference, but no overpayment."""
    outstanding: Decimal
    """The rest: overdue, not yet due, or paid short."""


class Key(Struct, frozen=True, omit_defaults=True, kw_only=True):
    format: int
    language: str
    clients: tuple[Client, ...]
    invoices: tuple[Invoice, ...]
    deposits: tuple[Deposit, ...]
    documents: tuple[Document, ...]
    traps: dict[str, Entry]
    lookalikes: dict[str, tuple[str, ...]]
    """Sound records that look wrong, by the reason that they are sound."""
    twins: dict[str, tuple[str, ...]] = {}
    """On hard books, by trap: sound records that share its symptom, such as lawful dollar deposits."""
    recipe: Recipe | None = None
    closing: datetime.date | None = None
    totals: Totals | None = None
    sources: dict[str, str] = {}
    """The SHA-256 of each file as generated, by its path in the workspace."""


def records_in(key: Key, traps: Iterable[str]) -> set[str]:
    return {record for trap in traps for record in key.traps[trap].records}


def load_key(path: Path) -> Key:
    try:
        key = msgspec.json.decode(decode(path.read_bytes()), type=Key)
    except OSError as error:
        raise InputError(f"Cannot read the key {path}: {error.strerror}.") from error
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is not an answer key: {error}.") from error
    if key.format > FORMAT:
        raise InputError(f"{path} has key format {key.format}. Upgrade Xolo to read it.")
    known = {
        record.id for kind in (key.clients, key.invoices, key.deposits, key.documents) for record in kind
    }
    for trap, entry in key.traps.items():
        if unknown := [record for record in entry.records if record not in known]:
            raise InputError(
                f"{path} is damaged: its {trap} trap names {unknown[0]}, which it does not list."
            )
    return key


def fingerprints(files: Mapping[str, bytes]) -> dict[str, str]:
    """The SHA-256 of each file, by its path, as in `Key.sources`."""
    return {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
