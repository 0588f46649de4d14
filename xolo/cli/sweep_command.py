"""What `xolo run` and `xolo compare` both do: make the runs, print them, and fail if they fell short."""

from collections import Counter
from dataclasses import dataclass, fields, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from generator.errors import InputError, XoloError
from traps.catalogue import TRAPS
from xolo.cli import judging
from xolo.cli.output import note, say, say_json, show
from xolo.cli.selection import note_lower_bounds
from xolo.model.spec import DEFAULT_BUDGET
from xolo.provider.client import connect
from xolo.reporting.comparison import Comparison, compare_arms
from xolo.reporting.destination import destination, save
from xolo.reporting.exports.pull_request import comparison_markdown
from xolo.reporting.terminal.sweep import forecast_screen, sweep_fields, sweep_screen, sweep_total
from xolo.reporting.wording import phrase
from xolo.runs.executors.choice import executor_for
from xolo.runs.schedule import Schedule
from xolo.runs.spending.budget import require_price
from xolo.runs.spending.forecast import Forecast, forecast
from xolo.runs.sweep_result import SweepResult
from xolo.store.runs import Store
from xolo.text.numbers import count, dollars

_MOST_CAUSES = 5
_RESUMABLE = "Finished runs are kept, and the same command makes the rest."


@dataclass(frozen=True)
class SweepCommand:
    """The options for how runs are made and printed. What to run is in the `Schedule`."""

    store: Store
    jobs: int
    budget: Decimal | None
    """None unless the user chose one."""
    cluster: str | None
    dry_run: bool
    as_json: bool
    min_score: float | None = None
    judge: str | None = None
    reveal: bool = False
    fail_if_worse: bool = False
    summary: Path | None = None

    @classmethod
    def from_options(cls, options: dict[str, Any]) -> "SweepCommand":
        return cls(**{field.name: options.pop(field.name) for field in fields(cls) if field.name in options})

    def run(self, schedule: Schedule) -> None:
        last = schedule.jobs[-1].spec
        planted = len(TRAPS if last.books.traps is None else last.books.traps)
        if not 0 <= (self.min_score or 0) <= planted:
            raise InputError(f"--min-score is a number of traps, from 0 to {planted}.")
        summary = self.summary and _summary_path(self.summary)
        if self.dry_run:
            self._dry_run(schedule)
            return
        if self.judge:
            require_price(self.judge)
            connect()  # fail for want of a key now, before any run is paid for
        outcome = self.sweep(schedule)
        comparison = compare_arms(outcome.by_arm(), planned=outcome.schedule.runs_per_arm)
        self._show(outcome, comparison)
        too_low = _below(self.min_score or 0, comparison)
        if summary:
            save(summary, comparison_markdown(comparison, too_low, sweep_total(outcome)))
        note_lower_bounds([*outcome.failed_before, *outcome.runs])
        if outcome.resumed:
            note(
                f"Already finished, and not made again: {count(outcome.resumed, 'run')}. "
                f"For a new attempt, give other --seeds, or --repeats {last.repeat + 1}."
            )
        fail_if_incomplete(outcome)
        if self.fail_if_worse:
            _fail_if_worse(comparison)
        if too_low:
            raise XoloError(too_low)

    @property
    def limit(self) -> Decimal:
        return DEFAULT_BUDGET if self.budget is None else self.budget

    def forecast(self, schedule: Schedule) -> Forecast:
        with executor_for(self.cluster, self.jobs) as executor:
            plan = forecast(schedule, self.store, executor, self.budget)
        for text in plan.notes:
            note(text)
        return plan

    def _dry_run(self, schedule: Schedule) -> None:
        plan = self.forecast(schedule)
        if self.as_json:
            say_json(asdict(plan) | {"budget_usd": self.limit})
        else:
            show(forecast_screen(plan, self.limit, may_stop=bool(schedule.stopping_rule)))

    def sweep(self, schedule: Schedule) -> SweepResult:
        from xolo.cli.progress import ProgressDisplay  # a dry run loads none of these
        from xolo.runs.sweep import Sweep

        # In an interactive run, a progress bar would draw over the agent's questions.
        display = ProgressDisplay(quiet=schedule.jobs[0].spec.interactive)
        sweep = Sweep(schedule, self.store, display, jobs=self.jobs, budget=self.budget, cluster=self.cluster)
        try:
            with display.showing():
                return sweep.run()
        except KeyboardInterrupt:
            note(f"\nThis command spent {dollars(sweep.spent)}. {_RESUMABLE}")
            raise

    def _show(self, outcome: SweepResult, comparison: Comparison) -> None:
        from xolo.reporting.terminal.opinion import review_text

        shown = self._without_spoilers(outcome)
        if outcome.runs and not self.as_json:
            show(sweep_screen(shown, comparison, reveal=self.reveal))
        reviews = {}
        if self.judge:
            reviews = judging.of_runs(
                self.store, outcome.runs, self.judge, reveal=self.reveal, budget=outcome.left
            )
        if self.as_json:
            say_json(sweep_fields(shown, comparison, reviews, reveal=self.reveal))
        else:
            for run_id, review in reviews.items():
                say(f"\nRun {run_id}\n{review_text(review)}")

    def _without_spoilers(self, outcome: SweepResult) -> SweepResult:
        from xolo.review.disclosure import spoiling_baselines, without_quotes

        hidden = spoiling_baselines(outcome.runs, self.store.besides(outcome.runs), reveal=self.reveal)
        if not hidden:
            return outcome
        if outcome.planned == 1:  # only a single run is printed with quotes
            note(phrase("run", "spoiler"))
        return replace(
            outcome, runs=[without_quotes(run) if run.id in hidden else run for run in outcome.runs]
        )


def _summary_path(given: Path) -> Path:
    """Checked before any run is paid for."""
    if (path := destination(given, "")).is_dir():
        raise InputError(f"{path} is a folder. Give --summary a file's name, such as summary.md.")
    return path


def fail_if_incomplete(outcome: SweepResult) -> None:
    if stopped := outcome.stopped:
        raise type(stopped)(f"{stopped} {_RESUMABLE}") if outcome.scored else stopped
    if causes := Counter(run.detail for run in outcome.runs if not run.grade):
        lines = [f"  {count(runs, 'run')}: {cause}" for cause, runs in causes.most_common(_MOST_CAUSES)]
        raise XoloError("\n".join(["Not every run has a score. The same command tries those again.", *lines]))


def _fail_if_worse(comparison: Comparison) -> None:
    if worse := [each.sentence for each in comparison.differences if each.conclusion == "worse"]:
        raise XoloError(" ".join(worse))


def _below(minimum: float, comparison: Comparison) -> str:
    """Names the arms whose mean is under the minimum. Empty if there are none."""
    # Rounded, because a mean of thirds can come out as 4.999999999 where it should be 5.
    low = [arm for arm in comparison.arms if arm.score is not None and round(arm.score, 9) < minimum]
    scores = "; ".join(f"{arm.label} scored {arm.score:.2f}" for arm in low)
    return scores and f"Below --min-score {minimum:g}: {scores}."
