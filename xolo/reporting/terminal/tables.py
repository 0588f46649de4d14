"""Boards, comparisons and lists of runs, as text that fits 80 columns."""

from collections.abc import Sequence

from xolo.model.run import Run
from xolo.reporting import figures
from xolo.reporting.board import BoardTable, notes_on
from xolo.reporting.comparison import Comparison, Difference
from xolo.reporting.statistics.summary import Rate, Summary
from xolo.reporting.terminal.columns import columns, footnotes, paragraph
from xolo.reporting.wording import phrase
from xolo.text.numbers import dollars

ARMS_ACROSS = 4


def board_text(board: Sequence[BoardTable], *, full: bool = False) -> str:
    if not board:
        return phrase("board", "empty")
    blocks = []
    for table in board:
        books = f"{table.title}; {table.shared}" if table.shared else table.title
        blocks += [f"{_headline(table.arms)}\n{paragraph(books)}", *_arms(table.arms, full=full)]
    if len({table.grader for table in board}) > 1:
        blocks.append(paragraph(phrase("board", "graders")))
    return "\n\n".join(blocks)


def comparison_text(comparison: Comparison) -> str:
    blocks = [_headline(comparison.arms), *_arms(comparison.arms, full=True)]
    blocks += [_difference(difference) for difference in comparison.differences]
    return "\n\n".join(blocks)


def runs_text(runs: Sequence[Run]) -> str:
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
    table = columns(["run", "arm", "seed", "score", "false\nalarms", "cost"], rows, wraps=1)
    return (
        f"{table}\n\n* {phrase('notes', 'subscription')}" if any(run.subscription for run in runs) else table
    )


def _headline(arms: Sequence[Summary]) -> str:
    out_of = sorted({arm.out_of for arm in arms if arm.out_of is not None})
    if out_of == [0]:
        return phrase("board", "no_traps")
    return f"Found by the harness, out of {' or '.join(map(str, out_of))}" if out_of else "No run was scored"


def _arms(arms: Sequence[Summary], *, full: bool) -> list[str]:
    numbered = [(str(number), arm) for number, arm in enumerate(arms, 1)]
    blocks = [_scores(numbered)]
    if full:
        blocks.append(_costs(numbered))
        rated = [(number, arm) for number, arm in numbered if arm.traps]
        blocks += [_rates(rated[start : start + ARMS_ACROSS]) for start in range(0, len(rated), ARMS_ACROSS)]
    notes = footnotes(map(notes_on, arms))
    return [*blocks, notes] if notes else blocks


def _scores(arms: Sequence[tuple[str, Summary]]) -> str:
    headings = ["#", "arm", "score", "95%\nrange", "all\nfound", "false\nalarms", "cost\na run", "scored"]
    rows = [
        [
            number,
            arm.label + (", pointed" if arm.pointed else ""),
            figures.mean(arm.score),
            figures.score_range(arm.interval),
            figures.percent(arm.all_found.rate if arm.all_found else None),
            figures.mean(arm.false_alarms),
            figures.share_of(arm.cost_per_run, arm.spent),
            f"{arm.scored} of {arm.planned}",
        ]
        for number, arm in arms
    ]
    return columns(headings, rows, wraps=1)


def _costs(arms: Sequence[tuple[str, Summary]]) -> str:
    headings = ["#", "arm", "seeds", "pesos surfaced\na run", "time\na run", "cost a\ntrap found", "spent"]
    rows = [
        [
            number,
            arm.label,
            str(arm.seeds),
            figures.pesos(arm.pesos_surfaced),
            figures.duration(arm.seconds),
            figures.share_of(arm.cost_per_trap, arm.spent),
            dollars(arm.spent),
        ]
        for number, arm in arms
    ]
    return columns(headings, rows, wraps=1)


def _rates(arms: Sequence[tuple[str, Summary]]) -> str:
    def cell(rate: Rate | None) -> str:
        return f"{figures.percent(rate.rate)} ({figures.rate_range(rate.interval)})" if rate else figures.NONE

    traps = dict.fromkeys(trap for _, arm in arms for trap in arm.traps)
    rows = [[trap, *(cell(arm.traps.get(trap)) for _, arm in arms)] for trap in traps]
    rows.append(["all found", *(cell(arm.all_found) for _, arm in arms)])
    return columns(["found (with\n95% range)", *(f"#{number}" for number, _ in arms)], rows)


def _difference(difference: Difference) -> str:
    lines = [paragraph(difference.sentence)]
    lines += [paragraph(line, "  ") for line in difference.measures()]
    return "\n".join([*lines, paragraph(difference.advice, "  ")] if difference.advice else lines)
