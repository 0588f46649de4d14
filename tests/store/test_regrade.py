import json
from decimal import Decimal

import pytest
from msgspec.structs import replace

from tests.review.stored import key, sound_invoice, stored
from xolo.model.grade import GRADER_VERSION, Grade, Verdict
from xolo.model.spec import DEFAULT_MODEL
from xolo.pricing.prices import prices_file
from xolo.store.runs import Store


@pytest.fixture
def store():
    return Store()


def graded_blindly(store, name="first", version=GRADER_VERSION - 1):
    """A run as another grader left it, having found nothing. Returns the run as today's grades it."""
    reply = f"{key().traps['duplicate'].invoice} was paid twice.\n\n{sound_invoice()} is unpaid and overdue."
    run = stored(store, reply, name=name)
    verdicts = tuple(Verdict(trap, "missed") for trap in key().traps)
    store.replace(replace(run, grade=Grade(version=version, verdicts=verdicts)))
    return run


def test_it_shows_what_changed_and_then_has_nothing_to_do(xolo, store):
    run = graded_blindly(store)
    assert xolo("regrade").stdout.splitlines()[:3] == [
        "first: score 0 -> 1",
        "  duplicate: missed -> found",
        f"  now false alarms: {sound_invoice()}",
    ]
    assert store.runs() == [run]
    assert json.loads(xolo("regrade", "--json").stdout)["changes"] == []


def test_a_dry_run_stores_nothing(xolo, store):
    graded_blindly(store)
    assert "1 would change" in xolo("regrade", "--dry-run").stdout
    assert store.find("first").score == 0


def test_only_the_named_run_is_touched(xolo, store):
    graded_blindly(store, "first")
    graded_blindly(store, "second")
    xolo("regrade", "sec")
    assert [run.score for run in store.runs()] == [0, 1]


@pytest.mark.parametrize("file", ["run.json", "evidence.json"])
def test_a_damaged_run_is_named_and_the_rest_go_on(xolo, store, file):
    (store.folder_of(graded_blindly(store, "broken")) / file).write_text("{", encoding="utf-8")
    graded_blindly(store, "sound")
    result = xolo("regrade")
    assert (result.exit_code, store.find("sound").score) == (1, 1)
    assert f"Run broken is damaged: {file}" in result.stderr


def test_a_later_graders_work_is_not_undone(xolo, store):
    graded_blindly(store, version=GRADER_VERSION + 1)
    assert "Upgrade" in xolo("regrade").stderr
    assert store.find("first").grade.version == GRADER_VERSION + 1


def test_an_outage_gets_no_score(xolo, store):
    stored(store, "", status="api_error")
    assert xolo("regrade").exit_code == 0
    assert store.find("first").score is None


def test_an_unknown_cost_is_priced_and_a_known_one_stands(xolo, store):
    stored(store, "Done.", name="new", model="in-house")
    known = stored(store, "Done.", name="old")
    prices_file().write_text(
        f'["in-house"]\ninput = 10\noutput = 100\n["{known.spec.arm.model}"]\ninput = 1\noutput = 1',
        encoding="utf-8",
    )
    assert "cost: unknown -> $0.020" in xolo("regrade").stdout
    assert (str(store.find("new").cost.cost_usd), store.find("old").cost) == ("0.02", known.cost)


def set_prices(model, input):
    prices_file().parent.mkdir(parents=True, exist_ok=True)
    prices_file().write_text(f'["{model}"]\ninput = {input}\noutput = 100', encoding="utf-8")


@pytest.mark.parametrize("marked", [True, False], ids=["today", "release 0.1.0"])
@pytest.mark.parametrize("model", ["in-house", DEFAULT_MODEL])
def test_a_corrected_price_corrects_the_cost(xolo, store, model, marked):
    set_prices(model, 1000)
    run = stored(store, "Done.", model=model)
    store.replace(replace(run, cost=replace(run.cost, own_prices=marked)))
    set_prices(model, 10)
    assert "cost: $1.01 -> $0.020" in xolo("regrade").stdout
    assert str(store.find("first").cost.cost_usd) == "0.02"


def test_a_deleted_price_gives_way_to_the_published_one_but_never_to_none(xolo, store):
    published = stored(store, "Done.").cost
    set_prices("in-house", 1000)
    unlisted = stored(store, "Done.", name="unlisted", model="in-house").cost
    set_prices(DEFAULT_MODEL, 1000)
    stored(store, "Done.")
    prices_file().unlink()
    xolo("regrade")
    assert (store.find("first").cost, store.find("unlisted").cost) == (published, unlisted)


def test_a_cost_stands_when_the_published_table_changes(xolo, store):
    run = stored(store, "Done.")
    store.replace(replace(run, cost=replace(run.cost, cost_usd=Decimal(7))))
    xolo("regrade")
    assert store.find("first").cost.cost_usd == 7


def test_an_empty_store_is_said_to_be_empty(xolo):
    assert "There are no runs" in xolo("regrade").stdout
