"""One grade, with the agent's words behind each verdict, and the card of a finished run."""

from collections.abc import Collection, Iterator

from rich.text import Text

from xolo.model.grade import Grade, Quote, Verdict
from xolo.model.run import Run
from xolo.reporting import figures
from xolo.reporting.fields import found_by_harness, outcome_of
from xolo.reporting.terminal.layout import Screen, spaced, styled
from xolo.reporting.wording import phrase
from xolo.review.disclosure import alarms_listed

_ALARMS_QUOTED = 10
_QUOTE_WIDTH = 200
_COLOURS = {"found": "green", "partial": "yellow", "pointed": "yellow", "missed": "red"}


def run_card(run: Run, *, reveal: bool) -> Screen:
    cost = run.cost
    lines = [f"Cost: {figures.cost(run)}, in {figures.duration(run.seconds)}."]
    if not run.spec.scripted:
        lines += [
            f"Tokens: {cost.input_tokens:,} in, {cost.output_tokens:,} out, "
            f"{cost.cache_read_input_tokens:,} read from the cache, "
            f"{cost.cache_creation_input_tokens:,} written to it.",
            f"Turns: {run.turns}. Permissions asked: {run.asked}. Calls denied: {run.denied}.",
        ]
    verdicts = run.grade and scorecard(run.grade, reveal=reveal, pointed=run.pointed)
    return spaced(
        verdicts or f"No score: {figures.score(run)}.", [*lines, f"To look closer: xolo show {run.id}"]
    )


def scorecard(grade: Grade, *, reveal: bool, pointed: Collection[str] = ()) -> Screen:
    grade = grade.shown(reveal)
    found = found_by_harness(grade, pointed)
    headline = styled(f"Found by the harness: {len(found)} out of {grade.out_of}", "bold")
    lines: list[Text | str] = [headline, ""] if grade.verdicts else [f"{phrase('board', 'no_traps')}."]
    for verdict in grade.verdicts:
        lines += _verdict_lines(verdict, outcome_of(verdict, pointed))
    if pesos := sum(v.at_stake or 0 for v in grade.verdicts if v.trap in found):
        lines += ["", f"Pesos surfaced: MXN {pesos:,.2f}"]
    lines += ["", f"False alarms: {len(grade.false_alarms) or 'none'}"]
    lines += _alarm_lines(grade) if alarms_listed(grade, reveal) else [f"  {phrase('run', 'alarms_hidden')}"]
    lines += [f"Not graded: {each.source}, because {each.reason}." for each in grade.unread]
    return lines


def _alarm_lines(grade: Grade) -> Iterator[str]:
    for alarm in grade.false_alarms[:_ALARMS_QUOTED]:
        yield f"  {alarm.record} is sound, but was reported as: {alarm.trap}"
        if alarm.quote.text:
            yield _quoted(alarm.quote)
    if rest := grade.false_alarms[_ALARMS_QUOTED:]:
        yield f"  and {len(rest)} more, all in --json"


def _verdict_lines(verdict: Verdict, outcome: str) -> Iterator[Text | str]:
    reason = "found only after its record was named to the agent" if outcome == "pointed" else verdict.reason
    yield styled(
        f"  {outcome:<8}", _COLOURS[outcome], after=f" {verdict.trap}" + (f" ({reason})" if reason else "")
    )
    yield from map(_quoted, verdict.quotes)


def _quoted(quote: Quote) -> str:
    text = " ".join(quote.text.split())
    text = text if len(text) <= _QUOTE_WIDTH else f"{text[:_QUOTE_WIDTH]}…"
    return f'           {quote.source}, {quote.place}: "{text}"'
