"""Does nothing, and says so."""

from xolo.agents.baselines.script import Baseline, RecordedWorkspace


class Nothing(Baseline):
    def report(self, workspace: RecordedWorkspace) -> None:
        return None
