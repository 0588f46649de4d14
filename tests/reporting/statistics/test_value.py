import click
import pytest
from msgspec.structs import replace

from tests.reporting.made import ALL, arm_of
from traps.catalogue import TRAPS
from xolo.reporting.board import board_of
from xolo.reporting.html.page import page_of
from xolo.reporting.terminal.layout import render
from xolo.reporting.terminal.tables import board_screen
from xolo.store.runs import Store

RIVALS = [*arm_of([ALL], "dear", cost="0.90"), *arm_of([ALL], "lean", cost="0.30")]


def marked(runs):
    return {arm.label.split(", ")[-1] for table in board_of(runs) for arm in table.arms if arm.cheapest}


def ablated(runs):
    return [replace(run, spec=replace(run.spec, ablation="parts")) for run in runs]


def by(agent):
    return lambda run: replace(
        run, spec=replace(run.spec, arm=replace(run.spec.arm, agent=agent, model=None))
    )


def test_an_arm_is_marked_unless_another_is_as_good_on_both_and_better_on_one():
    others = {"twin": (ALL, "0.30"), "weak": (3, "0.10"), "weaker": (2, "0.10"), "poor": (5, "0.40")}
    runs = [run for brief, (score, cost) in others.items() for run in arm_of([score], brief, cost=cost)]
    assert marked(RIVALS + runs) == {"lean", "twin", "weak"}
    assert marked(RIVALS[:1]) == set()


@pytest.mark.parametrize(
    "change",
    [
        lambda run: replace(run, pointed=("elsewhere",)),
        lambda run: replace(run, told=tuple(TRAPS)),
        lambda run: replace(run, cost=replace(run.cost, stated=True)),
        lambda run: replace(run, cost=replace(run.cost, lower_bound=True)),
        lambda run: replace(run, cost=replace(run.cost, cost_usd=None)),
        by("auditor"),
        by("file"),
        lambda run: ablated([run])[0],
    ],
)
def test_what_stands_apart_or_was_not_measured_neither_earns_the_mark_nor_takes_it_away(change):
    assert marked([*RIVALS, *map(change, arm_of([ALL], "free", cost="0.01"))]) == {"lean"}


def test_at_the_ceiling_the_cheapest_is_the_headline_of_the_board_and_the_page(tmp_path):
    headline = "The cheapest is “lean”, at $0.30 a run against $0.90 for the dearest."
    assert headline in " ".join(click.unstyle(render(board_screen(board_of(RIVALS)))).split())
    page = page_of(RIVALS, Store(tmp_path), reveal=False)
    assert headline in page.partition('class="result"')[2].partition("</p>")[0]
    assert 'lean <span class="tag good">cheapest at its score' in page
    below = [*arm_of([ALL], "dear", cost="0.90"), *arm_of([5], "lean", cost="0.30")]
    assert "The cheapest is" not in render(board_screen(board_of(below)))


def test_an_ablation_takes_one_row_even_if_only_some_of_its_runs_were_given_the_list(tmp_path):
    first, second = ablated(arm_of([3, ALL]))
    (table,) = board_of([first, replace(second, told=tuple(TRAPS))])
    assert [arm.scored for arm in table.arms] == [2]
    assert "half of its instructions" in page_of([first, second], Store(tmp_path), reveal=False)
