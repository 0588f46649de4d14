"""An experiment: arms to try on the same books. Commands, files and the Python API all make one."""

import difflib
import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, TypeVar, get_args

import msgspec
from msgspec import Meta, Struct

from generator.errors import InputError
from traps.catalogue import TRAPS
from traps.recipe import Language, Level, Recipe
from xolo.model.spec import Arm
from xolo.text.numbers import parse_dollars

MAX_RUNS = 100_000

T = TypeVar("T", bound=Struct)
# Fifteen digits are all that a spreadsheet keeps.
_SEED_RANGE = re.compile(r"([0-9]{1,15})(?:-([0-9]{1,15}))?")


class Experiment(Struct, frozen=True, kw_only=True):
    arms: tuple[Arm, ...]
    """The first is the reference, which each of the others is tested against."""
    seeds: tuple[int, ...] = tuple(range(1, 11))
    repeats: Annotated[int, Meta(ge=1)] = 1
    level: Level = "classic"
    lang: Language = "en"
    traps: tuple[str, ...] | None = None
    invoices: int | None = None

    def recipe(self, seed: int) -> Recipe:
        return Recipe(seed=seed, level=self.level, lang=self.lang, traps=self.traps, invoices=self.invoices)


def experiment_of(arms: Sequence[Mapping[str, Any]], settings: Mapping[str, Any]) -> Experiment:
    """Validate what a user gave. An arm's field in `settings` is the default for every arm."""
    refuse_unknown(settings, (*Experiment.__struct_fields__, *Arm.__struct_fields__), "field")
    shared = {name: value for name, value in settings.items() if name in Arm.__struct_fields__}
    fields = {name: value for name, value in settings.items() if name not in shared}
    if "seeds" in fields:
        fields["seeds"] = parse_seeds(fields["seeds"])
    if "traps" in fields:
        fields["traps"] = parse_traps(fields["traps"])
    experiment = _converted(fields | {"arms": [_arm(shared | dict(arm)) for arm in arms]}, Experiment)
    if (count := len(arms) * len(experiment.seeds) * experiment.repeats) > MAX_RUNS:
        raise InputError(
            f"That makes {count:,} runs, and the limit is {MAX_RUNS:,}. Use fewer seeds or repeats."
        )
    return experiment


def recipe_of(seed: object, settings: Mapping[str, Any]) -> Recipe:
    """One set of books: of a random seed, unless one is given."""
    experiment = experiment_of([], {**settings, "seeds": secrets.randbelow(10**9) if seed is None else seed})
    if len(experiment.seeds) > 1:
        raise InputError(f"A workspace holds the books of one seed, and {seed!r} is several.")
    return experiment.recipe(experiment.seeds[0])


def parse_seeds(given: object) -> tuple[int, ...]:
    """From a number, a list of them, or text such as "1-10" or "1, 4, 7-9"."""
    if isinstance(given, range) and given.step == 1:
        given = f"{given.start}-{given.stop - 1}"  # so that a vast one is refused without being listed
    seeds: dict[int, None] = {}
    for part in _items(given):
        match = _SEED_RANGE.fullmatch(part)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (1, 0)
        if first > last:
            raise InputError(
                f"{part!r} is not a seed or a range of seeds. Give whole numbers of up to 15 digits, "
                "the lower first, as in 7, 1-10 or 1,4,7-9."
            )
        if len(seeds) + last - first >= MAX_RUNS:
            raise InputError(f"The seeds {part} are too many: the limit is {MAX_RUNS:,} runs.")
        seeds |= dict.fromkeys(range(first, last + 1))
    return tuple(seeds)


def parse_traps(given: object) -> tuple[str, ...] | None:
    """From "all", "none" or a list of traps, in the form that a recipe takes."""
    names = {name.lower() for name in _items(given)} if given not in ([], ()) else {"none"}
    if given is None or names in ({"all"}, set(TRAPS)):
        return None
    if names != {"none"}:
        refuse_unknown(sorted(names), list(TRAPS), "trap")
    return tuple(trap for trap in TRAPS if trap in names)


def _items(given: object) -> list[str]:
    if isinstance(given, Iterable) and not isinstance(given, str):
        given = ",".join(map(str, given))
    return re.split(r"[,;\s]+", re.sub(r"\s*[-‐‑–—−]\s*", "-", str(given)).strip(",; "))


def _arm(fields: Mapping[str, Any]) -> Arm:
    refuse_unknown(fields, Arm.__struct_fields__, "field")
    fields = dict(fields)
    if (max_cost := fields.pop("max_cost", None)) is not None:
        fields["max_cost"] = parse_dollars(max_cost)
    if isinstance(fields.get("command"), str):
        raise InputError('Give the command word by word, as in command = ["./agent", "--task"].')
    arm = _converted(fields, Arm)
    if arm.command == () or (arm.mounts and not arm.command):
        raise InputError('The arm has no command. Give one, as in command = ["./agent", "--task"].')
    if arm.max_turns < 1 or arm.max_cost == 0 or not 0 < arm.timeout < float("inf"):
        raise InputError("The limits on turns, seconds and cost must be more than 0.")
    if arm.correction is not None and not arm.correction.strip():
        raise InputError("The correction is empty. Write what the owner answers to the first plan.")
    if arm.correction and arm.mode != "plan":
        raise InputError("A correction answers a plan, so it needs plan mode. Set the mode to plan.")
    return arm


def _converted(fields: Mapping[str, Any], kind: type[T]) -> T:
    for field in msgspec.structs.fields(kind):
        choices = _choices(field.type)
        if choices and fields.get(field.name) is not None:
            refuse_unknown([str(fields[field.name])], choices, field.name)
    try:
        return msgspec.convert(fields, kind, strict=False, from_attributes=True)
    except msgspec.ValidationError as error:
        problem, _, name = str(error).partition(" - at `$.")
        raise InputError(f"The field {name.rstrip('`')!r} has the wrong kind of value. {problem}.") from error


def _choices(annotation: object) -> list[str]:
    """The values of a Literal, optional or not."""
    parts = get_args(annotation)
    return [choice for part in parts for choice in ([part] if isinstance(part, str) else _choices(part))]


def refuse_unknown(names: Iterable[str], valid: Sequence[str], kind: str) -> None:
    for name in names:
        if name not in valid:
            nearest = difflib.get_close_matches(name.lower(), valid, n=1, cutoff=0.5)
            guess = f" Did you mean {nearest[0]!r}?" if nearest else ""
            raise InputError(f"There is no {kind} named {name!r}.{guess} Choose from: {', '.join(valid)}.")
