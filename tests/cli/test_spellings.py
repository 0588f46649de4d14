"""What people type, and what they are told."""

import json

from tests.reporting.made import arm_of, made
from tests.reporting.stored import findings, key_of
from xolo.reporting.board import notes_on
from xolo.reporting.comparison import compare_arms
from xolo.reporting.statistics.summary import summarise


def test_a_seed_given_twice_adds_up_and_the_store_may_come_first(xolo, tmp_path):
    xolo("--runs", tmp_path, "run", "--agent", "nothing", "--seed", 1, "--seed", 2, "--mode", "acceptEdits")
    runs = json.loads(xolo("board", "--runs", tmp_path, "--list", "--json").stdout)["runs"]
    assert sorted(run["seed"] for run in runs) == [1, 2]


def test_one_seed_that_may_have_meant_many_gets_a_hint(xolo):
    assert "--seeds 1-10" in xolo("compare", "baselines", "--seeds", 10, "--dry-run").stderr
    assert "--seeds" not in xolo("compare", "baselines", "--seeds", "1-10", "--dry-run").stderr


def test_an_empty_store_is_named(xolo, tmp_path):
    for command in ("board", "show"):
        told = xolo(command, "--runs", tmp_path / "typo").stderr
        assert "typo" in told and "latest" not in told


def test_a_report_can_be_piped_in(xolo, tmp_path):
    xolo("data", "--seed", 1, "--out", tmp_path / "books", "--key", key := tmp_path / "key.json")
    result = xolo("grade", "-", "--key", key, "--json", input=findings(key_of())["duplicate"])
    assert json.loads(result.stdout)["found"] == ["duplicate"]


def test_clean_books_have_no_score_out_of_zero(xolo):
    assert "Nothing was planted" in xolo("run", "--agent", "nothing", "--traps", "none").stdout


def test_a_difference_of_zero_and_an_attempt_that_was_redone_read_as_such():
    (difference,) = compare_arms({"a": arm_of([1]), "b": arm_of([2], "thorough")}).differences
    assert "Cost a run: +$0." in difference.measures()[-1]
    assert notes_on(summarise("a", [made(None), made(3)]))[0].startswith("Earlier tries")
    assert notes_on(summarise("a", [made(None)]))[0].startswith("Ended with no score")
