"""The firm's owner, whom an agent asks for permission and for approval of a plan."""

from typing import NamedTuple, Protocol

APPROVAL = "The plan is approved. Go ahead."


class Permission(NamedTuple):
    granted: bool
    always: bool = False
    """Do not ask about this kind of call again."""
    reason: str = ""


class Owner(Protocol):
    def permit(self, tool: str, subject: str) -> Permission:
        """May the agent use this tool on this file or command?"""

    def review(self, plan: str) -> str | None:
        """A correction to the plan, or None to approve it."""

    def answer(self, question: str) -> str: ...
