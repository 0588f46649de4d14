import json
from datetime import timedelta

import pytest
from msgspec.structs import replace

from generator.errors import InputError
from generator.money import PESO
from generator.simulation.bank import BankAccount
from generator.writers.workspace import files_of, save
from traps.audit.discrepancies import discrepancies
from traps.audit.reconciliation import audit_of
from traps.key import Entry
from traps.planting import plant, write_books
from traps.recipe import Recipe
from traps.trap import Finding
from traps.verification import verify


def failures(folder, key):
    return [check.name for check in verify(folder, key) if not check.passed]


@pytest.mark.parametrize(
    "recipe",
    [
        Recipe(seed=1),
        Recipe(seed=2, lang="es"),
        Recipe(seed=3, level="hard", lang="es"),
        Recipe(seed=4, traps=()),
    ],
)
def test_generated_books_are_fair(recipe, tmp_path):
    assert failures(tmp_path, write_books(recipe, tmp_path)) == []


def test_a_key_that_disagrees_with_the_files_fails(tmp_path):
    key = write_books(Recipe(seed=1), tmp_path)
    traps = key.traps | {
        "name": Entry(client=next(c.id for c in key.clients if c.id != key.traps["name"].client)),
        "scan": replace(key.traps["scan"], only_in_image=("16%",)),
    }
    del traps["currency"]
    wrong = replace(key, traps=traps, totals=replace(key.totals, collected=key.totals.billed))
    assert failures(tmp_path, wrong) == ["currency", "name", "ocr", "totals"]


def short_payment(books):
    books.invoices[0].movements[0].pesos -= 1


def weekend_deposit(books):
    deposit = books.invoices[0].movements[0]
    deposit.date += timedelta(5 - deposit.date.weekday())


def deposit_for_nothing(books):
    invoice = books.invoices[0]
    BankAccount(books, books.rng).receive((invoice,), books.closing, 1234 * PESO, "nothing")


def wrong_fee(books):
    books.invoices[0].client.contract.fee += 500 * PESO


def unbilled_month(books):
    invoice = books.invoices.pop(0)
    BankAccount(books, books.rng).erase(invoice.movements[0])


def expired_contract(books):
    books.clients[0].contract.end = books.closing - timedelta(60)


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (short_payment, "was paid"),
        (weekend_deposit, "not dated on a business day"),
        (deposit_for_nothing, "cannot be applied"),
        (wrong_fee, "not at its contract's fee"),
        (unbilled_month, "not billed once for each month"),
        (expired_contract, "outside its contract's term"),
    ],
)
def test_a_problem_that_was_not_planted_is_caught(spoil, problem, tmp_path):
    books, _ = plant(Recipe(seed=5, traps=()))
    spoil(books)
    save(files_of(books), tmp_path, books.closing)
    problems = discrepancies(audit_of(tmp_path), [])
    assert problems
    assert all(problem in each.problem for each in problems)


def test_a_trap_accounts_only_for_the_problems_that_it_causes_in_its_own_records(tmp_path):
    books, _ = plant(Recipe(seed=5, traps=()))
    wrong_fee(books)
    save(files_of(books), tmp_path, books.closing)
    audit = audit_of(tmp_path)
    own, *others = discrepancies(audit, [])
    finding = Finding(Entry(invoice=own.record), "Billed below its fee.")
    assert others
    assert discrepancies(audit, [finding]) == [own, *others]
    assert discrepancies(audit, [finding._replace(causes=(own.problem,))]) == others


def test_pdf_files_that_were_left_among_the_contracts_are_no_part_of_the_books(tmp_path):
    key = write_books(Recipe(seed=1, traps=("amendment",)), tmp_path)
    faulty = next(d.file for d in key.documents if d.id == key.traps["amendment"].document)
    (tmp_path / "contracts/copy.pdf").write_bytes((tmp_path / faulty).read_bytes())
    (tmp_path / "contracts/notes.pdf").write_bytes(b"not a PDF")
    assert failures(tmp_path, key) == []


def test_books_with_an_unknown_trap_are_not_called_fair(tmp_path):
    key = write_books(Recipe(seed=1, traps=()), tmp_path)
    with pytest.raises(InputError, match="does not know the key's trap 'fraud'"):
        verify(tmp_path, replace(key, traps={"fraud": Entry(client=key.clients[0].id)}))


@pytest.fixture
def workspace(xolo, tmp_path):
    folder = tmp_path / "mis libros"
    xolo("data", "--seed", 1, "--traps", "duplicate", "--out", folder, "--key", tmp_path / "keys/key.json")
    return folder


def test_the_command_finds_the_key_and_gives_no_record_away(xolo, workspace, tmp_path):
    invoice = json.loads((tmp_path / "keys/key.json").read_bytes())["traps"]["duplicate"]["invoice"]
    result = xolo("verify", workspace / "contracts")
    assert result.exit_code == 0
    assert "These books are fair." in result.stdout
    assert invoice not in result.stdout + xolo("verify", workspace, "--json").stdout
    assert invoice in xolo("verify", workspace, "--key", tmp_path / "keys/key.json", "--reveal").stdout


def test_the_command_names_a_source_that_was_changed_or_removed(xolo, workspace):
    with (workspace / "data/bank_statement.csv").open("a") as statement:
        statement.write("a note")
    (workspace / "README.md").unlink()
    result = xolo("verify", workspace, "--json")
    assert result.exit_code == 1
    assert [check["says"] for check in json.loads(result.stdout)["checks"]] == [
        "README.md is missing.",
        "data/bank_statement.csv has been changed.",
    ]


def test_the_command_refuses_a_folder_that_is_no_workspace(xolo, tmp_path):
    result = xolo("verify", tmp_path)
    assert result.exit_code == 2
    assert "not in a workspace" in result.stderr
