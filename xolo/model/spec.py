"""The settings of a run. The command line, experiment files and the Python API share these types."""

import hashlib
import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property
from typing import Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from traps.recipe import Recipe

Mode = Literal["default", "plan", "accept-edits", "auto"]
Effort = Literal["low", "medium", "high", "xhigh", "max"]

DEFAULT_MODEL = "claude-sonnet-5-6"
DEFAULT_BUDGET = Decimal(10)
DEFAULT_JOBS = 4
BY_HAND = "by-hand"
"""The `agent` of a run that a person made with Claude Code and scored afterwards."""
FROM_FILE = "file"
"""The `agent` of a report that any tool wrote, stored with `xolo score FILE`. It has no model."""

SCRIPTED = " (scripted baseline)"
"""Ends every label of a baseline."""

_IN_A_LABEL = {
    "correction": "corrected",
    "effort": "{} effort",
    "max_turns": "{} turns",
    "timeout": "{:g} s",
    "max_cost": "up to ${}",
}


class Arm(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, gc=False, cache_hash=True):
    """One way of doing the job, to be tried on many seeds."""

    name: str | None = None
    """Its label in a comparison."""
    agent: str = "api"
    """A built-in agent's name, a Python program, or module:Class."""
    command: tuple[str, ...] | UnsetType = UNSET
    """Any program and its arguments, in place of `agent`. The brief is added as the last."""
    mounts: tuple[str, ...] | UnsetType = UNSET
    """The files and folders that the command may read. A stored run keeps neither field."""
    brief: str = "lazy"
    """A bundled brief's name, or a file."""
    harness: str = "bare"
    """A bundled harness's name, or a folder."""
    mode: Mode = "default"
    correction: str | None = None
    """What the owner answers to the first plan."""
    model: str | None = None
    """In a stored run, None means that no model took part."""
    effort: Effort | None = None
    max_turns: int = 60
    timeout: float = 1800
    """Seconds that one run may take."""
    max_cost: Decimal | UnsetType = UNSET
    """Dollars after which a run sends no more requests. Unset, it is left out of a stored run."""

    def describe(self, fields: Iterable[str]) -> list[str]:
        """The values of these fields as a label words them, such as "plan" or "high effort"."""
        values = {field: getattr(self, field) for field in fields}
        return [_IN_A_LABEL.get(field, "{}").format(value) for field, value in values.items() if value]


class OwnAgent(Struct, frozen=True, gc=False):
    """Marks a run of the user's own program, command or class."""

    hash: str
    """Of its code, and of any model that the arm asked it to use."""
    scripted: bool = False


class Spec(Struct, frozen=True, kw_only=True, dict=True, cache_hash=True):
    """One run: an arm on one set of books, once. Its brief and harness are labels here, never paths."""

    arm: Arm
    books: Recipe
    repeat: int = 1
    brief_hash: str
    harness_hash: str
    interactive: bool = False
    """A person, not the script, answered the agent."""
    endpoint: str | None = None
    """The host that answered in place of Anthropic's API: a gateway, or a mock."""
    ablation: str | UnsetType = UNSET
    """In a run of `xolo ablate`, identifies the tested parts. With the seed, it fixes which were kept.

    The hashes above are then those of the whole brief and harness, so that all its runs are one arm.
    """
    own_agent: OwnAgent | UnsetType = UNSET
    """Such an agent chooses its model, so a stored run's `arm.model` names those that answered it."""

    @property
    def scripted(self) -> bool:
        """A baseline: no model took part."""
        if self.own_agent:
            return self.own_agent.scripted
        return self.arm.model is None and self.arm.agent not in (BY_HAND, FROM_FILE)

    @property
    def from_file(self) -> bool:
        """Only its report is known: not its brief, its harness or its model."""
        return self.arm.agent == FROM_FILE

    @cached_property
    def arm_hash(self) -> str:
        """Identifies the arm and the kind of books. Only runs that share it are averaged together."""
        arm, books = self.arm, self.books
        model = {"own_agent": self.own_agent.hash} if self.own_agent else arm.model
        # Run ids are made from this hash. Changing its parts would have stored runs paid for again.
        return short_hash(
            (arm.agent, arm.mode, arm.correction, model, arm.effort, arm.max_turns, float(arm.timeout)),
            (self.brief_hash, self.harness_hash, self.interactive),
            (books.level, books.lang, books.traps, books.invoices, books.version),
            *([self.endpoint] if self.endpoint else []),
            *([{"max_cost": float(arm.max_cost)}] if arm.max_cost else []),
            *([{"ablation": self.ablation}] if self.ablation else []),
        )

    @cached_property
    def identity(self) -> str:
        """Equal for every attempt at the same run, so that a finished one is never paid for again."""
        return short_hash(self.arm_hash, self.books.seed, self.repeat)

    @property
    def label(self) -> str:
        """The arm's name or, if it has none, its main settings and any that are not the default."""
        return self.label_as(self.arm.name)

    @property
    def settings(self) -> list[str]:
        """Its main settings and any that are not the default, as a label words them."""
        arm, usual = self.arm, Arm()
        always = ["agent", "model"] if self.scripted else ["agent", "model", "brief"]
        unusual = [f for f in Arm.__struct_fields__ if f != "name" and getattr(arm, f) != getattr(usual, f)]
        parts = [
            *arm.describe(always + unusual),
            "interactive" if self.interactive else None,
            "ablation" if self.ablation else None,
            self.endpoint and f"via {self.endpoint}",
        ]
        return list(dict.fromkeys(part for part in parts if part))

    def label_as(self, name: str | None) -> str:
        """The label that the arm would have under this name, or under none."""
        label = name or ", ".join(self.settings)
        if self.from_file:
            return f"{name} (from a file)" if name else "from a file"
        return label + SCRIPTED if self.scripted else label


class Command(Struct, frozen=True):
    """A program of the user's, to be run in the sandbox."""

    argv: tuple[str, ...]
    files: dict[str, bytes] = {}
    """A Python program and its modules. `argv` then holds only the program's name among them."""
    mounts: tuple[str, ...] = ()


class Job(Struct, frozen=True, kw_only=True):
    """A spec with the content that it names, so that it can run on a machine that shares no disk."""

    spec: Spec
    brief: str
    harness: dict[str, bytes]
    """The files to lay over the workspace, by their path in it."""
    own_agent: Command | str | None = None
    """The user's program, or the name under which the user's class is found."""

    @property
    def instruction_files(self) -> dict[str, bytes]:
        """The harness and the user's program, whose prompts can give a trap away just as well."""
        return self.harness | (self.own_agent.files if isinstance(self.own_agent, Command) else {})


def names_own_agent(name: str) -> bool:
    """Whether this is a Python program, as in "agent.py", or a class, as in "agents.mine:Careful"."""
    return bool(re.fullmatch(r".+\.py|.*\w:[^\W\d]\w*", name))


def short_hash(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:12]
