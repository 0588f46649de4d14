"""The scoreboard: which runs are averaged together, and what each row and table is called."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

import generator
from traps.recipe import Recipe
from xolo.model.run import Run
from xolo.model.spec import Spec
from xolo.reporting.statistics.summary import Summary, summarise
from xolo.reporting.wording import phrase
from xolo.text.numbers import count


class BoardTable(Struct, frozen=True):
    """The arms that worked on one kind of books, and were scored by one version of the grader."""

    title: str
    shared: str
    """The agent and model, if all arms but the scripted ones use the same. Otherwise empty."""
    grader: int | None
    arms: list[Summary]
    """Best first."""


class BoardGroup(Struct, frozen=True):
    """The runs behind a `BoardTable`, by the label of their arm, the earliest arm first."""

    title: str
    shared: str
    grader: int | None
    arms: dict[str, list[Run]]

    def table(self) -> BoardTable:
        arms = sorted((summarise(label, runs) for label, runs in self.arms.items()), key=_rank)
        return BoardTable(self.title, self.shared, self.grader, arms)


def board_of(runs: Sequence[Run]) -> list[BoardTable]:
    return [group.table() for group in groups_of(runs)]


def runs_by_arm(runs: Sequence[Run]) -> list[list[Run]]:
    """The runs that may be averaged together, in the order that each arm was first run."""
    by_arm: defaultdict[str, list[Run]] = defaultdict(list)
    for run in runs:
        by_arm[run.spec.arm_hash].append(run)
    return list(by_arm.values())


def groups_of(runs: Sequence[Run]) -> list[BoardGroup]:
    graders = {run.grade.version for run in runs if run.grade}
    tables: defaultdict[tuple[Recipe, int | None], list[list[Run]]] = defaultdict(list)
    for arm_runs in runs_by_arm(runs):
        for grader, arm in _by_grader(arm_runs, max(graders, default=None)).items():
            tables[replace(arm_runs[0].spec.books, seed=0), grader].append(arm)
    groups = []
    for (books, grader), arms in tables.items():
        title = books_title(books) + (f", grader version {grader}" if len(graders) > 1 else "")
        shared, labels = _labels([arm[-1].spec for arm in arms])
        groups.append(BoardGroup(title, shared, grader, dict(zip(labels, arms, strict=True))))
    return groups


def books_title(books: Recipe) -> str:
    parts = [f"{phrase('levels', books.level)} in {phrase('languages', books.lang)}"]
    if books.traps is not None:
        parts.append(f"only {' + '.join(books.traps)}" if books.traps else "no traps")
    if books.invoices is not None:
        parts.append(count(books.invoices, "invoice"))
    if books.version != generator.VERSION:
        parts.append(f"generator version {books.version}")
    return ", ".join(parts)


def notes_on(arm: Summary) -> list[str]:
    """What a reader must know before trusting this arm's figures."""
    statuses = ", ".join(f"{number} {phrase('unscored', status)}" for status, number in arm.unscored.items())
    counted = {
        "pointed": arm.pointed,
        "limited": arm.limited,
        "unread": arm.unread,
        "lower_bound": arm.lower_bound,
    }
    notes = [
        arm.unscored
        and phrase("notes", "retried" if arm.scored == arm.planned else "unscored", statuses=statuses),
        arm.unpriced and phrase("notes", "unpriced", models=", ".join(arm.unpriced)),
        arm.subscription and phrase("notes", "subscription"),
        len(arm.graders) > 1 and phrase("notes", "graders", versions=", ".join(map(str, arm.graders))),
        *(phrase("notes", name, runs=count(runs, "run")) for name, runs in counted.items() if runs),
    ]
    return [note for note in notes if isinstance(note, str)]


def _by_grader(arm_runs: Sequence[Run], newest: int | None) -> dict[int | None, list[Run]]:
    """One arm's runs, by grader version. A run with no grade goes with the run that retried it."""
    version_by_slot = {
        (run.spec.books.seed, run.spec.repeat): run.grade.version for run in arm_runs if run.grade
    }
    fallback = max(version_by_slot.values(), default=newest)
    arms: defaultdict[int | None, list[Run]] = defaultdict(list)
    for run in arm_runs:
        slot = run.spec.books.seed, run.spec.repeat
        grader = run.grade.version if run.grade else version_by_slot.get(slot, fallback)
        arms[grader].append(run)
    return arms


def _labels(specs: Sequence[Spec]) -> tuple[str, list[str]]:
    """The agent and model that the arms share, and a distinct label for each, built from its settings."""
    labels = [spec.label_as(None) for spec in specs]
    agents = [f"{spec.arm.agent}, {spec.arm.model}" for spec in specs if not spec.scripted]
    shared = agents[0] if len(agents) > 1 and len(set(agents)) == 1 else ""
    same_label: defaultdict[str, list[int]] = defaultdict(list)
    for index, label in enumerate(labels):
        labels[index] = label.removeprefix(f"{shared}, ")
        same_label[labels[index]].append(index)
    for indexes in same_label.values():
        for index, suffix in zip(indexes, _suffixes([specs[index] for index in indexes]), strict=True):
            if suffix:
                labels[index] += f", {suffix}"
    return shared, labels


def _suffixes(specs: Sequence[Spec]) -> list[str]:
    """Text to tell apart arms that have the same label, as in "brief version 2" for an edited brief."""
    wordings = {
        "brief": [spec.brief_hash for spec in specs],
        "harness": [spec.harness_hash for spec in specs],
        "correction": [spec.arm.correction or "" for spec in specs],
    }
    edits: list[list[str]] = [[] for _ in specs]
    for part, values in wordings.items():
        order = {value: number for number, value in enumerate(dict.fromkeys(values), 1)}
        if len(order) > 1:
            for edit, value in zip(edits, values, strict=True):
                edit.append(f"{part} version {order[value]}")
    names = [", ".join(edit) for edit in edits]
    return names if len(set(names)) == len(names) else [f"arm {spec.arm_hash}" for spec in specs]


def _rank(arm: Summary) -> tuple[bool, float, float]:
    return arm.score is None, -(arm.score or 0), arm.false_alarms or 0
