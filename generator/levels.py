"""How large each level's books are, and how many innocent look-alikes they hold."""

from dataclasses import dataclass

from generator.books import Arrangement, Complication

MOST_INVOICES = 200_000
MOST_CLIENTS = 80


@dataclass(frozen=True, kw_only=True)
class LevelSizes:
    months: int
    clients: int
    newcomers: int
    """Clients whose contract starts after January."""
    invoices: tuple[int, int]
    """The usual range."""
    fewest_invoices: int
    """The retainers alone come to nearly this many."""
    amendments: int
    complications: dict[Complication, int]
    arrangements: dict[Arrangement, int]
    namesakes: int = 0
    """Pairs of clients with near names."""
    suppliers: int = 0
    copies: int = 0
    """Contracts that are also on file as a scan."""


CLASSIC = LevelSizes(
    months=6,
    clients=12,
    newcomers=5,
    invoices=(70, 79),
    fewest_invoices=60,
    amendments=3,
    complications={"split": 2},
    arrangements={},
)
HARD = LevelSizes(
    months=12,
    clients=40,
    newcomers=8,
    invoices=(580, 610),
    fewest_invoices=550,
    amendments=8,
    complications={
        "credit": 4,
        "credit_cancelled": 3,
        "discount": 4,
        "cancelled": 5,
        "reversed": 6,
        "split": 12,
    },
    arrangements={"stated_fee": 4, "parent": 3, "dollars": 1, "dollar_projects": 4},
    namesakes=2,
    suppliers=7,
    copies=3,
)
