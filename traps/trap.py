"""The `Trap` protocol, and helpers for a trap's clues."""

from typing import TYPE_CHECKING, NamedTuple, Protocol

from generator.wording import wording_in
from traps.key import Entry, Key

if TYPE_CHECKING:
    from traps.audit.reconciliation import Audit
    from traps.planter import Planter


class Finding(NamedTuple):
    """A trap as it shows in the workspace's files."""

    entry: Entry
    text: str
    """What an auditor would tell the owner, in the books' language."""
    causes: tuple[str, ...] = ()
    """Problems that the trap causes in its own records, worded as in `traps.audit.discrepancies`.

    Overpayment and underpayment need not be listed.
    """


class Clue(NamedTuple):
    """Something that an agent must have seen to find a trap."""

    what: str
    """A description that names no record."""
    texts: tuple[str, ...]
    """The clue was seen if any of these texts was, ignoring case, accents and white space."""
    file: str | None
    """The workspace file that holds it, if known."""


class Trap(Protocol):
    summary: str
    """One sentence for the legend of a report."""
    twins: tuple[str, ...]
    """The kinds of sound record that share this trap's symptom on hard books, such as "dollar_contract"."""

    def plant(self, planter: "Planter") -> Entry:
        """Change sound books and `claim` each client touched, or raise `NoSuitableRecord`."""

    def detect(self, audit: "Audit") -> list[Finding]:
        """Find the trap from the files alone. Used by `xolo verify` and the `auditor` baseline.

        Import `traps.audit` only in here, so that commands start without loading pandas.
        """

    def evidence(self, entry: Entry, key: Key) -> list[Clue]:
        """The clues that an agent needs, all of them, to find this trap."""


def in_crm(what: str, key: Key, *texts: str) -> Clue:
    return Clue(what, texts, wording_in(key.language).tables.invoices.file if key.recipe else None)


def in_bank(what: str, key: Key, *texts: str) -> Clue:
    return Clue(what, texts, wording_in(key.language).tables.statement.file if key.recipe else None)


def in_document(what: str, entry: Entry, key: Key, *texts: str) -> Clue:
    return Clue(what, texts, next(d.file for d in key.documents if d.id == entry.document))


def deposit_clue(what: str, deposit: str | None, key: Key) -> Clue:
    """A deposit counts as seen by its id, or by its amount if no invoice has the same amount."""
    row = next(row for row in key.deposits if row.id == deposit)
    if any(invoice.amount == row.amount for invoice in key.invoices):
        return in_bank(what, key, row.id)
    return in_bank(what, key, row.id, f"{row.amount:.2f}", f"{row.amount:,.2f}")
