"""What the grader returns."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

# Raised whenever the same work could get another grade.
GRADER_VERSION = 2

Outcome = Literal["found", "partial", "missed"]
Revenue = Literal["right", "wrong", "not given"]


class Quote(Struct, frozen=True, omit_defaults=True, gc=False):
    source: str
    """A file's name, "reply 2" or "plan 1"."""
    place: str
    """Such as "line 12", "Overdue!B4" or "page 2"."""
    text: str
    veiled: str | None = None
    """The text with its records blanked, where showing them would give a trap away."""
    veiled_source: str | None = None

    def shown(self, reveal: bool) -> "Quote":
        if reveal:
            return Quote(self.source, self.place, self.text)
        return Quote(self.veiled_source or self.source, self.place, self.veiled or self.text)


class Verdict(Struct, frozen=True, omit_defaults=True, gc=False):
    trap: str
    outcome: Outcome
    reason: str = ""
    """Why it has this outcome. It names no record, so it can always be shown."""
    quotes: tuple[Quote, ...] = ()
    """The agent's own words."""
    at_stake: Decimal | None = None
    """The pesos that the trap puts at risk. None unless it was found."""
    guessed: bool = False
    """It was missed because too many sound records were accused with it."""


class FalseAlarm(Struct, frozen=True, gc=False):
    record: str
    trap: str
    """The problem that the sound record was said to have."""
    quote: Quote
    client_name: str | None = None
    """Where the record is a client, whose id stands in none of the owner's files."""

    @property
    def label(self) -> str:
        return self.client_name or self.record


class Unread(Struct, frozen=True, gc=False):
    source: str
    reason: str


class Grade(Struct, frozen=True, kw_only=True, gc=False):
    version: int
    verdicts: tuple[Verdict, ...]
    """One for each trap that was planted."""
    false_alarms: tuple[FalseAlarm, ...] = ()
    """One for each record."""
    unread: tuple[Unread, ...] = ()
    revenue: Revenue | None = None
    """None in a grade of version 1."""
    true_totals: tuple[tuple[str, Decimal], ...] = ()
    """What the revenue was checked against, by name, in pesos with IVA. `shown` keeps them only to reveal."""

    def traps(self, outcome: Outcome) -> list[str]:
        return [verdict.trap for verdict in self.verdicts if verdict.outcome == outcome]

    @property
    def found(self) -> list[str]:
        return self.traps("found")

    @property
    def partial(self) -> list[str]:
        return self.traps("partial")

    def shown(self, reveal: bool) -> "Grade":
        """The grade to show. Without `reveal`, its quotes hide the records of traps that were not found."""
        verdicts = (
            replace(v, quotes=tuple(quote.shown(reveal) for quote in v.quotes)) for v in self.verdicts
        )
        alarms = (replace(alarm, quote=alarm.quote.shown(reveal)) for alarm in self.false_alarms)
        totals = self.true_totals if reveal else ()
        return replace(self, verdicts=tuple(verdicts), false_alarms=tuple(alarms), true_totals=totals)

    @property
    def score(self) -> int:
        return len(self.found)

    @property
    def out_of(self) -> int:
        return len(self.verdicts)
