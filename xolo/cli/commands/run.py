"""`xolo run`: have an agent work on the books, and score it."""

from typing import Any

import click

from generator.errors import InputError
from xolo.cli.judging import judge_option
from xolo.cli.options import arm_options, given, sweep_options
from xolo.cli.output import json_option, reveal_option


@click.command("run")
@arm_options
@click.option("--interactive", is_flag=True, help="Answer the agent's questions and plans yourself.")
@sweep_options(default_seeds="1")
@judge_option
@reveal_option
@json_option
def command(interactive: bool, **options: Any) -> None:
    """Have an agent work on the books, and score it.

    A finished run is never made twice, so the same command resumes a sweep that was stopped.

    \b
      xolo run --agent auditor        a scripted baseline: free, and needs no key
      xolo run --brief thorough --mode plan --seeds 1-3
    """
    from xolo.cli.sweep_command import SweepCommand
    from xolo.inputs.experiment import experiment_of
    from xolo.runs.schedule import schedule_of

    if interactive and options["cluster"]:
        raise InputError("An interactive run needs this terminal, so it cannot run on a cluster.")
    sweep_command = SweepCommand.from_options(options)
    sweep_command.run(
        schedule_of(experiment_of([{}], {"seeds": 1} | given(options)), interactive=interactive)
    )
