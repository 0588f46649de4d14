"""What a sweep made, spent and left undone."""

from dataclasses import dataclass
from decimal import Decimal

from generator.errors import XoloError
from xolo.model.run import Run, sum_if_known
from xolo.model.spec import Job
from xolo.runs.schedule import Schedule
from xolo.runs.spending.estimates import Estimates


@dataclass(frozen=True)
class SweepResult:
    schedule: Schedule
    """Without the jobs that proved needless."""
    runs: list[Run]
    """The latest attempt at each job that was begun, in the schedule's order."""
    failed_before: list[Run]
    """Earlier attempts at the same jobs. They have no score, but were paid for."""
    resumed: int
    """How many of the runs were already finished, and were not paid for again."""
    spent: Decimal | None
    """By this sweep alone, in dollars. None if a price is unknown."""
    left: Decimal
    """What remains of the budget."""
    stopped: XoloError | None
    """Why the sweep ended early."""
    needless: list[Job]
    """The jobs that were not made, because the schedule's stopping rule was met."""

    @property
    def saved(self) -> Decimal | None:
        """About what the needless jobs would have cost, going by the runs of their arms."""
        estimates = Estimates(self.runs)
        return sum_if_known([estimates.of_arm(job.spec) for job in self.needless])

    @property
    def planned(self) -> int:
        return len(self.schedule.jobs)

    @property
    def scored(self) -> int:
        return sum(run.grade is not None for run in self.runs)

    def by_arm(self) -> dict[str, list[Run]]:
        """Every attempt, by its arm's label."""
        arms = self.schedule.by_arm((*self.failed_before, *self.runs))
        return {_with_models(label, self.schedule.arms[label], runs): runs for label, runs in arms.items()}


def _with_models(label: str, job: Job, runs: list[Run]) -> str:
    """The user's own agent chooses its model, so its label can name that only once it has run."""
    arm = job.spec.arm
    if arm.name or not job.spec.own_agent:
        return label
    models = sorted({model for run in runs for model in (run.spec.arm.model or "").split(" + ") if model})
    if not models or (models == [arm.model] and models[0] in label):
        return label
    return f"{label}, {'answered by ' * bool(arm.model)}{' + '.join(models)}"
