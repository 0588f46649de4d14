"""`xolo compare`: is one brief, harness or model better than another?"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from generator.errors import InputError
from xolo.agents.catalogue import is_agent
from xolo.cli.judging import judge_option
from xolo.cli.options import arm_options_with, given, sweep_options
from xolo.cli.output import json_option, note, reveal_option

if TYPE_CHECKING:
    from xolo.inputs.experiment import Experiment

_harnesses_option = click.option(
    "--harness",
    "harnesses",
    multiple=True,
    metavar="NAME|DIR",
    help="bare (the default), memory, organisation or a folder. Give it twice to compare two.",
)


@click.command("compare")
@click.argument("names", nargs=-1, metavar="[EXPERIMENT | BRIEF... | AGENT...]")
@arm_options_with(_harnesses_option)
@sweep_options(default_seeds="1-10")
@click.option("--all-seeds", is_flag=True, help="Run every seed, even once the answer is known.")
@click.option("--fail-if-worse", is_flag=True, help="Exit with 1 if an arm is shown worse than the first.")
@click.option("--summary", type=Path, metavar="FILE.md", help="Also write the result for a pull request.")
@judge_option
@reveal_option
@json_option
def command(names: tuple[str, ...], harnesses: tuple[str, ...], all_seeds: bool, **options: Any) -> None:
    """Run briefs, harnesses, agents or an experiment on the same books, and test each against the first.

    It stops once each is better, worse or the same within half a trap, so --seeds is the most to spend.
    An experiment is a TOML file, or one of: course, models, baselines.

    \b
      xolo compare baselines --seeds 1-3       free, and needs no key
      xolo compare lazy my-brief.txt --dry-run
      xolo compare agent.py api claude-code
      xolo compare --harness memory --harness my-folder --seeds 1-30
    """
    from xolo.cli.sweep_command import SweepCommand
    from xolo.reporting.comparison import fewest_more_seeds
    from xolo.runs.schedule import schedule_of

    sweep_command = SweepCommand.from_options(options)
    experiment = _experiment(names, harnesses, given(options))
    if (seeds := options["seeds"] or "").isdecimal() and (seed := experiment.seeds[0]) > 1:
        note(f"--seeds {seeds} is one set of books, number {seed}. For {seed} sets, give --seeds 1-{seed}.")
    sweep_command.run(schedule_of(experiment, stopping_rule=None if all_seeds else fewest_more_seeds))


def _experiment(names: tuple[str, ...], harnesses: tuple[str, ...], settings: dict[str, Any]) -> "Experiment":
    """An experiment's file, or else an arm for each brief or agent under each harness."""
    from xolo.inputs.experiment import experiment_of
    from xolo.inputs.experiment_file import bundled_experiments, load_experiment

    by_harness = [{"harness": harness} for harness in harnesses] or [{}]
    if len(names) == len(by_harness) == 1:
        return load_experiment(names[0], settings | by_harness[0])
    if len(names) == 1 and (names[0] in bundled_experiments() or names[0].lower().endswith(".toml")):
        raise InputError("An experiment takes one --harness. To compare harnesses, give each an arm in it.")
    named = [{"agent" if is_agent(name) else "brief": name} for name in names] or [{}]
    for field in {field for arm in named for field in arm} & settings.keys():
        raise InputError(
            f"--{field} goes with an experiment. To compare {field}s, list them all after `compare`."
        )
    if len(arms := [arm | harness for arm in named for harness in by_harness]) < 2:
        raise InputError(
            "Give something to compare: two briefs or agents, --harness twice, or an experiment."
        )
    return experiment_of(arms, settings)
