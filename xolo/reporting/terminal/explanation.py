"""Why each verdict and false alarm fell as it did."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from xolo.grading.explain import VerdictExplanation
from xolo.reporting.terminal.layout import Screen, spaced, styled

_MOST_RULINGS = 12


def explanation_screen(explanations: Sequence[VerdictExplanation]) -> Screen:
    return spaced(*(list(_lines(each)) for each in explanations))


def _lines(explanation: VerdictExplanation) -> Iterator[Text | str]:
    yield styled(f"{explanation.trap}: {explanation.outcome} ({', '.join(explanation.records)})", "bold")
    if not explanation.rulings:
        yield "  No passage names this record."
    for ruling in explanation.rulings[:_MOST_RULINGS]:
        yield f'  {ruling.quote.source}, {ruling.quote.place}: "{ruling.quote.text}"'
        yield f"    Records read: {', '.join(ruling.records) or 'none'}"
        yield f"    Rule: {ruling.rule}. It {ruling.effect}."
    if rest := explanation.rulings[_MOST_RULINGS:]:
        yield f"  and {len(rest)} more, all in --json"
