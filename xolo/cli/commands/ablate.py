"""`xolo ablate`: which parts of a brief and a harness earn the points?"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from xolo.cli.options import arm_options, given, sweep_options
from xolo.cli.output import json_option, say_json, show

if TYPE_CHECKING:
    from xolo.cli.sweep_command import SweepCommand
    from xolo.runs.ablation import AblationPlan


@click.command("ablate")
@arm_options
@click.option("--out", type=Path, metavar="DIR", help="Write a lean brief and harness here, with the chart.")
@sweep_options(default_seeds="1-40", of_arms=False)
@json_option
def command(out: Path | None, **options: Any) -> None:
    """Find which parts of a brief and a harness earn the points, and what each costs.

    It makes one run a seed, keeping each paragraph, list item, section, skill, subagent and hook on the toss
    of a coin. The same command resumes it.

    \b
      xolo ablate --brief thorough --dry-run       lists the parts, and needs no key
      xolo ablate --brief my-brief.txt --harness my-folder --out lean
    """
    from xolo.cli.sweep_command import SweepCommand
    from xolo.inputs.experiment import experiment_of
    from xolo.reporting.ablation.candidate import candidate_folder
    from xolo.runs.ablation import DEFAULT_SEEDS, plan_ablation

    sweep_command = SweepCommand.from_options(options)
    plan = plan_ablation(experiment_of([{}], {"seeds": DEFAULT_SEEDS} | given(options)))
    if out:
        candidate_folder(out, plan)
    if sweep_command.dry_run:
        _dry_run(plan, sweep_command)
    else:
        _ablate(plan, sweep_command, out)


def _dry_run(plan: "AblationPlan", sweep_command: "SweepCommand") -> None:
    from msgspec.structs import asdict

    from xolo.reporting.ablation.ranking import ablation_of
    from xolo.reporting.ablation.screens import dry_run_screen, runs_needed

    forecast, budget = sweep_command.forecast(plan.schedule), sweep_command.limit
    if sweep_command.as_json:
        unranked = ablation_of(plan, [])
        parts = {"parts": unranked.parts, "untested": unranked.untested}
        say_json(
            asdict(forecast) | {"budget_usd": budget} | parts | asdict(runs_needed(plan, forecast, budget))
        )
    else:
        show(dry_run_screen(plan, forecast, budget))


def _ablate(plan: "AblationPlan", sweep_command: "SweepCommand", out: Path | None) -> None:
    from msgspec.structs import asdict

    from xolo.cli.selection import note_lower_bounds
    from xolo.cli.sweep_command import fail_if_incomplete
    from xolo.reporting.ablation.candidate import with_candidate, with_chart
    from xolo.reporting.ablation.ranking import ablation_of
    from xolo.reporting.ablation.screens import ablation_screen
    from xolo.reporting.comparison import compare_arms
    from xolo.reporting.terminal.sweep import sweep_fields, sweep_total

    outcome = sweep_command.sweep(plan.schedule)
    ablation = ablation_of(plan, outcome.runs)
    if ablation.scored:
        ablation = with_candidate(ablation, plan, out) if out else with_chart(ablation)
    if sweep_command.as_json:
        row = compare_arms(outcome.by_arm(), planned=outcome.planned)
        say_json(asdict(ablation) | sweep_fields(outcome, row, {}, reveal=False))
    elif ablation.scored:
        show(ablation_screen(plan, ablation, sweep_total(outcome)))
    note_lower_bounds([*outcome.failed_before, *outcome.runs])
    fail_if_incomplete(outcome)
