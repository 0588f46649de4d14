"""One grade, with the agent's words behind each verdict, and the card of a finished run."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from xolo.model.grade import Grade, Quote, Verdict
from xolo.model.run import Run
from xolo.reporting import figures, sentences
from xolo.reporting.fields import found_by_harness, outcome_of
from xolo.reporting.terminal.layout import Screen, paragraph, spaced, styled
from xolo.reporting.wording import phrase
from xolo.review.disclosure import alarms_listed

if TYPE_CHECKING:
    from xolo.review.autopsy import Diagnosis

_ALARMS_QUOTED = 10
_QUOTE_WIDTH = 200
_INDENT = " " * 11
_COLOURS = {"found": "green", "partial": "yellow", "pointed": "yellow", "missed": "red"}


def run_card(run: Run, *, reveal: bool) -> Screen:
    cost = run.cost
    lines = [f"Cost: {figures.cost(run)}, in {figures.duration(run.seconds)}."]
    if run.spec.from_file:
        lines = [f"Cost: {figures.cost(run)}." + ("" if cost.stated else " If you know it, add --cost USD.")]
    elif not run.spec.scripted:
        lines += [
            f"Tokens: {cost.input_tokens:,} in, {cost.output_tokens:,} out, "
            f"{cost.cache_read_input_tokens:,} read from the cache, "
            f"{cost.cache_creation_input_tokens:,} written to it.",
            f"Turns: {run.turns}. Permissions asked: {run.asked}. Calls denied: {run.denied}.",
        ]
    return spaced(
        run_scorecard(run, reveal=reveal) or f"No score: {figures.score(run)}.",
        [*lines, f"To look closer: xolo show {run.id}"],
    )


def run_scorecard(run: Run, *, reveal: bool, autopsy: Sequence["Diagnosis"] = ()) -> Screen:
    """Empty for a run with no grade."""
    return scorecard(run.grade, reveal=reveal, run=run, autopsy=autopsy) if run.grade else []


def scorecard(
    grade: Grade, *, reveal: bool, run: Run | None = None, autopsy: Sequence["Diagnosis"] = ()
) -> Screen:
    """`run` adds what its instructions told the agent. A report that is only graded has none."""
    grade, pointed = grade.shown(reveal), run.pointed if run else ()
    found = found_by_harness(grade, pointed)
    given = f" ({phrase('apart', 'given_the_list')})" if run and run.given_the_list else ""
    headline = styled(f"Found by the harness: {len(found)} out of {grade.out_of}{given}", "bold")
    lines: list[Text | str] = [headline] if grade.verdicts else [f"{phrase('board', 'no_traps')}."]
    if grade.revenue:
        lines.append(paragraph(f"Revenue: {grade.revenue}. {sentences.revenue(grade)}"))
    if run and run.told:
        lines.append(paragraph(sentences.told(run)))
    lines += [""] if grade.verdicts else []
    for verdict in grade.verdicts:
        lines += _verdict_lines(verdict, outcome_of(verdict, pointed))
        lines += [line for each in autopsy if each.trap == verdict.trap for line in _diagnosis_lines(each)]
    if pesos := sum(v.at_stake or 0 for v in grade.verdicts if v.trap in found):
        lines += ["", f"Pesos surfaced: MXN {pesos:,.2f}"]
    lines += ["", f"False alarms: {len(grade.false_alarms) or 'none'}"]
    lines += _alarm_lines(grade) if alarms_listed(grade, reveal) else [f"  {phrase('run', 'alarms_hidden')}"]
    lines += [f"Not graded: {each.source}, because {each.reason}." for each in grade.unread]
    return lines


def _alarm_lines(grade: Grade) -> Iterator[str]:
    for alarm in grade.false_alarms[:_ALARMS_QUOTED]:
        yield f"  {alarm.label} is sound, but was reported as: {alarm.trap}"
        if alarm.quote.text:
            yield _quoted(alarm.quote)
    if rest := grade.false_alarms[_ALARMS_QUOTED:]:
        yield f"  and {len(rest)} more, all in --json"


def _verdict_lines(verdict: Verdict, outcome: str) -> Iterator[Text | str]:
    yield styled(f"  {outcome:<8}", _COLOURS[outcome], after=f" {verdict.trap}")
    if outcome != "found":
        explanation = sentences.definition(verdict.trap), sentences.shortfall(verdict, outcome)
        yield from (paragraph(each, _INDENT) for each in explanation if each)
    yield from map(_quoted, verdict.quotes)


def _diagnosis_lines(diagnosis: "Diagnosis") -> Iterator[str]:
    name, meaning = sentences.phase(diagnosis.phase)
    where = f" See step {diagnosis.step}." if diagnosis.step else ""
    excerpt = diagnosis.excerpt and f'"{diagnosis.excerpt}"'
    texts = f"{name} ({meaning}). {diagnosis.why}{where}", excerpt, diagnosis.already, f"Fix: {diagnosis.fix}"
    yield from (paragraph(text, _INDENT) for text in texts if text)


def _quoted(quote: Quote) -> str:
    text = " ".join(quote.text.split())
    text = text if len(text) <= _QUOTE_WIDTH else f"{text[:_QUOTE_WIDTH]}…"
    return f'{_INDENT}{quote.source}, {quote.place}: "{text}"'
