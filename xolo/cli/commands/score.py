"""`xolo score`: grade, price and store the work done by hand in a workspace."""

from pathlib import Path

import click

from xolo.cli import judging
from xolo.cli.options import store_option
from xolo.cli.output import json_option, note, reveal_option, say, say_json, show
from xolo.store.runs import Store


@click.command("score")
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option("--session", "name", metavar="N|ID|FILE", help="The session to score. Default: the latest.")
@click.option("--list", "listing", is_flag=True, help="List the workspace's sessions, and score none.")
@judging.judge_option
@reveal_option
@store_option
@json_option
def command(
    folder: Path,
    name: str | None,
    listing: bool,
    judge: str | None,
    reveal: bool,
    store: Store,
    as_json: bool,
) -> None:
    """Score your own Claude Code session in a workspace, and put it on the board.

    DIR is a folder that `xolo data` made. Default: the one that you are in.
    """
    from xolo.inputs.workspace import key_of, root_of
    from xolo.reporting.terminal import by_hand
    from xolo.reporting.terminal.opinion import review_text
    from xolo.runs.by_hand.discovery import choose, sessions_in
    from xolo.runs.by_hand.scoring import score

    workspace = root_of(folder)
    sessions = sessions_in(workspace)
    session = choose(sessions, name, workspace)
    if listing:
        entries = by_hand.entries(sessions, store)
        return say_json({"sessions": entries}) if as_json else show(by_hand.entries_screen(entries))

    scored = score(session, sessions, workspace, key_of(workspace), store)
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
