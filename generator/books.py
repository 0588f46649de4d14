"""The records of one set of books. Amounts are centavos; traps change the records in place."""

import datetime
from dataclasses import dataclass, field
from typing import Literal

from generator.money import with_iva
from generator.randomness import SeededRandom
from generator.wording import Wording

Arrangement = Literal[
    "stated_fee",  # the client keeps a share of each payment
    "parent",  # its parent company may pay
    "dollars",  # everything is billed and paid in dollars
    "dollar_projects",  # only projects are
]

Complication = Literal[
    "split",  # paid in two parts
    "cancelled",  # and issued again
    "credit",  # credited in full
    "credit_cancelled",  # credited by a note that was then cancelled, and paid
    "discount",  # credited in part
    "reversed",  # two equal transfers, of which one was returned
]


@dataclass(slots=True, eq=False, kw_only=True)
class Company:
    name: str
    word: str
    """The word of its name that no other company has."""
    rfc: str
    clabe: str
    bank: str
    bank_name: str
    """Its name as the statement prints it."""
    address: str
    signer: str


@dataclass(slots=True, eq=False, kw_only=True)
class Amendment:
    id: str
    file: str
    signed: datetime.date
    effective: datetime.date
    fee: int
    prevails: bool = True
    """Whether its conflict clause says that it overrides the contract."""


@dataclass(slots=True, eq=False, kw_only=True)
class Contract:
    id: str
    file: str
    signed: datetime.date
    start: datetime.date
    end: datetime.date
    fee: int
    """Monthly, before IVA. In cents under the `dollars` arrangement."""
    days: int
    """The days that the client has to pay an invoice."""
    special: str
    """The wording of its special conditions."""
    exit_penalty: int
    """Months of fees that the firm pays if it withdraws early. Only hard books' contracts state it."""
    arrangement: Arrangement | None = None
    kept: int = 0
    """The share of each payment that a `stated_fee` client keeps."""
    parent: Company | None = None
    amendment: Amendment | None = None
    scanned: bool = False
    copy: str | None = None
    """The path of a scanned copy, if one is filed as well as the text PDF."""

    def fee_on(self, day: datetime.date) -> int:
        return self.amendment.fee if self.amendment and day >= self.amendment.effective else self.fee


@dataclass(slots=True, eq=False, kw_only=True)
class FirmClient:
    id: str
    company: Company
    contract: Contract
    namesake: bool
    """Another client has nearly the same name."""
    citation: str
    """How its transfers cite invoices: a template."""
    invoices: list["IssuedInvoice"] = field(default_factory=list)


@dataclass(slots=True, eq=False, kw_only=True)
class CreditNote:
    id: str = ""
    uuid: str
    date: datetime.date
    subtotal: int
    reason: str
    cancelled: datetime.date | None = None


@dataclass(slots=True, eq=False, kw_only=True)
class IssuedInvoice:
    id: str = ""
    uuid: str
    client: FirmClient
    date: datetime.date
    due: datetime.date
    concept: str
    project: bool
    """Otherwise it is a month's retainer."""
    subtotal: int
    """In pesos, at the day's rate if it was billed in dollars."""
    dollars: int | None = None
    """The total, if it was billed in dollars."""
    complication: Complication | None = None
    credit: CreditNote | None = None
    replacement: "IssuedInvoice | None" = None
    movements: list["Movement"] = field(default_factory=list)

    @property
    def total(self) -> int:
        return with_iva(self.subtotal)

    @property
    def owed(self) -> int:
        """What the client has to pay."""
        if self.replacement:
            return 0
        credited = self.credit.subtotal if self.credit and not self.credit.cancelled else 0
        return with_iva(self.subtotal - credited)


@dataclass(slots=True, eq=False, kw_only=True)
class Movement:
    """A line of the bank statement."""

    number: int
    date: datetime.date
    kind: str
    """The key of its description in the wording files."""
    pesos: int
    """Negative for a withdrawal."""
    company: Company | None = None
    concept: str = ""
    reference: str = ""
    tracking: str = ""
    invoices: tuple[IssuedInvoice, ...] = ()
    dollars: int | None = None
    rate: int | None = None
    allowance: int = 0
    """A shortfall that the contract allows: a stated fee, or an exchange difference."""
    returned: bool = False

    @property
    def id(self) -> str:
        return f"MOV{self.number}"


@dataclass(eq=False, kw_only=True)
class Books:
    rng: SeededRandom
    wording: Wording
    hard: bool
    closing: datetime.date
    firm: Company
    rates: dict[datetime.date, int]
    """Pesos to the dollar, on each business day."""
    clients: list[FirmClient] = field(default_factory=list)
    invoices: list[IssuedInvoice] = field(default_factory=list)
    movements: dict[int, Movement] = field(default_factory=dict)
    opening_balance: int = 0

    def statement(self) -> list[Movement]:
        return [self.movements[number] for number in sorted(self.movements)]

    def figure(self, movement: Movement) -> int:
        """What the statement's amount column shows. Only the classic one has a column for the currency."""
        return movement.dollars if movement.dollars and not self.hard else movement.pesos
