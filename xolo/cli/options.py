"""Options that several commands share."""

from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from generator.errors import InputError
from traps.recipe import Language, Level
from xolo.agents.catalogue import AGENTS
from xolo.model.spec import DEFAULT_BUDGET, DEFAULT_JOBS, DEFAULT_MODEL, Arm, Effort, Mode
from xolo.store.runs import Store
from xolo.text.numbers import parse_dollars

F = TypeVar("F", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user typed. The rest come from the experiment file, or take their defaults."""
    return {name: value for name, value in options.items() if value is not None}


def _open_store(context: click.Context, parameter: click.Parameter, folder: Path | None) -> Store:

    store = Store(folder)
    if any(store.pending.glob("*.journal")):  # left by a killed sweep, whose spending must be counted
        from xolo.store.journal import recover

        recover(store)
    return store


def _dollars(text: str) -> Decimal:
    try:
        return parse_dollars(text)
    except InputError as error:
        raise click.BadParameter(str(error)) from error


def _joined(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> str | None:
    return ",".join(values) if values else None


def _one_harness(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> str | None:
    if len(set(values)) > 1:
        raise click.BadParameter("Give one harness. To test one against another, use `xolo compare`.")
    return values[0] if values else None


class _Choice(click.Choice[str]):
    """Also takes Claude Code's spelling: acceptEdits for accept-edits."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        unhyphenated = {choice.replace("-", ""): choice for choice in self.choices}
        return super().convert(unhyphenated.get(value.lower(), value), param, ctx)


def _one_of(choices: object) -> click.Choice[str]:
    return _Choice(get_args(choices), case_sensitive=False)


store_option = click.option(
    "--runs",
    "store",
    type=click.Path(file_okay=False, path_type=Path),
    callback=_open_store,
    metavar="DIR",
    help="The store of runs. Default: XOLO_RUNS, or Xolo's data folder.",
)

harness_option = click.option(
    "--harness",
    multiple=True,
    callback=_one_harness,
    metavar="NAME|DIR",
    help="Instructions to lay over the workspace: bare (the default), memory, organisation or a folder.",
)

books_options = together(
    click.option("--level", type=_one_of(Level), help="How hard the books are. Default: classic."),
    click.option("--lang", type=_one_of(Language), help="The language of the books. Default: en."),
    click.option("--traps", metavar="all|none|LIST", help="Which to plant, as in scan,name. Default: all."),
    click.option("--invoices", type=int, metavar="N", help="About how many invoices the books hold."),
)

_defaults = Arm()


def arm_options_with(harness: Callable[[Any], Any]) -> Callable[[F], F]:
    return together(
        click.option(
            "--agent",
            metavar="NAME|FILE",
            help=f"{', '.join(AGENTS)}, or your PROGRAM.py or module:Class. Default: {_defaults.agent}.",
        ),
        click.option(
            "--brief", metavar="NAME|FILE", help="What to ask: lazy (the default), thorough or a file."
        ),
        harness,
        click.option("--mode", type=_one_of(Mode), help="What the agent must ask before it does."),
        click.option(
            "--correction", metavar="TEXT", help="The owner's answer to the first plan, in plan mode."
        ),
        click.option(
            "--model", metavar="ID", help=f"An id, or haiku, sonnet, opus or fable. Default: {DEFAULT_MODEL}."
        ),
        click.option(
            "--effort", type=_one_of(Effort), help="How hard the model thinks. Default: the model's own."
        ),
        click.option(
            "--max-turns",
            type=click.IntRange(1),
            metavar="N",
            help=f"Of a run. Default: {_defaults.max_turns}.",
        ),
        click.option(
            "--timeout", type=float, metavar="SECONDS", help=f"Of a run. Default: {_defaults.timeout:g}."
        ),
        click.option(
            "--max-cost",
            type=_dollars,
            metavar="USD",
            help="Of a run, which is then scored. Default: no limit.",
        ),
    )


arm_options = arm_options_with(harness_option)


repeats_option = click.option(
    "--repeats", type=click.IntRange(1), metavar="N", help="Runs on each seed. Default: 1."
)
min_score_option = click.option(
    "--min-score", type=float, metavar="N", help="Exit with 1 if an arm's mean is lower."
)


def sweep_options(default_seeds: str, *, of_arms: bool = True) -> Callable[[F], F]:
    """Without `of_arms`, it lacks the options that suit only an arm whose instructions stay the same."""
    return together(
        click.option(
            "--seeds",
            "--seed",
            multiple=True,
            callback=_joined,
            metavar="1-10",
            help=f"Which books. Default: {default_seeds}.",
        ),
        *[repeats_option] * of_arms,
        books_options,
        click.option(
            "--jobs",
            type=click.IntRange(1, 256),
            default=DEFAULT_JOBS,
            metavar="N",
            help=f"Runs at a time. Default: {DEFAULT_JOBS}.",
        ),
        click.option(
            "--budget",
            type=_dollars,
            metavar="USD",
            help=f"No request is sent once this is spent. Default: {DEFAULT_BUDGET}.",
        ),
        click.option("--dry-run", is_flag=True, help="List the runs and their likely cost, and make none."),
        *[min_score_option] * of_arms,
        click.option("--cluster", metavar="ADDRESS", help="Make the runs on this Dask scheduler's workers."),
        store_option,
    )
