"""What `xolo show` prints."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from xolo.model.run import Cost, Run
from xolo.model.transcript import Usage
from xolo.pricing.cost import price, total
from xolo.reporting import figures
from xolo.reporting.board import books_title
from xolo.reporting.details import RunDetails
from xolo.reporting.terminal.layout import Screen, paragraph, spaced, table
from xolo.reporting.terminal.scorecard import run_scorecard
from xolo.reporting.terminal.used import used_text
from xolo.reporting.wording import phrase
from xolo.text.numbers import count, dollars

DENIALS_LISTED = 10
TOKEN_KINDS = ("input",), ("output",), ("cache_read",), ("cache_write_5m", "cache_write_1h")


def details_screen(run: Run, details: RunDetails, folder: Path | None, *, reveal: bool) -> Screen:
    return spaced(
        _heading(run, details),
        _outcome(run),
        run_scorecard(run, reveal=reveal, autopsy=details.autopsy),
        _cost(run, details),
        used_text(details.used),
        _denials(run, details),
        _files(details, folder),
    )


def transcript_text(details: RunDetails) -> str:
    blocks = ["Transcript", paragraph(phrase("run", "masked"))] if details.masked else ["Transcript"]
    # Indented, so that nothing an agent wrote can pass for a step of its own.
    blocks += [
        f"{line.number}. {line.heading}\n{textwrap.indent(line.text, '    ')}" for line in details.steps
    ]
    return "\n\n".join(block.rstrip() for block in blocks)


def _heading(run: Run, details: RunDetails) -> str:
    spec = run.spec
    repeat = f", repeat {spec.repeat}" if spec.repeat > 1 else ""
    facts = [
        f"Started {figures.moment(run.started)}",
        figures.duration(run.seconds),
        None if spec.scripted else count(run.turns, "turn"),
        None if spec.scripted else details.program,
    ]
    lines = [
        f"Run {run.id}: {spec.label}",
        f"{books_title(spec.books)}, seed {spec.books.seed}{repeat}",
        f"Stored {figures.moment(run.started)}" if spec.from_file else ", ".join(filter(None, facts)),
    ]
    return "\n".join(map(paragraph, lines))


def _outcome(run: Run) -> str:
    if not run.grade:
        return paragraph(f"{phrase('run', 'unscored', why=figures.score(run))} {run.detail}")
    return paragraph(f"{phrase('run', 'limit')} {run.detail}") if run.status == "limit" else ""


def _cost(run: Run, details: RunDetails) -> Screen:
    if run.spec.scripted:
        return ["Cost: $0. No model took part."]
    if run.spec.from_file:
        return [f"Cost: {figures.cost(run)}."]
    unpriced = f" (no price is known for {', '.join(run.cost.unpriced)})" if run.cost.unpriced else ""
    tokens = figures.tokens(run.cost)
    rows = [["tokens", *tokens.values()]]
    parts = _dollars_by_kind(details.responses)
    # The parts may not add up: web searches are in none of them, and a long prompt changes every rate.
    if run.cost.cost_usd and total(parts).cost_usd == run.cost.cost_usd:
        rows.append(["cost", *(dollars(part.cost_usd) for part in parts)])
    return [f"Cost: {figures.cost(run)}{unpriced}", table(["", *tokens], rows)]


def _dollars_by_kind(responses: Sequence[Usage]) -> list[Cost]:
    def only(usage: Usage, kind: Sequence[str]) -> Usage:
        others = {field: 0 for fields in TOKEN_KINDS for field in fields if field not in kind}
        return replace(usage, web_searches=0, **others)

    return [price(only(usage, kind) for usage in responses) for kind in TOKEN_KINDS]


def _denials(run: Run, details: RunDetails) -> str:
    if run.spec.scripted or run.spec.from_file:
        return ""
    lines = [f"Permissions given: {run.asked}. Denials: {run.denied or 'none'}."]
    for denial in details.denials[:DENIALS_LISTED]:
        lines += [paragraph(denial.call, f"  step {denial.step}: "), paragraph(denial.reason, "    ")]
    if rest := details.denials[DENIALS_LISTED:]:
        lines.append(f"  and {len(rest)} more, all in --transcript")
    return "\n".join(lines)


def _files(details: RunDetails, folder: Path | None) -> str:
    if not details.files:
        return ""
    lines = [f"  {file.name} ({count(file.size, 'byte')})" for file in details.files]
    more = [f"  and {details.files_cut} more"] if details.files_cut else []
    where = f"kept in {folder / 'files'}" if folder else "which `xolo report` shows"
    return "\n".join([f"Changed files, {where}", *lines, *more])
