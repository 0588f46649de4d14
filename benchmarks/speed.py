"""Times Xolo beside Inspect AI, then every command and Python call, and prints Markdown tables.

Give PARTS to run only those. It exits with 1 if a target is missed. docs/speed.md has the method.
"""

import logging
import os
import platform
import random
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.timing import calls, classroom, commands, tables, versus
from benchmarks.timing.inputs import Inputs

PARTS = {
    "inspect": ("Beside Inspect AI", versus.side_by_side),
    "start": ("Starting", commands.starting),
    "books": ("Books", commands.books),
    "grade": ("Grading", commands.grading),
    "sessions": ("Work done by hand", commands.sessions),
    "run": ("Running", commands.running),
    "store": ("Boards, reports and exports", commands.stores),
    "class": ("A class", classroom.classroom),
    "python": ("The Python API", calls.calls),
}


def isolate(folder: Path) -> None:
    """Nothing of the user's is read or written, and no real key or server can be used."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC", "CLAUDE", "XOLO", "XDG", "INSPECT")):
            del os.environ[name]
    for name in ("HOME", "XOLO_HOME", "TMPDIR"):
        (folder / name).mkdir()
        os.environ[name] = str(folder / name)


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--rounds", default=3, show_default=True, type=click.IntRange(1), help="To take the median of.")
@click.option("--seed", type=click.IntRange(1), help="The first seed. Default: a random one.")
@click.option("--seeds", default=10, show_default=True, type=click.IntRange(1), help="Beside Inspect.")
@click.option("--repeats", default=50, show_default=True, type=click.IntRange(1), help="Beside Inspect.")
def main(parts: tuple[str, ...], rounds: int, seed: int | None, seeds: int, repeats: int) -> None:
    logging.getLogger("xolo").setLevel(logging.ERROR)  # its notes would fall among the tables
    seed, missed = seed or random.randrange(1000, 1_000_000), []
    click.echo(
        f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}; "
        f"seeds from {seed}; median of {rounds}.\n"
        "No model took part: every episode is scripted, and its tokens are made up."
    )
    with tempfile.TemporaryDirectory(prefix="xolo-speed-") as folder:
        isolate(Path(folder))
        inputs = Inputs(Path(folder), seed, seeds, repeats, range(rounds))
        for title, rows in (PARTS[part] for part in parts or PARTS):
            click.echo(f"\n### {title}\n\n{tables.heading()}")
            for row in rows(inputs):
                click.echo(row)
                missed += [] if row.met else [row.what]
    if missed:
        sys.exit(f"\nTargets missed: {'; '.join(missed)}.")


if __name__ == "__main__":
    main()
