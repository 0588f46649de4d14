"""The ids by which a quote links to its line in a reply or a file."""

from typing import NamedTuple

from xolo.model.grade import Quote
from xolo.reporting.details import RunDetails, ShownWork


class Links(NamedTuple):
    prefix: str
    work: list[ShownWork]

    def id_of(self, work: ShownWork) -> str:
        return f"{self.prefix}-{self.work.index(work) + 1}"

    def anchors(self, work: ShownWork) -> dict[int, str]:
        return {line: f"{self.id_of(work)}-{line}" for line in work.document.lines.values()}

    def target(self, quote: Quote) -> str | None:
        """The id of its line or, if that was cut, of the whole piece. None if the page lacks the piece."""
        work = next((each for each in self.work if each.source == quote.source), None)
        if work is None:
            return None
        return self.anchors(work).get(work.document.lines.get(quote, 0), self.id_of(work))


def links_in(run_id: str, details: RunDetails | None) -> Links:
    return Links(f"work-{run_id}", details.work if details else [])
