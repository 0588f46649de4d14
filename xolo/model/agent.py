"""What an agent is, and what it is given."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from xolo.model.owner import Owner
from xolo.model.recorder import Recorder
from xolo.model.spec import Job


@dataclass(frozen=True)
class Task:
    job: Job
    workspace: Path
    """Fresh for this run, with the harness laid over it."""
    owner: Owner
    recorder: Recorder


class Agent(Protocol):
    """One instance may serve a whole sweep, from several threads at once."""

    scripted: bool = False
    """A baseline: no model takes part, and every output labels it so."""

    def check(self, job: Job) -> list[str]:
        """Raise XoloError if the job cannot run, before any money is spent.

        Returns the paths of the harness's files that this agent cannot honour.
        """
        return []

    def run(self, task: Task) -> str | None:
        """Do the job, recording it from the brief on. Return when it is complete, or raise `Stop`.

        A user's class may return its reply instead of recording it.
        """
