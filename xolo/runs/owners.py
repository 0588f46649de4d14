"""The two owners: a script that says yes, and the person at the terminal."""

import sys
import textwrap
from dataclasses import dataclass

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

    def permit(self, tool: str, subject: str) -> Permission:
        _show(f"The agent asks to use {tool}:", subject)
        while (choice := _ask("Allow it? [y]es, [a]lways, [n]o").lower()) not in _CHOICES:
            _show("Type y, a or n.")
        if _CHOICES[choice] == "no":
            return Permission(granted=False, reason=_ask("Tell the agent why (or just Enter)"))
        return Permission(granted=True, always=_CHOICES[choice] == "always")

    def review(self, plan: str) -> str | None:
        _show("The agent's plan:", plan)
        if correction := self.correction:
            self.correction = None
            _show("Sending your correction:", correction)
            return correction
        answer = _ask("Press Enter to approve it, or type a correction")
        return None if not answer or _CHOICES.get(answer.lower()) == "yes" else answer

    def answer(self, question: str) -> str:
        _show("The agent asks:", question)
        return _ask("Your answer (or just Enter)") or NEUTRAL_ANSWER


def _show(heading: str, text: str = "") -> None:
    click.echo(printable(f"\n{heading}\n{textwrap.indent(text, '    ')}".rstrip()), err=True)


def _ask(prompt: str) -> str:
    click.echo(f"{prompt}: ", nl=False, err=True)
    if not (line := sys.stdin.readline()):
        raise Stop("interrupted", "Nobody answered: the terminal's input was closed.")
    return line.strip()
