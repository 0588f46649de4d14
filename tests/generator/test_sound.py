from collections import Counter
from itertools import combinations

import pytest
from rapidfuzz.distance import Levenshtein
from stdnum.mx import rfc

from generator import position
from generator.days import is_business_day
from generator.money import PESO
from generator.randomness import SeededRandom
from generator.sound import sound_books
from generator.text import fold
from generator.writers.contract_text import draft_contract


def books_of(seed, *, hard=False, language="en", invoices=None):
    return sound_books(SeededRandom(str(seed)), hard=hard, language=language, invoices=invoices)


@pytest.fixture(scope="module", params=[False, True], ids=["classic", "hard"])
def many(request):
    return [books_of(seed, hard=request.param) for seed in range(15)]


def test_every_invoice_that_fell_due_is_settled_to_the_centavo(many):
    for books in many:
        for invoice in books.invoices:
            if invoice.movements:
                owed = sum(other.owed for other in invoice.movements[0].invoices)
                assert sum(m.pesos + m.allowance for m in invoice.movements) == owed
            else:
                assert not invoice.owed or invoice.due > books.closing
        assert position.outstanding(books) == sum(i.owed for i in books.invoices if not i.movements)


def test_everything_happens_on_a_business_day_of_the_period(many):
    for books in many:
        days = {record.date for record in (*books.invoices, *books.statement())}
        assert all(is_business_day(day) and day <= books.closing for day in days)
        assert [m.date for m in books.statement()] == sorted(m.date for m in books.statement())
        assert all(i.client.contract.start <= i.date <= i.client.contract.end for i in books.invoices)


def test_a_transfer_that_names_no_invoice_can_only_be_for_one(many):
    for books in many:
        for movement in books.statement():
            if movement.concept in books.wording.bank.vague:
                (invoice,) = movement.invoices
                assert Counter(other.total for other in invoice.client.invoices)[invoice.total] == 1


def test_identifiers_are_valid(many):
    for books in many:
        for company in (books.firm, *(client.company for client in books.clients)):
            assert rfc.is_valid(company.rfc, validate_check_digits=True)
            weights = [3, 7, 1] * 6
            assert sum(int(d) * w for d, w in zip(company.clabe, weights, strict=True)) % 10 == 0


def test_only_namesakes_have_near_names(many):
    for books in many:
        near = {
            client
            for pair in combinations(books.clients, 2)
            if Levenshtein.distance(*(fold(client.company.word) for client in pair)) <= 2
            for client in pair
        }
        assert near == {client for client in books.clients if client.namesake}
        assert len(near) == (4 if books.hard else 0)


def test_each_level_has_its_size(many):
    for books in many:
        assert len(books.clients) == (40 if books.hard else 12)
        assert len(books.invoices) in (range(570, 630) if books.hard else range(60, 81))
        assert sum(bool(client.contract.amendment) for client in books.clients) >= 3


@pytest.mark.parametrize("hard", [False, True])
def test_the_number_of_invoices_can_be_chosen(hard):
    assert len(books_of(1, hard=hard, invoices=3000).invoices) == pytest.approx(3000, abs=10)


@pytest.mark.parametrize(
    ("language", "pesos", "words"),
    [
        ("en", 21_500, "$21,500.00 (twenty-one thousand five hundred pesos 00/100 M.N.)"),
        ("es", 21_500, "$21,500.00 (veintiún mil quinientos pesos 00/100 M.N.)"),
        ("es", 41_000, "$41,000.00 (cuarenta y un mil pesos 00/100 M.N.)"),
    ],
)
def test_a_fee_stands_in_figures_and_in_words(language, pesos, words):
    books = books_of(1, language=language)
    books.clients[0].contract.fee = pesos * PESO
    assert words in draft_contract(books, books.clients[0]).text
