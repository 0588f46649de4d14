import json
from decimal import Decimal

import click
import pytest
from msgspec.structs import replace

from tests.reporting.made import ALL, arm_of, made
from tests.reporting.stored import stored
from traps.catalogue import TRAPS
from xolo.model.run import Cost
from xolo.model.spec import BY_HAND
from xolo.reporting.board import board_of
from xolo.reporting.terminal.layout import render
from xolo.reporting.terminal.tables import board_screen, runs_screen


def labels(*runs):
    (table,) = board_of(runs)
    return [arm.label for arm in table.arms]


@pytest.mark.parametrize(
    ("books", "said"),
    [
        ({"level": "hard"}, "Hard books"),
        ({"lang": "es"}, "in Spanish"),
        ({"traps": ("name", "scan")}, "only name + scan"),
        ({"traps": ()}, "no traps"),
        ({"invoices": 2000}, "2,000 invoices"),
        ({"version": 99}, "generator version 99"),
    ],
)
def test_other_books_get_a_table_that_says_how_they_differ(books, said):
    usual, other = board_of([made(ALL), made(0, books=books)])
    assert said in other.title
    assert said not in usual.title
    assert (usual.arms[0].score, other.arms[0].score) == (ALL, 0)


def test_an_edited_brief_has_a_row_of_its_own():
    assert labels(made(2), made(6, brief_hash="edited")) == ["lazy, brief version 2", "lazy, brief version 1"]


def test_a_renamed_brief_keeps_its_row():
    assert len(labels(made(2, 1), made(6, 2, arm={"brief": "renamed"}, brief_hash="lazy"))) == 1


def test_an_experiments_names_do_not_hide_a_difference():
    rows = labels(made(6, arm={"name": "mine"}), made(2, arm={"name": "mine", "model": "claude-haiku-5-5"}))
    assert rows == ["mine, claude-sonnet-5-6", "mine, claude-haiku-5-5"]


def test_a_name_that_was_given_is_the_label():
    named = made(6, arm={"name": "with a plan", "mode": "plan"})
    unnamed_later = made(6, 2, arm={"mode": "plan"})
    assert labels(named, unnamed_later, made(2)) == ["with a plan", "lazy"]


def test_what_every_row_shares_is_said_once():
    arm = {"agent": BY_HAND, "brief": '"Reconcile these books and..."', "mode": "auto", "harness": "mine"}
    first = made(5, arm=arm)
    second = replace(made(7), spec=replace(first.spec, harness_hash="edited"))
    (table,) = board_of([first, second])
    assert [arm.label for arm in table.arms] == ["harness version 2", "harness version 1"]
    assert table.shared == 'by-hand, claude-sonnet-5-6, "Reconcile these books and...", mine, auto'


def test_a_long_label_keeps_to_one_line_and_is_given_whole_below(terminal):
    name = "the brief that asks for a plan first, and then for a check of every figure"
    lines = click.unstyle(render(board_screen(board_of([made(6, arm={"name": name})])))).splitlines()
    (row,) = [number for number, line in enumerate(lines) if "…" in line]
    assert lines[row + 1 :] == ["", f"#1: {name}"]
    assert "…" in render(runs_screen([made(6, arm={"name": name})])).splitlines()[-1]


def test_runs_that_were_given_the_list_are_ranked_apart_and_last():
    told = made(ALL, told=tuple(TRAPS)[:5])
    unaided, given = board_of([told, made(2, 2, told=tuple(TRAPS)[:4]), made(None, 1)])
    assert (unaided.given_the_list, unaided.arms[0].score, unaided.arms[0].apart) == (False, 2, None)
    assert (given.given_the_list, given.arms[0].score, given.arms[0].planned) == (True, ALL, 1)
    assert given.title.endswith("given the list")
    assert "given the list" in render(runs_screen([told]))


def test_at_equal_score_a_measured_cost_ranks_before_a_stated_or_unknown_one():
    stated = made(5, arm={"brief": "stated"})
    stated = replace(stated, cost=Cost(cost_usd=Decimal("0.01"), stated=True))
    runs = [*arm_of([5], "unknown", cost=None), stated, *arm_of([5], "dear", cost="9"), *arm_of([5], "cheap")]
    runs.append(replace(made(5, arm={"brief": "cut"}), cost=Cost(lower_bound=True)))
    assert labels(*runs) == ["cheap", "dear", "cut", "stated", "unknown"]
    assert "$0.010†" in render(runs_screen(runs))
    assert "$0.010 as stated" in render(board_screen(board_of(runs)))


@pytest.mark.parametrize(
    ("outcomes", "said"),
    [
        (["right", "right"], "right"),
        (["right", "right", "wrong"], "1 wrong"),
        (["right", "not given"], "1 right"),
        (["not given"], "not given"),
        ([None], "–"),
    ],
)
def test_revenue_stands_beside_the_score(outcomes, said):
    runs = arm_of([5] * len(outcomes))
    runs = [replace(r, grade=replace(r.grade, revenue=o)) for r, o in zip(runs, outcomes, strict=True)]
    assert f"5.0 {said} 0.0" in " ".join(render(board_screen(board_of(runs))).split())


def test_grader_versions_are_kept_apart_and_said():
    board = board_of([made(None, 1), made(2, 1, grader=1), made(6, 2, grader=2)])
    assert [(t.grader, t.arms[0].score, t.arms[0].planned) for t in board] == [(1, 2, 1), (2, 6, 1)]
    assert "grader version 2" in render(board_screen(board))
    assert "xolo regrade" in render(board_screen(board))


def test_the_text_marks_what_would_mislead(terminal):
    runs = [
        *arm_of([5, 6, None], "a-brief-with-a-very-long-name-indeed-and-then-some.md", cost="0.00042"),
        *arm_of([ALL], "pointer", pointed=("scan",), subscription=True),
        *arm_of([3], "unpriced", cost=None),
        made(ALL, cost="0", arm={"agent": "auditor", "model": None}),
    ]
    text = click.unstyle(render(board_screen(board_of(runs), full=True)))
    assert max(map(len, text.splitlines())) <= 80
    for said in ("2 of 3", "$0.00063", "pointer, pointed", "API equivalent", "unknown", "scripted", "5,500"):
        assert said in text


def test_the_command_names_a_damaged_run_and_goes_on(xolo, store):
    sound, damaged = stored(store), stored(store, seed=2)
    (store.folder_of(damaged) / "run.json").write_text("{", encoding="utf-8")
    result = xolo("board", "--json")
    board = json.loads(result.stdout)
    assert (board["tables"][0]["arms"][0]["score"], list(board["damaged"])) == (2, [damaged.id])
    assert damaged.id in result.stderr
    assert sound.id in xolo("board", "--list").stdout


def test_an_empty_store_says_what_to_do(xolo):
    result = xolo("board")
    assert (result.exit_code, "xolo run" in result.stdout) == (0, True)


def test_a_cost_that_is_only_a_lower_bound_is_noted():
    run = made(ALL)
    cut = replace(run, cost=replace(run.cost, lower_bound=True))
    assert "lower bound" in render(board_screen(board_of([cut])))
    assert "lower bound" not in render(board_screen(board_of([run])))
