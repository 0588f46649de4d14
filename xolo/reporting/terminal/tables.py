"""Boards, comparisons and lists of runs, laid out to fit a terminal of 80 columns."""

from collections.abc import Sequence

from rich.table import Table
from rich.text import Text

from xolo.model.run import Run
from xolo.reporting import figures
from xolo.reporting.board import BoardTable, ceiling_headline, groups_of, notes_on
from xolo.reporting.comparison import Comparison, Difference
from xolo.reporting.statistics.summary import Rate, Summary, summarise
from xolo.reporting.terminal.layout import (
    Screen,
    footnotes,
    paragraph,
    room_in,
    shortened,
    spaced,
    styled,
    table,
)
from xolo.reporting.wording import phrase
from xolo.text.numbers import dollars

ARMS_ACROSS = 4


def board_screen(board: Sequence[BoardTable], *, full: bool = False) -> Screen:
    blocks: list[Screen | str] = []
    for each in board:
        books = f"{each.title}; {each.shared}" if each.shared else each.title
        if ceiling := ceiling_headline(each.arms):
            blocks.append([styled(paragraph(ceiling), "bold")])
        blocks += [[_headline(each.arms), paragraph(books)], _arms(each.arms, full=full)]
    if len({each.grader for each in board}) > 1:
        blocks.append(paragraph(phrase("board", "graders")))
    return spaced(*blocks) or [phrase("board", "empty")]


def comparison_screen(comparison: Comparison) -> Screen:
    blocks: list[Screen] = []
    for given_the_list, arms in comparison.tables().items():
        blocks += [[_headline(arms, given_the_list)], _arms(arms, full=True)]
    return spaced(*blocks, *map(_difference, comparison.differences))


def runs_screen(runs: Sequence[Run]) -> Screen:
    """Each run goes by the label that its row has on the board."""
    arms = [arm for group in groups_of(runs) for arm in group.arms.items()]
    labels = {run.id: label for label, arm_runs in arms for run in arm_runs}
    rows = []
    for run in runs:
        alone = summarise(labels[run.id], [run])
        rows.append(
            [
                run.id,
                _label(alone),
                str(run.spec.books.seed),
                figures.score(run),
                figures.revenue(alone),
                str(len(run.grade.false_alarms)) if run.grade else figures.NONE,
                dollars(run.cost.cost_usd) + "".join(_cost_marks(run)),
            ]
        )
    marks = {mark: note for run in runs for mark, note in _cost_marks(run).items()}
    headings = ["run", "attempt", "seed", "score", "revenue", "false\nalarms", "cost"]
    notes = [f"{mark} {phrase('notes', note)}" for mark, note in marks.items()]
    return spaced([table(headings, _one_line_each(headings, rows), wraps=1)], notes)


def _cost_marks(run: Run) -> dict[str, str]:
    """Each sign that follows the run's cost, with the name of its note."""
    notes = {"*": run.subscription and "subscription", "†": run.cost.stated and "stated"}
    return {mark: note for mark, note in notes.items() if note}


def _headline(arms: Sequence[Summary], given_the_list: bool = False) -> Text:
    out_of = sorted({arm.out_of for arm in arms if arm.out_of is not None})
    text = f"Found by the harness, out of {' or '.join(map(str, out_of))}" if out_of else "No run was scored"
    given = f" ({phrase('apart', 'given_the_list')})" if given_the_list else ""
    return styled((phrase("board", "no_traps") if out_of == [0] else text) + given, "bold")


def _arms(arms: Sequence[Summary], *, full: bool) -> Screen:
    labels = [_label(arm, titled=True) for arm in arms]
    scores, fitted = _labelled(labels, _scores(arms))
    tables = [scores]
    if full:
        tables.append(_labelled(labels, _costs(arms))[0])
        rated = [(str(number), arm) for number, arm in enumerate(arms, 1) if arm.traps]
        tables += [_rates(rated[start : start + ARMS_ACROSS]) for start in range(0, len(rated), ARMS_ACROSS)]
    notes = [
        [label] * (label != short) + notes_on(arm)
        for arm, label, short in zip(arms, labels, fitted, strict=True)
    ]
    cheapest = phrase("board", "cheapest_note") if any(arm.cheapest for arm in arms) else ""
    return spaced(*([each] for each in tables), cheapest, footnotes(notes))


def _label(arm: Summary, *, titled: bool = False) -> str:
    """`titled`: the title above already says whether the runs were given the list."""
    marks = {"given_the_list": arm.given_the_list and not titled, "pointed": arm.pointed}
    return ", ".join([arm.label, *(phrase("apart", mark) for mark, holds in marks.items() if holds)])


def _labelled(labels: Sequence[str], columns: dict[str, list[str]]) -> tuple[Table, list[str]]:
    """A table with one line for each arm, and the labels as they had to be cut to fit."""
    headings = ["#", "attempt", *columns]
    rows = [[str(number), *row] for number, row in enumerate(zip(labels, *columns.values(), strict=True), 1)]
    rows = _one_line_each(headings, rows)
    return table(headings, rows, wraps=1), [row[1] for row in rows]


def _one_line_each(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """The rows with their labels, which are in the second column, cut to fit."""
    room = room_in(1, headings, rows)
    return [[first, shortened(label, room), *rest] for first, label, *rest in rows]


def _scores(arms: Sequence[Summary]) -> dict[str, list[str]]:
    """The columns, by their headings. One that would say nothing leaves its room to the labels."""
    columns = {
        "score": [figures.mean(arm.score) for arm in arms],
        "95%\nrange": [figures.score_range(arm.interval) for arm in arms],
        "revenue": [figures.revenue(arm) for arm in arms],
        "false\nalarms": [figures.mean(arm.false_alarms) for arm in arms],
        "cost\na run": ["* " * arm.cheapest + figures.cost_of(arm, arm.cost_per_run) for arm in arms],
        "scored": [f"{arm.scored} of {arm.planned}" for arm in arms],
    }
    if not any(arm.interval for arm in arms):
        del columns["95%\nrange"]
    if all(arm.scored == arm.planned == 1 for arm in arms):
        del columns["scored"]
    return columns


def _costs(arms: Sequence[Summary]) -> dict[str, list[str]]:
    return {
        "seeds": [str(arm.seeds) for arm in arms],
        "pesos\nsurfaced\na run": [figures.pesos(arm.pesos_surfaced) for arm in arms],
        "time\na run": [figures.duration(arm.seconds) for arm in arms],
        "cost a\ntrap found": [figures.cost_of(arm, arm.cost_per_trap) for arm in arms],
        "spent": [figures.cost_of(arm, arm.spent) for arm in arms],
    }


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
