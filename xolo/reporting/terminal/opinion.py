"""A judge's second opinion, beside the grader's verdicts."""

from collections.abc import Iterator

from xolo.reporting.terminal.layout import paragraph
from xolo.review.judge.review import Disagreement, Review
from xolo.text.numbers import dollars


def review_text(review: Review) -> str:
    traps = len(review.agreed) + len(review.void) + len(review.disagreements)
    paid = "paid earlier" if review.kept else "apart from the run"
    lines = [
        f"Second opinion of {review.model} (cost {dollars(review.cost.cost_usd)}, {paid})",
        f"It agrees on {len(review.agreed)} of {traps} traps. The score stands either way.",
    ]
    for point in review.disagreements:
        lines += [
            f"  {point.about}: the grader says {point.grader}, the judge {point.judge}",
            *_evidence(point),
        ]
    for point in review.false_alarms:
        lines += [
            f"  {point.about}: a false alarm to the {'judge' if point.judge else 'grader'} only",
            *_evidence(point),
        ]
    if review.void:
        lines.append(
            paragraph(f"{', '.join(review.void)}: void, for want of a quote that is in the work", "  ")
        )
    return "\n".join(lines)


def _evidence(point: Disagreement) -> Iterator[str]:
    yield from (paragraph(f'"{quote}"', "    ") for quote in point.quotes)
    if point.reason:
        yield paragraph(point.reason, "    Why: ")
