"""The `xolo` command: finds the subcommand, and turns failures into messages and exit statuses."""

import atexit
import gc
import importlib
import io
import sys
from typing import Any

import click

from generator.errors import XoloError
from xolo.cli.output import note

# Each names a module in xolo.cli.commands, which is imported only when that command is needed.
COMMANDS = [
    *("data", "verify"),
    *("run", "compare", "ablate", "score", "grade", "cost"),
    *("board", "show", "diff", "remove", "regrade", "report", "export", "doctor"),
]
INTERRUPTED = 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return (
            importlib.import_module(f"xolo.cli.commands.{cmd_name}").command if cmd_name in COMMANDS else None
        )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (KeyboardInterrupt, click.Abort):
            _fail("Interrupted.", INTERRUPTED)
        except XoloError as error:
            _fail(f"Error: {error}", error.exit_status)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has gone
        except OSError as error:
            where = f": {error.filename}" if error.filename else ""
            _fail(f"Error: {error.strerror or error}{where}.", 1)


def _fail(message: str, status: int) -> None:
    note(message)
    raise click.exceptions.Exit(status)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="xolo")
@click.option("--runs", metavar="DIR", hidden=True)  # so that --runs may also come before the command
@click.pass_context
def main(context: click.Context, runs: str | None) -> None:
    """Plant traps in a firm's books, have an agent work on them, and score what it found."""
    # Collecting garbage frees nothing during imports, and is of no use at exit. Both slow a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if runs:
        context.default_map = {command: {"store": runs} for command in COMMANDS}
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a legacy console cannot show all that an agent writes
