"""`xolo score`: grade, price and store the work done by hand in a workspace."""

from pathlib import Path

import click

from generator.errors import InputError
from xolo.cli import judging
from xolo.cli.options import store_option
from xolo.cli.output import json_option, note, reveal_option, say, say_json, show
from xolo.files.places import expanded
from xolo.store.runs import Store
from xolo.text.numbers import parse_dollars

_LONGEST_NAME = 60


@click.command("score")
@click.argument("paths", nargs=-1, metavar="[DIR] [FILE]...", type=click.Path(path_type=Path))
@click.option("--name", metavar="TEXT", help="What to call this attempt on the board and in homework.")
@click.option("--cost", "stated", metavar="USD", help="What a FILE cost to make. Default: unknown.")
@click.option("--session", "which", metavar="N|ID|FILE", help="The session to score. Default: the latest.")
@click.option("--list", "listing", is_flag=True, help="List the workspace's sessions, and score none.")
@judging.judge_option
@reveal_option
@store_option
@json_option
def command(
    paths: tuple[Path, ...],
    name: str | None,
    stated: str | None,
    which: str | None,
    listing: bool,
    judge: str | None,
    reveal: bool,
    store: Store,
    as_json: bool,
) -> None:
    """Score your own Claude Code session, or a report from any tool, and put it on the board.

    DIR is a folder that `xolo data` made. Default: the one that you are in. With FILE, that report is
    scored in place of a session.
    """
    from xolo.inputs.workspace import key_of
    from xolo.reporting.terminal import by_hand
    from xolo.reporting.terminal.opinion import review_text
    from xolo.runs.by_hand.discovery import choose, sessions_in
    from xolo.runs.by_hand.from_file import score_files
    from xolo.runs.by_hand.scoring import score

    workspace, files = _workspace_and_files([expanded(path) for path in paths])
    name = " ".join((name or "").split()) or None
    if name and len(name) > _LONGEST_NAME:
        raise InputError(f"That name has {len(name)} characters. Give one of at most {_LONGEST_NAME}.")
    if files:
        if which or listing:
            raise InputError("--session and --list are for sessions. Leave them out, or leave out the files.")
        if stated and stated.startswith("."):  # a shell turns $1.25 into .25
            raise InputError(
                f"--cost arrived as {stated}. Write it with no $ sign, such as 0{stated} or 1{stated}."
            )
        cost = None if stated is None else parse_dollars(stated)
        scored, session, sessions = score_files(files, key_of(workspace), store, name, cost), None, []
    else:
        if stated is not None:
            raise InputError("A session's cost is measured. Leave out --cost, or give the report's file.")
        sessions = sessions_in(workspace)
        session = choose(sessions, which, workspace)
        if listing:
            entries = by_hand.entries(sessions, store)
            return say_json({"sessions": entries}) if as_json else show(by_hand.entries_screen(entries))
        scored = score(session, sessions, workspace, key_of(workspace), store, name)

    reviews = judging.of_runs(store, [scored.run], judge, reveal=reveal) if judge else {}
    review = reviews.get(scored.run.id)
    if as_json:
        say_json(
            by_hand.scored_fields(scored, session, reveal=reveal) | ({"judge": review} if review else {})
        )
    else:
        show(by_hand.scored_screen(scored, session, sessions, reveal=reveal))
        if review:
            say(f"\n{review_text(review)}")
    for remark in scored.notes:
        note(remark)
    return None


def _workspace_and_files(paths: list[Path]) -> tuple[Path, list[Path]]:
    """The workspace is the folder given, or the one that holds the files, or the one that the user is in."""
    from xolo.inputs.workspace import root_of, workspace_around

    if missing := [path for path in paths if not path.exists()]:
        raise InputError(f"There is no file or folder {missing[0]}.")
    files = [path for path in paths if not path.is_dir()]
    if sessions := [file for file in files if file.suffix == ".jsonl" and b'"sessionId"' in _head(file)]:
        raise InputError(f"{sessions[0]} is a Claude Code session. Give it with --session.")
    around = {root_of(path) if path.is_dir() else workspace_around(path) for path in paths}
    if len(around := around - {None}) > 1:
        raise InputError("These are in different workspaces. Score one workspace at a time.")
    workspace = next(iter(around), None) or workspace_around(Path())
    if files and not workspace:
        raise InputError("Which books is this report about? Run this in their workspace, or add its folder.")
    return workspace or root_of(Path()), files


def _head(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(10_000)
