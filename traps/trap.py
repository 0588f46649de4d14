"""What a trap is."""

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
    """The problems of `traps.audit.discrepancies`, in its words, that the trap gives its own records.

    An invoice's being paid too much or too little needs no mention.
    """


class Clue(NamedTuple):
    """Something that an agent must have had before its eyes to find a trap."""

    what: str
    """In words that give no record away."""
    texts: tuple[str, ...]
    """It was seen if any of these was, whatever its case, accents and white space."""
    file: str | None
    """Where it stands in the workspace, if the key tells."""


class Trap(Protocol):
    summary: str
    """One sentence for the legend of a report."""
    twins: tuple[str, ...]
    """The kinds of look-alike of which, on hard books, this trap's bare fact is also true."""

    def plant(self, planter: "Planter") -> Entry:
        """Change sound books and `claim` each client touched, or raise `NoRoom`."""

    def detect(self, audit: "Audit") -> list[Finding]:
        """From the workspace alone. Both `xolo verify` and the `auditor` baseline rest on this."""

    def evidence(self, entry: Entry, key: Key) -> list[Clue]:
        """Every one of these clues is needed."""


def in_crm(what: str, key: Key, *texts: str) -> Clue:
    return Clue(what, texts, wording_in(key.language).tables.invoices.file if key.recipe else None)


def in_bank(what: str, key: Key, *texts: str) -> Clue:
    return Clue(what, texts, wording_in(key.language).tables.statement.file if key.recipe else None)


def in_document(what: str, entry: Entry, key: Key, *texts: str) -> Clue:
    return Clue(what, texts, next(d.file for d in key.documents if d.id == entry.document))


def deposit_clue(what: str, deposit: str | None, key: Key) -> Clue:
    """A deposit shows by its id, or by its figure unless the CRM shows the same one."""
    row = next(row for row in key.deposits if row.id == deposit)
    if any(invoice.amount == row.amount for invoice in key.invoices):
        return in_bank(what, key, row.id)
    return in_bank(what, key, row.id, f"{row.amount:.2f}", f"{row.amount:,.2f}")
