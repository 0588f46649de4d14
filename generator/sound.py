"""Makes sound books: they reconcile to the centavo."""

from datetime import date

from generator.books import Books
from generator.days import OPENING, after, month_end
from generator.levels import CLASSIC, HARD, MOST_CLIENTS
from generator.randomness import SeededRandom
from generator.simulation.billing import bill
from generator.simulation.companies import CompanyFactory
from generator.simulation.contracts import sign_clients
from generator.simulation.overheads import spend
from generator.simulation.payments import collect
from generator.wording import wording_in


def sound_books(rng: SeededRandom, *, hard: bool, language: str, invoices: int | None) -> Books:
    level = HARD if hard else CLASSIC
    count = invoices or rng.fork("size").between(*level.invoices)
    clients = min(max(level.clients, level.clients * count // level.invoices[1]), MOST_CLIENTS)
    factory = CompanyFactory(rng.fork("companies"), name_width=28 if hard else 50)
    closing = month_end(level.months)
    books = Books(
        rng=rng,
        wording=wording_in(language),
        hard=hard,
        closing=closing,
        firm=factory.firm,
        rates=_exchange_rates(closing, rng.fork("rates")),
    )
    sign_clients(books, level, clients, factory)
    bill(books, level, count)
    collect(books)
    spend(books, [factory.trader() for _ in range(level.suppliers)])
    return books


def _exchange_rates(closing: date, rng: SeededRandom) -> dict[date, int]:
    """A random walk that is drawn back to where it began."""
    rates = {}
    usual = rate = rng.between(176_000, 188_000)
    day = after(OPENING)
    while day <= closing:
        rate += rng.between(-900, 900) + (usual - rate) // 30
        rates[day] = rate
        day = after(day, 1)
    return rates
