"""What `xolo score` prints."""

import datetime
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from xolo.reporting import figures
from xolo.reporting.fields import run_fields
from xolo.reporting.terminal.layout import Screen, paragraph, table
from xolo.reporting.terminal.scorecard import run_card
from xolo.runs.by_hand.scoring import Scored, listed, opening_of, stored_run
from xolo.sessions.session import Session
from xolo.store.runs import Store

_SHORT_ID = 8
_PROMPT_WIDTH = 70


class ListedSession(Struct):
    number: int
    id: str
    ended: datetime.datetime
    opening: str
    prompts: int
    run: str | None
    score: int | None


def entries(sessions: Sequence[Session], store: Store) -> list[ListedSession]:
    runs = [stored_run(session, store) for session in sessions]
    return [
        ListedSession(
            number,
            session.id,
            session.ended,
            opening_of(session, _PROMPT_WIDTH),
            len(session.prompts),
            run.id if run else None,
            run.score if run else None,
        )
        for number, (session, run) in enumerate(zip(sessions, runs, strict=True), 1)
    ]


def entries_screen(entries: Sequence[ListedSession]) -> Screen:
    rows = [
        [
            str(entry.number),
            entry.id[:_SHORT_ID],
            figures.moment(entry.ended),
            entry.opening,
            str(entry.prompts),
            figures.NONE if entry.score is None else str(entry.score),
        ]
        for entry in entries
    ]
    headings = ["#", "session", "last active", "first prompt", "prompts", "score"]
    return [table(headings, rows, wraps=3), "", "Score one with `xolo score --session 1`."]


def scored_screen(
    scored: Scored, session: Session | None, sessions: Sequence[Session], *, reveal: bool
) -> Screen:
    """`session` is None for a report that was stored from its file."""
    name = scored.run.spec.arm.name
    return [
        *([paragraph(name, "Name:  ")] if name else []),
        *(
            _session_lines(scored, session, sessions)
            if session
            else [paragraph(listed(scored.files), "Work:  ")]
        ),
        "",
        *run_card(scored.run, reveal=reveal),
        f"{'Its run is updated' if scored.again else 'It is now'} on the board: xolo board",
    ]


def scored_fields(scored: Scored, session: Session | None, *, reveal: bool) -> dict[str, Any]:
    own = {"session": session.id if session else None, "files": scored.files, "notes": scored.notes}
    return run_fields(scored.run, reveal=reveal) | own


def _session_lines(scored: Scored, session: Session, sessions: Sequence[Session]) -> list[str]:
    which = f"Session {session.id[:_SHORT_ID]}, last active {figures.moment(session.ended)}"
    if len(sessions) > 1 and session is sessions[-1]:
        which += f", the latest of {len(sessions)} (`xolo score --list` shows them)"
    replies = sum(step.kind in ("reply", "plan") and not step.subagent for step in session.steps)
    said = f"{replies} {'reply or plan' if replies == 1 else 'replies and plans'}"
    return [
        paragraph(which),
        paragraph(f'"{opening_of(session, _PROMPT_WIDTH)}"', "Asked: "),
        paragraph(f"{said}; {listed(scored.files) or 'no file'}", "Work:  "),
    ]
