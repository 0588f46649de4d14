import json

import click
import pytest
from msgspec.structs import replace

from tests.reporting.made import ALL, arm_of, made
from tests.reporting.stored import stored
from xolo.reporting.board import board_of
from xolo.reporting.terminal.layout import render
from xolo.reporting.terminal.tables import board_screen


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
    assert rows == ["api, claude-sonnet-5-6, lazy", "api, claude-haiku-5-5, lazy"]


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
