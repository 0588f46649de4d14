"""Two runs side by side: their settings and results, and the lines of their instructions that changed."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rich.text import Text

from xolo.model.run import Run
from xolo.reporting import figures
from xolo.reporting.board import books_title
from xolo.reporting.changes import FileChange, changes_between
from xolo.reporting.fields import outcomes, row_of
from xolo.reporting.terminal.layout import Screen, paragraph, spaced, styled, table
from xolo.reporting.wording import phrase
from xolo.store.runs import Store

_STYLES = {"+": "green", "-": "red", " ": "dim"}


class RunDifference(NamedTuple):
    before: Run
    after: Run
    changes: list[FileChange]
    harness_unknown: bool
    """The harnesses differ, and the text of one was not kept."""

    def fields(self) -> dict[str, Any]:
        return self._asdict() | {"before": row_of(self.before), "after": row_of(self.after)}


def difference_of(before: Run, after: Run, store: Store) -> RunDifference:
    old, new = store.evidence(before), store.evidence(after)
    unknown = None in (old.harness, new.harness) and before.spec.harness_hash != after.spec.harness_hash
    return RunDifference(before, after, changes_between(old, new), unknown)


def difference_screen(difference: RunDifference) -> Screen:
    before, after = difference.before, difference.after
    old, new = _facts(before), _facts(after)
    rows = [
        [name, old.get(name, figures.NONE), new.get(name, figures.NONE)]
        for name in old | new
        if name in ("score", "cost") or old.get(name) != new.get(name)
    ]
    return spaced(
        [paragraph(run.spec.label, lead=f"{run.id}  ") for run in (before, after)],
        [table(["", before.id, after.id], rows)],
        *(list(_lines(change)) for change in difference.changes),
        *(paragraph(phrase("diff", name)) for name in _remarks(difference)),
    )


def _facts(run: Run) -> dict[str, str]:
    """Nothing here names a record, so the answers stay hidden."""
    arm, grade = run.spec.arm, run.grade
    facts = {
        "score": figures.score(run),
        "cost": figures.cost(run),
        **outcomes(run),
        "false alarms": grade and str(len(grade.false_alarms)),
        "revenue": grade and grade.revenue,
        "kinds told": run.told is not None and str(len(run.told)),
        "given the list": "yes" if run.given_the_list else "no",
        "books": books_title(run.spec.books),
        "seed": str(run.spec.books.seed),
        **{name: getattr(arm, name) for name in ("agent", "model", "effort", "mode")},
    }
    return {name: fact for name, fact in facts.items() if fact}


def _lines(change: FileChange) -> Iterator[Text]:
    yield styled(change.name, "bold")
    yield from (styled(f"{line.sign} {line.text}", _STYLES[line.sign]) for line in change.lines)


def _remarks(difference: RunDifference) -> Iterator[str]:
    if difference.before.spec.from_file or difference.after.spec.from_file:
        yield "from_file"
    elif difference.harness_unknown:
        yield "harness_unknown"
    elif not difference.changes:
        yield "same"
    if difference.before.spec.books != difference.after.spec.books:
        yield "other_books"
