"""An ordered list of named rules, of which the first that applies decides."""

from collections.abc import Callable
from typing import Generic, NamedTuple, ParamSpec, TypeVar

Given = ParamSpec("Given")
Effect = TypeVar("Effect")


class Rule(NamedTuple, Generic[Effect]):
    name: str
    """As `xolo grade --explain` shows it."""
    effect: Effect
    example: str
    """A report that this rule decides, about the books of corpus/cases.toml. A test holds it to that."""


class RuleList(Generic[Given, Effect]):
    def __init__(self, otherwise: Rule[Effect]) -> None:
        self.otherwise = otherwise
        self.tests: dict[Rule[Effect], Callable[Given, bool]] = {}

    def rule(self, effect: Effect, example: str) -> Callable[[Callable[Given, bool]], None]:
        """Adds the function to the end of the list, under its own name."""
        return lambda test: self.tests.update({Rule(test.__name__.replace("_", " "), effect, example): test})

    def decide(self, *given: Given.args, **named: Given.kwargs) -> Rule[Effect]:
        return next(
            (rule for rule, applies in self.tests.items() if applies(*given, **named)), self.otherwise
        )
