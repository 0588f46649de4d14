"""The statement's other lines: what the firm spends and moves between its own accounts."""

from collections import Counter
from datetime import date
from itertools import accumulate

from generator.books import Books, Company
from generator.days import YEAR, after, before, month_end
from generator.money import IVA, PERCENT, PESO, rounded, times, with_iva
from generator.randomness import SeededRandom
from generator.simulation.bank import BankAccount


def spend(books: Books, suppliers: list[Company]) -> None:
    rng = books.rng.fork("overheads")
    account = BankAccount(books, rng)
    takings: Counter[int] = Counter()
    for movement in books.movements.values():
        takings[movement.date.month] += movement.pesos
    if books.hard:
        _pay_running_costs(books, takings, account, rng)
    else:
        for month in range(1, books.closing.month + 1):
            sweep = rounded(times(takings[month], rng.between(85, 98) * PERCENT), 10_000)
            account.post(before(month_end(month)), "sweep", -sweep).company = books.firm
    for supplier in suppliers:
        _pay_supplier(books, supplier, account, rng)
    lowest = min(0, *accumulate(movement.pesos for movement in books.statement()))
    # The margin exceeds what any trap removes, so the account is never overdrawn.
    books.opening_balance = rng.between(250_000 * PESO, 450_000 * PESO) - lowest


def _pay_supplier(books: Books, supplier: Company, account: BankAccount, rng: SeededRandom) -> None:
    folio = rng.between(100, 500)
    for month in range(1, books.closing.month + 1):
        folio += rng.between(4, 40)
        if rng.chance(65):
            concept = books.wording.bank.supplier_citation.format(folio=folio)
            day = after(date(YEAR, month, rng.between(2, 24)))
            account.send(supplier, day, with_iva(rng.between(5_000, 45_000, 50) * PESO), concept)


def _pay_running_costs(books: Books, takings: Counter[int], account: BankAccount, rng: SeededRandom) -> None:
    usual = takings.total() // 12

    def about(percent: int, base: int = usual) -> int:
        return times(base, rng.between(percent * 97, percent * 103))

    rent = with_iva(rounded(about(5), 500))
    bank_fee = rng.between(380, 640, 20) * PESO
    for month in range(1, 13):
        first, middle, last = after(date(YEAR, month, 2)), date(YEAR, month, 15), before(month_end(month))
        tax_day = after(middle, 2)
        payments = [
            (first, "rent", rent),
            (after(first, 6), "services", about(2)),
            (before(middle), "payroll", about(21)),
            (last, "payroll", about(21)),
            (tax_day, "social_security", about(9)),
            (tax_day, "taxes", rounded(about(24, takings[month - 1] or usual), 1)),
            (last, "bank_fee", bank_fee),
            (last, "bank_fee_iva", times(bank_fee, IVA)),
        ]
        for day, kind, pesos in payments:
            account.post(day, kind, -pesos)
        if month % 3 == 0:
            account.post(before(last, 3), "investment", -rounded(about(28), 50_000)).company = books.firm
    account.post(after(date(YEAR, 12, 9)), "redemption", rounded(about(25), 50_000)).company = books.firm
    account.post(before(date(YEAR, 12, 18)), "bonus", -about(21))
