"""Boards, comparisons and lists of runs, laid out to fit a terminal of 80 columns."""

from collections.abc import Sequence

from rich.table import Table
from rich.text import Text

from xolo.model.run import Run
from xolo.reporting import figures
from xolo.reporting.board import BoardTable, notes_on
from xolo.reporting.comparison import Comparison, Difference
from xolo.reporting.statistics.summary import Rate, Summary
from xolo.reporting.terminal.layout import Screen, footnotes, paragraph, spaced, styled, table
from xolo.reporting.wording import phrase
from xolo.text.numbers import dollars

ARMS_ACROSS = 4


def board_screen(board: Sequence[BoardTable], *, full: bool = False) -> Screen:
    blocks: list[Screen | str] = []
    for each in board:
        books = f"{each.title}; {each.shared}" if each.shared else each.title
        blocks += [[_headline(each.arms), paragraph(books)], _arms(each.arms, full=full)]
    if len({each.grader for each in board}) > 1:
        blocks.append(paragraph(phrase("board", "graders")))
    return spaced(*blocks) or [phrase("board", "empty")]


def comparison_screen(comparison: Comparison) -> Screen:
    arms = comparison.arms
    return spaced([_headline(arms)], _arms(arms, full=True), *map(_difference, comparison.differences))


def runs_screen(runs: Sequence[Run]) -> Screen:
    rows = [
        [
            run.id,
            run.spec.label + (", pointed" if run.pointed else ""),
            str(run.spec.books.seed),
            figures.score(run),
            str(len(run.grade.false_alarms)) if run.grade else figures.NONE,
            dollars(run.cost.cost_usd) + ("*" if run.subscription else ""),
        ]
        for run in runs
    ]
    footnote = f"* {phrase('notes', 'subscription')}" if any(run.subscription for run in runs) else ""
    return spaced(
        [table(["run", "attempt", "seed", "score", "false\nalarms", "cost"], rows, wraps=1)], footnote
    )


def _headline(arms: Sequence[Summary]) -> Text:
    out_of = sorted({arm.out_of for arm in arms if arm.out_of is not None})
    text = f"Found by the harness, out of {' or '.join(map(str, out_of))}" if out_of else "No run was scored"
    return styled(phrase("board", "no_traps") if out_of == [0] else text, "bold")


def _arms(arms: Sequence[Summary], *, full: bool) -> Screen:
    numbered = [(str(number), arm) for number, arm in enumerate(arms, 1)]
    tables = [_scores(numbered)]
    if full:
        tables.append(_costs(numbered))
        rated = [(number, arm) for number, arm in numbered if arm.traps]
        tables += [_rates(rated[start : start + ARMS_ACROSS]) for start in range(0, len(rated), ARMS_ACROSS)]
    return spaced(*([each] for each in tables), footnotes(map(notes_on, arms)))


def _scores(arms: Sequence[tuple[str, Summary]]) -> Table:
    headings = ["#", "attempt", "score", "95%\nrange", "all\nfound", "false\nalarms", "cost\na run", "scored"]
    rows = [
        [
            number,
            arm.label + (", pointed" if arm.pointed else ""),
            figures.mean(arm.score),
            figures.score_range(arm.interval),
            figures.percent(arm.all_found.rate if arm.all_found else None),
            figures.mean(arm.false_alarms),
            figures.unit_cost(arm.cost_per_run, arm.spent),
            f"{arm.scored} of {arm.planned}",
        ]
        for number, arm in arms
    ]
    return table(headings, rows, wraps=1)


def _costs(arms: Sequence[tuple[str, Summary]]) -> Table:
    headings = [
        "#",
        "attempt",
        "seeds",
        "pesos surfaced\na run",
        "time\na run",
        "cost a\ntrap found",
        "spent",
    ]
    rows = [
        [
            number,
            arm.label,
            str(arm.seeds),
            figures.pesos(arm.pesos_surfaced),
            figures.duration(arm.seconds),
            figures.unit_cost(arm.cost_per_trap, arm.spent),
            dollars(arm.spent),
        ]
        for number, arm in arms
    ]
    return table(headings, rows, wraps=1)


def _rates(arms: Sequence[tuple[str, Summary]]) -> Table:
    def cell(rate: Rate | None) -> str:
        return f"{figures.percent(rate.rate)} ({figures.rate_range(rate.interval)})" if rate else figures.NONE

    traps = dict.fromkeys(trap for _, arm in arms for trap in arm.traps)
    rows = [[trap, *(cell(arm.traps.get(trap)) for _, arm in arms)] for trap in traps]
    rows.append(["all found", *(cell(arm.all_found) for _, arm in arms)])
    return table(["found (with\n95% range)", *(f"#{number}" for number, _ in arms)], rows)


def _difference(difference: Difference) -> Screen:
    details = filter(None, [*difference.measures(), difference.advice])
    return [styled(paragraph(difference.sentence), "bold"), *(paragraph(line, "  ") for line in details)]
