"""`xolo compare`: is one brief, harness or model better than another?"""

from typing import Any

import click

from generator.errors import InputError
from xolo.cli.judging import judge_option
from xolo.cli.options import arm_options, given, sweep_options
from xolo.cli.output import json_option, note, reveal_option


@click.command("compare")
@click.argument("names", nargs=-1, required=True, metavar="EXPERIMENT | BRIEF BRIEF...")
@arm_options
@sweep_options(default_seeds="1-10")
@judge_option
@reveal_option
@json_option
def command(names: tuple[str, ...], **options: Any) -> None:
    """Run briefs, or an experiment's arms, on the same books, and test each against the first.

    An experiment is a TOML file, or one of: course, models, baselines.

    \b
      xolo compare baselines --seeds 1-3       free, and needs no key
      xolo compare lazy my-brief.txt --dry-run
    """
    from xolo.cli.sweep_command import SweepCommand
    from xolo.inputs.experiment import experiment_of
    from xolo.inputs.experiment_file import load_experiment
    from xolo.runs.schedule import schedule_of

    sweep_command = SweepCommand.from_options(options)
    if len(names) == 1:
        experiment = load_experiment(names[0], given(options))
    elif options["brief"]:
        raise InputError("--brief goes with an experiment. To compare briefs, list them all after `compare`.")
    else:
        experiment = experiment_of([{"brief": name} for name in names], given(options))
    if (seeds := options["seeds"] or "").isdecimal() and (seed := experiment.seeds[0]) > 1:
        note(f"--seeds {seeds} is one set of books, number {seed}. For {seed} sets, give --seeds 1-{seed}.")
    sweep_command.run(schedule_of(experiment))
