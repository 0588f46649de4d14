"""A run as the store keeps it."""

import datetime
import hashlib
import os
from collections.abc import Sequence
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from xolo.files.plain_text import is_binary
from xolo.files.rewriting import rewritten
from xolo.model.grade import Grade
from xolo.model.spec import Spec
from xolo.model.transcript import Status, Transcript, Usage
from xolo.text.redaction import redact, redacted_text

FORMAT = 1
FINISHED: tuple[Status, ...] = ("completed", "limit")
"""The statuses that are scored, and never run again."""
KINDS_IN_THE_LIST = 5
"""Instructions that name this many kinds of trap have given the agent the list."""


class Cost(Struct, frozen=True, kw_only=True, gc=False):
    """Field names are the API's."""

    cost_usd: Decimal | None = Decimal(0)
    """None when any model's price is unknown."""
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    unpriced: tuple[str, ...] = ()
    """The models with no known price."""
    lower_bound: bool = False
    """A response was cut off, or lost, before it had reported all its tokens."""
    stated: bool = False
    """The user gave the figure with `xolo score --cost`, and Xolo did not measure it."""
    own_prices: bool = False
    """It rests on the user's prices file, so it follows a correction there."""


class Run(Struct, frozen=True, kw_only=True, gc=False):
    """All that a scoreboard needs of a run."""

    format: int = FORMAT
    id: str
    """`spec.identity` if the run finished, and otherwise that with a random suffix."""
    spec: Spec
    status: Status
    detail: str = ""
    """Why it did not complete."""
    started: datetime.datetime
    seconds: float
    turns: int
    asked: int = 0
    """Times that the owner was asked for permission."""
    denied: int = 0
    cost: Cost
    inherited: tuple[tuple[str, Cost], ...] = ()
    """The parts of `cost` that are the history of a forked session, by `Usage.copied_from`."""
    subscription: bool = False
    """The cost is the API equivalent of what a subscription paid for."""
    grade: Grade | None
    """None unless the status is `completed` or `limit`: an outage is not a score of 0.

    Also None for a finished run whose grading failed or was cut short, until it is graded again.
    """
    pointed: tuple[str, ...] = ()
    """Traps whose records the brief, the harness or the user named. They are not found by the harness."""
    told: tuple[str, ...] | None = None
    """The kinds of trap that the instructions named. None if it has no grade, or its harness was not kept."""
    list_in_prompts: bool = False
    """Its harness was not kept, so `told` is unknown, but its prompts alone gave the list."""

    @property
    def given_the_list(self) -> bool:
        return self.list_in_prompts or len(self.told or ()) >= KINDS_IN_THE_LIST

    @property
    def found(self) -> list[str]:
        """The traps found by the harness."""
        return [trap for trap in self.grade.traps("found") if trap not in self.pointed] if self.grade else []

    @property
    def score(self) -> int | None:
        return len(self.found) if self.grade else None


class Evidence(Struct, frozen=True, kw_only=True):
    """What a run left behind: with the key, all that is needed to grade and price it again."""

    transcript: Transcript
    files: dict[str, bytes]
    """Those that the agent wrote or changed, by their path in the workspace."""
    left_out: dict[str, str] = {}
    """Changed files that were not kept, each with the reason."""
    harness: dict[str, str] | None = None
    """The text files of the workspace's harness, by their path. None if the run was stored without them."""
    told_by_memory: tuple[str, ...] = ()
    """The kinds of trap that the user's personal memory named. Its text is never kept."""
    reported_first: tuple[str, ...] = ()
    """By hand: the kinds that the agent had reported, perhaps only in a file, before anything named them."""

    def with_files_redacted(self) -> "Evidence":
        """JSON holds files as base64, in which `redacted_json` would not find a credential."""
        return replace(self, files={name: _redacted(name, data) for name, data in self.files.items()})


def _redacted(name: str, data: bytes) -> bytes:
    """A file that is not text may still hold a credential as plain bytes."""
    cleaned = rewritten(name, data, redacted_text) or data
    return redact(cleaned) if is_binary(cleaned) and not cleaned.startswith(b"PK") else cleaned


def partial_evidence(spec: Spec, transcript: Transcript) -> Evidence:
    """The evidence of a run whose process died. One more `cut` response marks its cost as a lower bound."""
    unseen = [Usage(model=spec.arm.model, cut=True)] if spec.arm.model and transcript.steps else []
    return Evidence(transcript=replace(transcript, responses=transcript.responses + unseen), files={})


def session_run_id(session_id: str) -> str:
    return f"hand-{hashlib.sha256(session_id.encode()).hexdigest()[:10]}"


def attempt_id(spec: Spec) -> str:
    """A new id for an attempt that did not finish."""
    return f"{spec.identity}-{os.urandom(3).hex()}"


def sum_if_known(amounts: Sequence[Decimal | None]) -> Decimal | None:
    known = [amount for amount in amounts if amount is not None]
    return sum(known, Decimal(0)) if len(known) == len(amounts) else None
