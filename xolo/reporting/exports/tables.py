"""Runs as CSV that a spreadsheet opens correctly, and as JSON."""

import csv
import datetime
import io
from collections.abc import Mapping, Sequence
from decimal import Decimal

from xolo.model.run import Run
from xolo.reporting.fields import Cell, run_fields
from xolo.review.disclosure import spoiling_baselines, without_quotes
from xolo.store.runs import Store
from xolo.text import escaping
from xolo.text.exact_json import as_json
from xolo.text.privacy import Privacy, map_strings


def csv_of(rows: Sequence[Mapping[str, Cell]]) -> bytes:
    """An unknown value is an empty cell."""
    private, text = Privacy(), io.StringIO()

    def written(value: Cell) -> Cell:
        if isinstance(value, datetime.datetime):
            return value.isoformat(timespec="seconds")
        if isinstance(value, Decimal):
            return f"{value:f}"
        return escaping.cell(private(value)) if isinstance(value, str) else value

    names = list({name: None for row in rows for name in row})
    # Quoted, so that a spreadsheet that splits at semicolons cannot start a formula in the middle of a cell.
    writer = csv.DictWriter(text, names, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows({name: written(value) for name, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without a byte order mark, Excel misreads accents


def json_of(runs: Sequence[Run], store: Store, *, reveal: bool) -> bytes:
    hidden = spoiling_baselines(runs, store.besides(runs), reveal=reveal)
    rows = [run_fields(without_quotes(run) if run.id in hidden else run, reveal=reveal) for run in runs]
    return as_json({"runs": map_strings(rows, Privacy())})
