"""An ordered list of named rules, of which the first that applies decides."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

Input = TypeVar("Input")
Effect = TypeVar("Effect")


class Rule(NamedTuple, Generic[Effect]):
    name: str
    """As `xolo grade --explain` shows it."""
    effect: Effect
    example: str
    """A report that this rule decides, about the books of corpus/cases.toml. A test holds it to that."""


class RuleList(Generic[Input, Effect]):
    def __init__(self, otherwise: Rule[Effect]) -> None:
        self._otherwise = otherwise
        self._tests: list[tuple[Callable[[Input], bool], Rule[Effect]]] = []

    @property
    def rules(self) -> list[Rule[Effect]]:
        return [*(rule for _, rule in self._tests), self._otherwise]

    def rule(self, effect: Effect, example: str) -> Callable[[Callable[[Input], bool]], None]:
        """Adds the function to the end of the list, under its own name."""

        def add(applies: Callable[[Input], bool]) -> None:
            self._tests.append((applies, Rule(applies.__name__.replace("_", " "), effect, example)))

        return add

    def decide(self, subject: Input) -> Rule[Effect]:
        for applies, rule in self._tests:
            if applies(subject):
                return rule
        return self._otherwise
