"""What stands beside the score, wherever one run is shown."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.reporting.made import ALL
from tests.reporting.stored import key_of, stored
from traps.catalogue import TRAPS


def one_line(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    ("says", "verdict"),
    [("Revenue was ${billed:,}.", "right"), ("Revenue was $99,999,999.", "wrong"), ("", "not given")],
)
def test_revenue_stands_beside_the_score_and_the_totals_wait_for_reveal(xolo, store, says, verdict):
    totals = key_of().totals
    stored(store, says=says.format(billed=totals.billed))
    assert (
        xolo("show").stdout.split("Found by the harness")[1].splitlines()[1].startswith(f"Revenue: {verdict}")
    )
    hidden, revealed = (json.loads(xolo("show", "--json", *more).stdout) for more in ([], ["--reveal"]))
    assert (hidden["revenue"], "true_totals" in hidden) == (verdict, False)
    assert revealed["true_totals"]["billed"] == float(totals.billed)
    printed = [f"{totals.collected:,.2f}" in xolo("show", *more).stdout for more in ([], ["--reveal"])]
    assert printed == [False, True]
    for more in ([], ["--reveal"]):
        xolo("export", "csv", *more)
        table = Path("reports/runs.csv").read_text(encoding="utf-8")
        assert (f'"{verdict}"' in table, str(totals.collected) in table) == (True, bool(more))


@pytest.mark.parametrize("kinds", [2, 5])
def test_what_was_told_is_shown_and_the_list_is_in_the_headline(xolo, store, kinds):
    told = tuple(TRAPS)[:kinds]
    store.replace(replace(stored(store), told=told))
    text = one_line(xolo("show").stdout)
    assert f"named these kinds of trap: {', '.join(told)}." in text
    assert (f"2 out of {ALL} (given the list)" in text) == (kinds == 5)


def test_a_falsely_accused_client_is_named(xolo, store):
    key = key_of()
    client = next(
        c for c in key.clients if c.id != key.traps["name"].client and c.name.upper() == c.bank_name
    )
    stored(store, says=f"{client.name} is misspelled in the bank.")
    assert f"{client.name} is sound" in xolo("show").stdout


def test_a_miss_is_explained_beside_the_traps_definition(xolo, store):
    stored(store)
    explained = (
        f"missed scan {TRAPS['scan'].summary} Failed to gather (the evidence never came before the agent)."
    )
    assert explained in one_line(xolo("show").stdout)
