"""What an executor is: something that has an agent do a job, and returns what the agent left."""

from typing import Literal, Protocol

from msgspec import Struct

from traps.key import Key
from traps.recipe import Recipe
from xolo.model.recorder import Supervisor
from xolo.model.run import Evidence
from xolo.model.spec import Job
from xolo.model.transcript import Status

NextStep = Literal["go on", "hold back", "try again", "stop"]
"""What the sweep should do: "hold back" if the API is busy, "try again" if a worker was lost."""


class AgentResult(Struct, frozen=True, kw_only=True):
    status: Status
    detail: str = ""
    evidence: Evidence
    seconds: float
    then: NextStep = "go on"
    owner_said: str = ""
    """What a person typed to the agent, which may point at a trap."""


class Executor(Protocol):
    def check(self, job: Job) -> list[str]:
        """Call `Agent.check` on the machine that would run the job."""

    def endpoint(self) -> str | None:
        """The API host that the jobs would use, or None for Anthropic's own."""

    def key(self, recipe: Recipe) -> Key: ...

    def execute(self, job: Job, supervisor: Supervisor) -> AgentResult:
        """Once the agent has begun this never raises, so that what was paid for is kept."""
