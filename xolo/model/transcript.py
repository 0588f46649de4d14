"""What happened in a run. Every agent produces this type; grading, cost and reports read no other."""

import datetime
from decimal import Decimal
from typing import Any, Literal

from msgspec import Struct

Status = Literal["completed", "limit", "api_error", "interrupted", "failed"]
"""Only `completed` and `limit` (the arm's turns or time ran out) are scored. `failed`: the harness broke."""

Kind = Literal[
    "prompt",  # the owner's words: the brief, a correction, an approval, an answer
    "thinking",
    "remark",  # text on the way to a tool call, or anything that a subagent says
    "reply",  # text that ends a turn
    "plan",  # put up for approval
    "question",  # put to the owner through a tool
    "call",
    "result",
    "permission",  # the owner was asked about a call, and said yes
    "denial",  # a rule, a hook or the owner refused a call
    "hook",
    "notice",  # from the harness: a retry, a limit, a part of the harness that was not honoured
]


class Step(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    text: str = ""
    tool: str | None = None
    call: str | None = None
    """The id that ties a call to its permission, denial and result."""
    arguments: dict[str, Any] | None = None
    """A call's input, as the model gave it."""
    failed: bool = False
    subagent: str | None = None
    """The subagent that took this step. None for the main agent."""


Term = Literal["fast", "batch", "us"]
"""What changes a model's prices: fast mode, the batch tier, and inference kept in the United States."""


class Summed(Struct, frozen=True, omit_defaults=True):
    """Marks a `Usage` as the total of responses that were not recorded one by one."""

    reported_usd: Decimal | None = None
    """The cost that Claude Code reported for those responses, if it knew the model's price."""
    mixed: bool = False
    """Tokens of one kind may have had different prices, and the total does not say how many had which."""


class Usage(Struct, frozen=True, omit_defaults=True, kw_only=True, gc=False):
    """What one response of a model used. The kinds of token do not overlap."""

    model: str
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write_5m: int = 0
    cache_write_1h: int = 0
    web_searches: int = 0
    subagent: str | None = None
    day: datetime.date | None = None
    """In UTC, because prices change. None takes today's."""
    terms: tuple[Term, ...] = ()
    summed: Summed | None = None
    cut: bool = False
    """Its stream broke off. The API counts output only at the end, so more may have been paid for."""
    uncounted: bool = False
    """It came whole, but its server left out some of its counts, so more may have been paid for."""
    assumed_input: int = 0
    """The size of a prompt that its server did not count, going by the request. Only limits count it."""
    copied_from: str | None = None
    """In a forked session, the id that the run of the session which paid for it has, or would have."""


class Transcript(Struct, kw_only=True):
    steps: list[Step] = []
    responses: list[Usage] = []
    """One for each response that was paid for, those of subagents and cut streams included."""
    program: str | None = None
    """The program that ran the loop, with its version."""
    subscription: bool = False
    """Paid by a subscription, so that its cost is the API equivalent."""

    @property
    def prompts(self) -> list[str]:
        """What the owner said, from the brief on. A subagent's prompt is not the owner's."""
        return [step.text for step in self.steps if step.kind == "prompt" and not step.subagent]
