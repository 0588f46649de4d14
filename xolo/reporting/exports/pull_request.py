"""A comparison in Markdown, for a pull request or a CI job's summary."""

from collections.abc import Sequence

from xolo.reporting import figures
from xolo.reporting.board import notes_on
from xolo.reporting.comparison import Comparison
from xolo.reporting.statistics.summary import Summary
from xolo.reporting.wording import phrase
from xolo.text.escaping import markdown, markdown_row

_FIGURES = ("score", "95% range", "revenue", "false alarms", "cost a run", "scored")


def comparison_markdown(comparison: Comparison, failure: str, footer: str) -> str:
    blocks = ["## Xolo: traps found by the harness", failure and f"**{markdown(failure)}**"]
    for difference in comparison.differences:
        details = filter(None, [*difference.measures(), difference.advice])
        blocks += [f"**{markdown(difference.sentence)}**", _bullets(list(details))]
    blocks += [_table(arms, given_the_list) for given_the_list, arms in comparison.tables().items()]
    notes = [f"{arm.label}: {note}" for arm in comparison.arms for note in notes_on(arm)]
    return "\n\n".join(filter(None, [*blocks, _bullets(notes), markdown(footer)])) + "\n"


def _table(arms: Sequence[Summary], given_the_list: bool) -> str:
    rows = [
        (
            arm.label,
            figures.mean_score(arm.score, arm.out_of),
            figures.score_range(arm.interval),
            figures.revenue(arm),
            figures.mean(arm.false_alarms),
            figures.cost_of(arm, arm.cost_per_run),
            f"{arm.scored} of {arm.planned}",
        )
        for arm in arms
    ]
    first = f"arm, {phrase('apart', 'given_the_list')}" if given_the_list else "arm"
    rule = ["---", *["--:"] * len(_FIGURES)]
    return "\n".join(map(markdown_row, ((first, *_FIGURES), rule, *rows)))


def _bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {markdown(line)}" for line in lines)
