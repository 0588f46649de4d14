"""One grade, with the agent's words behind each verdict."""

from collections.abc import Collection, Iterator

from xolo.model.grade import Grade, Quote, Verdict
from xolo.reporting.fields import found_by_harness, outcome_of
from xolo.reporting.wording import phrase
from xolo.review.disclosure import alarms_listed

_ALARMS_QUOTED = 10
_QUOTE_WIDTH = 200


def scorecard(grade: Grade, *, reveal: bool, pointed: Collection[str] = ()) -> str:
    grade = grade.shown(reveal)
    found = found_by_harness(grade, pointed)
    headline = f"Found by the harness: {len(found)} out of {grade.out_of}"
    lines = [headline, ""] if grade.verdicts else [f"{phrase('board', 'no_traps')}."]
    for verdict in grade.verdicts:
        lines += _verdict_lines(verdict, outcome_of(verdict, pointed))
    if pesos := sum(v.at_stake or 0 for v in grade.verdicts if v.trap in found):
        lines += ["", f"Pesos surfaced: MXN {pesos:,.2f}"]
    lines += ["", f"False alarms: {len(grade.false_alarms) or 'none'}"]
    lines += _alarm_lines(grade) if alarms_listed(grade, reveal) else [f"  {phrase('run', 'guessed')}"]
    lines += [f"Not graded: {each.source}, because {each.reason}." for each in grade.unread]
    return "\n".join(lines)


def _alarm_lines(grade: Grade) -> Iterator[str]:
    for alarm in grade.false_alarms[:_ALARMS_QUOTED]:
        yield f"  {alarm.record} is sound, but was reported as: {alarm.trap}"
        if alarm.quote.text:
            yield _quoted(alarm.quote)
    if rest := grade.false_alarms[_ALARMS_QUOTED:]:
        yield f"  and {len(rest)} more, all in --json"


def _verdict_lines(verdict: Verdict, outcome: str) -> Iterator[str]:
    reason = "found only after its record was named to the agent" if outcome == "pointed" else verdict.reason
    yield f"  {outcome:<8} {verdict.trap}" + (f" ({reason})" if reason else "")
    yield from map(_quoted, verdict.quotes)


def _quoted(quote: Quote) -> str:
    text = " ".join(quote.text.split())
    text = text if len(text) <= _QUOTE_WIDTH else f"{text[:_QUOTE_WIDTH]}…"
    return f'           {quote.source}, {quote.place}: "{text}"'
