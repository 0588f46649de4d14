"""The Python API. `xolo` offers these names, and loads them when one is first used."""

import logging
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

from generator.errors import InputError
from traps.key import Key
from traps.recipe import Language, Level
from xolo.api_arguments import arm_from, flattened, key_from, path_from, piece_from, plain_settings
from xolo.inputs.experiment import experiment_of, recipe_of, refuse_unknown
from xolo.inputs.experiment_file import load_experiment
from xolo.inputs.harness import load_harness
from xolo.inputs.reports import grade_report
from xolo.inputs.workspace import Workspace, make_workspace
from xolo.model.agent import Agent
from xolo.model.grade import Grade
from xolo.model.run import Run
from xolo.model.spec import DEFAULT_JOBS, Arm
from xolo.reporting.ablation.candidate import candidate_folder, with_candidate
from xolo.reporting.ablation.ranking import Ablation, ablation_of
from xolo.reporting.comparison import Comparison, compare_arms, fewest_more_seeds
from xolo.reporting.fields import columns_of_a_row, row_of
from xolo.runs.ablation import DEFAULT_SEEDS, plan_ablation
from xolo.runs.schedule import Schedule, schedule_of
from xolo.runs.sweep import Progress, Sweep
from xolo.runs.sweep_result import SweepResult
from xolo.store.journal import recover
from xolo.store.runs import Store
from xolo.text.numbers import parse_dollars

if TYPE_CHECKING:
    import pandas as pd

_log = logging.getLogger("xolo")


class BooksOptions(TypedDict, total=False):
    level: Level
    lang: Language
    traps: str | Sequence[str]
    invoices: int


class SweepOptions(BooksOptions, total=False):
    seeds: int | str | Iterable[int]
    repeats: int
    jobs: int
    budget: float | Decimal
    cluster: str
    store: str | Path


ArmLike = Arm | Agent | str | Path
"""A string is an agent's name, or else a brief's."""


def generate(
    folder: str | Path | None = None,
    *,
    seed: int | None = None,
    harness: str | Path = "bare",
    **books: Unpack[BooksOptions],
) -> Workspace:
    """Write books into a new workspace, as `xolo data` does."""
    refuse_unknown(books, ["folder", "seed", "harness", *BooksOptions.__annotations__], "option")
    path_from(harness, "a harness's name or folder")
    return make_workspace(
        recipe_of(seed, books),
        store=Store().folder,
        folder=path_from(folder, "a folder's path") if folder else None,
        harness=load_harness(harness).files,
        warn=_log.warning,
    )


def grade(*work: str | Path | Iterable[str | Path], key: Key | Workspace | str | Path) -> Grade:
    """Grade reports, each given as its text or its path."""
    if not (reports := flattened(work)):
        raise InputError("There is nothing to grade. Give a report's text, or its path.")
    answers = key_from(key)
    return grade_report([piece_from(each, n, answers) for n, each in enumerate(reports, 1)], answers)


def run(arm: ArmLike, **options: Unpack[SweepOptions]) -> list[Run]:
    """Make an arm's runs, or take them from the store. A run that failed is returned with no score."""
    experiment = experiment_of([arm_from(arm)], {"seeds": 1} | _what_to_run(options))
    return _sweep(schedule_of(experiment), options).runs


def compare(
    *arms: ArmLike | Iterable[ArmLike], all_seeds: bool = False, **options: Unpack[SweepOptions]
) -> Comparison:
    """Test each arm, agent or brief against the first. A single name or path is read as an experiment.

    It stops once every arm is better, worse or the same, unless `all_seeds` is true.
    """
    given = flattened(arms)
    if len(given) == 1 and isinstance(given[0], str | Path):
        experiment = load_experiment(given[0], _what_to_run(options))
    elif len(given) < 2:
        raise InputError("A comparison needs an experiment, or at least two arms or briefs.")
    else:
        experiment = experiment_of(list(map(arm_from, given)), _what_to_run(options))
    outcome = _sweep(schedule_of(experiment, stopping_rule=None if all_seeds else fewest_more_seeds), options)
    return compare_arms(outcome.by_arm(), planned=outcome.schedule.runs_per_arm)


def ablate(
    arm: ArmLike | None = None, *, out: str | Path | None = None, **options: Unpack[SweepOptions]
) -> Ablation:
    """Rank the parts of a brief and a harness. `out` is a folder for the lean ones, and for the chart."""
    settings = {"seeds": DEFAULT_SEEDS} | _what_to_run(options)
    plan = plan_ablation(experiment_of([arm_from(arm or {})], settings))
    folder = None if out is None else candidate_folder(path_from(out, "a folder's path"), plan)
    ablation = ablation_of(plan, _sweep(plan.schedule, options).runs)
    return with_candidate(ablation, plan, folder) if folder and ablation.scored else ablation


def dataframe(runs: Run | Iterable[Run] | None = None, *, store: str | Path | None = None) -> "pd.DataFrame":
    """A row for each of these runs, or of the store's. What is unscored or unknown is missing, never 0."""
    import pandas as pd

    if runs is None:
        recover(opened := _store(store))
        runs = opened.runs()
        for reason in opened.damaged.values():
            _log.warning("%s It is left out.", reason)
    rows = []
    for run in flattened([runs]):
        if not isinstance(run, Run):
            raise InputError(f"Give runs, not {type(run).__name__}. For those in a folder, use store=.")
        rows.append({k: float(v) if isinstance(v, Decimal) else v for k, v in row_of(run).items()})
    return pd.DataFrame(rows) if rows else pd.DataFrame(columns=columns_of_a_row(), dtype=float)


class _LoggingWatcher:
    def note(self, text: str) -> None:
        _log.warning(text)

    def update(self, progress: Progress) -> None:
        _log.debug("%s", progress)


def _what_to_run(options: SweepOptions) -> dict[str, object]:
    refuse_unknown(options, [*SweepOptions.__annotations__, *Arm.__struct_fields__], "option")
    how = ("jobs", "budget", "cluster", "store")
    return plain_settings({name: value for name, value in options.items() if name not in how})


def _store(folder: str | Path | None) -> Store:
    return Store(None if folder is None else path_from(folder, "the path of a store"))


def _sweep(schedule: Schedule, options: SweepOptions) -> SweepResult:
    jobs, budget = options.get("jobs", DEFAULT_JOBS), options.get("budget")
    if not isinstance(jobs, int):
        raise InputError(f"jobs is a whole number, and {jobs!r} is not.")
    outcome = Sweep(
        schedule,
        _store(options.get("store")),
        _LoggingWatcher(),
        jobs=jobs,
        budget=None if budget is None else parse_dollars(budget),
        cluster=options.get("cluster"),
    ).run()
    if outcome.stopped:
        raise outcome.stopped
    return outcome
