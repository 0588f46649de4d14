"""Signs up the clients: their contracts, amendments and file names."""

from collections import Counter
from datetime import date, timedelta
from typing import TYPE_CHECKING

from generator.books import Amendment, Arrangement, Books, Company, Contract, FirmClient
from generator.days import YEAR, before
from generator.levels import LevelSizes
from generator.money import PERCENT, PESO, rounded, times
from generator.randomness import SeededRandom
from generator.text import fold

if TYPE_CHECKING:
    from generator.simulation.companies import CompanyFactory


def sign_clients(books: Books, level: LevelSizes, count: int, factory: "CompanyFactory") -> None:
    rng = books.rng.fork("contracts")
    namesakes = [company for _ in range(level.namesakes) for company in factory.namesakes()]
    companies = rng.shuffled([*namesakes, *(factory.trader() for _ in range(count - len(namesakes)))])
    late_starts = sorted(rng.between(2, level.months * 2 // 3) for _ in range(level.newcomers))
    starts = [1] * (count - level.newcomers) + late_starts
    # No two clients have the same fee, so an amount can tell them apart.
    fees = rng.shuffled(range(16_000 * PESO, 58_000 * PESO, 500 * PESO))
    first_number = rng.between(210, 780)
    bank = books.wording.bank
    for index, (company, month) in enumerate(zip(companies, starts, strict=True)):
        client = FirmClient(
            id=f"C-{index + 1:02}",
            company=company,
            contract=_contract(books, company, first_number + index, month, fees[index], rng),
            namesake=company in namesakes,
            citation=rng.pick(bank.citations + (bank.terse_citations if books.hard else [])),
        )
        books.clients.append(client)

    others = rng.shuffled(client for client in books.clients if not client.namesake)
    for arrangement in Counter(level.arrangements).elements():
        _arrange(others.pop().contract, arrangement, factory, rng)
    for client in others[: level.copies]:
        client.contract.copy = _file(books, client.company, client.contract.id, rng)
    founding = [client for client in others[level.copies :] if client.contract.start.month == 1]
    for client in founding[: level.amendments]:
        amend(books, client, rng)


def amend(books: Books, client: FirmClient, rng: SeededRandom) -> Amendment:
    """Raise the client's fee from some month of the period on."""
    contract = client.contract
    effective = date(YEAR, rng.between(contract.start.month + 2, books.closing.month - 1), 1)
    amendments = [other.contract.amendment for other in books.clients]
    used = {amendment.fee for amendment in amendments if amendment}
    fee = rounded(contract.fee + times(contract.fee, rng.between(6, 20) * PERCENT), 100)
    while fee in used or fee == rounded(fee, 500):
        fee += 100 * PESO
    number = f"{contract.id}-A1"
    contract.amendment = Amendment(
        id=number,
        file=_file(books, client.company, number, rng),
        signed=before(effective, rng.between(6, 24)),
        effective=effective,
        fee=fee,
    )
    return contract.amendment


def _contract(
    books: Books, company: Company, number: int, month: int, fee: int, rng: SeededRandom
) -> Contract:
    legal = books.wording.legal
    start = date(YEAR, month, 1)
    contract_id = f"{legal.prefix}-{number}"
    return Contract(
        id=contract_id,
        file=_file(books, company, contract_id, rng),
        signed=before(start, rng.between(5, 25)),
        start=start,
        end=start.replace(year=YEAR + rng.between(2, 3)) - timedelta(1),
        fee=fee,
        days=rng.pick([15, 20, 30, 30, 30, 45]),
        special=rng.pick(legal.specials),
        exit_penalty=rng.between(2, 9),
    )


def _arrange(
    contract: Contract, arrangement: Arrangement, factory: "CompanyFactory", rng: SeededRandom
) -> None:
    contract.arrangement = arrangement
    if arrangement == "stated_fee":
        contract.kept = rng.between(85, 195, 10)
    elif arrangement == "parent":
        contract.parent = factory.parent()
    elif arrangement == "dollars":
        contract.fee = rng.between(1_200, 2_900, 50) * PESO


def _file(books: Books, company: Company, number: str, rng: SeededRandom) -> str:
    """Hard books are filed by archive number, so a name does not say what kind of document it is."""
    word = fold(company.word)
    stem = f"{word}_{rng.between(1_000_000, 9_999_999)}" if books.hard else f"{number}_{word}"
    return f"{books.wording.legal.folder}/{stem}.pdf"
