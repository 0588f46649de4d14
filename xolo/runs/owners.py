"""Who answers an agent's requests: a script that says yes, or the person at the terminal."""

import sys
import textwrap
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field

import click

from xolo.model.owner import Permission
from xolo.model.recorder import Stop
from xolo.text.escaping import printable

NEUTRAL_ANSWER = "I have no preference. Use your own judgement, and say what you assumed."
_CHOICES = {"y": "yes", "yes": "yes", "a": "always", "always": "always", "n": "no", "no": "no"}


@dataclass
class ScriptedOwner:
    """Says yes, sends the correction once, and gives nothing away."""

    correction: str | None = None

    def permit(self, tool: str, subject: str) -> Permission:
        return Permission(granted=True)

    def review(self, plan: str) -> str | None:
        correction, self.correction = self.correction, None
        return correction

    def answer(self, question: str) -> str:
        return NEUTRAL_ANSWER


@dataclass
class InteractiveOwner:
    """Asks the person at the terminal. A correction given beforehand answers the first plan."""

    correction: str | None = None
    pause_clock: Callable[[], AbstractContextManager[None]] = nullcontext
    said: list[str] = field(default_factory=list)
    """All that the agent was told, to be checked for a trap's records."""

    def permit(self, tool: str, subject: str) -> Permission:
        _show(f"The agent asks to use {tool}:", subject)
        while (choice := self._ask("Allow it? [y]es, [a]lways, [n]o").lower()) not in _CHOICES:
            _show("Type y, a or n.")
        if _CHOICES[choice] == "no":
            return Permission(
                granted=False, reason=self._noted(self._ask("Tell the agent why (or just Enter)"))
            )
        return Permission(granted=True, always=_CHOICES[choice] == "always")

    def review(self, plan: str) -> str | None:
        _show("The agent's plan:", plan)
        if correction := self.correction:
            self.correction = None
            _show("Sending your correction:", correction)
            return self._noted(correction)
        answer = self._ask("Press Enter to approve it, or type a correction")
        return None if not answer or _CHOICES.get(answer.lower()) == "yes" else self._noted(answer)

    def answer(self, question: str) -> str:
        _show("The agent asks:", question)
        return self._noted(self._ask("Your answer (or just Enter)") or NEUTRAL_ANSWER)

    def _noted(self, text: str) -> str:
        self.said.append(text)
        return text

    def _ask(self, prompt: str) -> str:
        click.echo(f"{prompt}: ", nl=False, err=True)
        with self.pause_clock():
            if not (line := sys.stdin.readline()):
                raise Stop("interrupted", "Nobody answered: the terminal's input was closed.")
        return line.strip()


def _show(heading: str, text: str = "") -> None:
    click.echo(printable(f"\n{heading}\n{textwrap.indent(text, '    ')}".rstrip()), err=True)
