"""The scoreboard: which runs are averaged together, and what each row and table is called."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

import generator
from traps.recipe import Recipe
from xolo.model.run import Run
from xolo.model.spec import Spec
from xolo.reporting.statistics.summary import Summary, summarise
from xolo.reporting.statistics.value import at_the_ceiling, mark_cheapest
from xolo.reporting.wording import phrase
from xolo.text.numbers import count, dollars


class BoardTable(Struct, frozen=True):
    """The arms that worked on one kind of books, and were scored by one version of the grader."""

    title: str
    shared: str
    """The settings, such as the agent and model, that its arms have in common and their labels leave out."""
    grader: int | None
    arms: list[Summary]
    """Best first: by score, then by false alarms, then by cost."""
    given_the_list: bool
    """Its runs were told what to look for, so they are ranked apart from the others."""


class BoardGroup(Struct, frozen=True):
    """The runs behind a `BoardTable`, by the label of their arm, the earliest arm first."""

    title: str
    shared: str
    grader: int | None
    arms: dict[str, list[Run]]
    given_the_list: bool

    def table(self) -> BoardTable:
        arms = sorted((summarise(label, runs) for label, runs in self.arms.items()), key=_rank)
        mark_cheapest(arms)
        return BoardTable(self.title, self.shared, self.grader, arms, self.given_the_list)


class _Scoring(NamedTuple):
    """What must be equal, besides the books, for two runs to be ranked together."""

    grader: int | None
    given_the_list: bool


def board_of(runs: Sequence[Run]) -> list[BoardTable]:
    return [group.table() for group in groups_of(runs)]


def runs_by_arm(runs: Sequence[Run]) -> list[list[Run]]:
    """The runs that may be averaged together, in the order that each arm was first run."""
    by_arm: defaultdict[str, list[Run]] = defaultdict(list)
    for run in runs:
        by_arm[run.spec.arm_hash].append(run)
    return list(by_arm.values())


def groups_of(runs: Sequence[Run], *, whole_labels: bool = False) -> list[BoardGroup]:
    """Those that were given the list come last. With `whole_labels`, a label keeps the shared settings."""
    graders = {run.grade.version for run in runs if run.grade}
    tables: defaultdict[tuple[Recipe, _Scoring], list[list[Run]]] = defaultdict(list)
    for arm_runs in runs_by_arm(runs):
        for scoring, arm in _by_scoring(arm_runs, max(graders, default=None)).items():
            tables[replace(arm_runs[0].spec.books, seed=0), scoring].append(arm)
    groups = []
    for (books, (grader, given_the_list)), arms in tables.items():
        title = books_title(books) + (f", grader version {grader}" if len(graders) > 1 else "")
        title += f", {phrase('apart', 'given_the_list')}" if given_the_list else ""
        specs = [_latest_spec(arm) for arm in arms]
        shared = (
            [] if whole_labels else _shared_settings([s for s in specs if not (s.scripted or s.from_file)])
        )
        labelled = dict(zip(_labels(specs, shared), arms, strict=True))
        groups.append(BoardGroup(title, ", ".join(shared), grader, labelled, given_the_list))
    return sorted(groups, key=lambda group: group.given_the_list)


def books_title(books: Recipe, *, language: bool = True) -> str:
    parts = [phrase("levels", books.level) + (f" in {phrase('languages', books.lang)}" if language else "")]
    if books.traps is not None:
        parts.append(f"only {' + '.join(books.traps)}" if books.traps else "no traps")
    if books.invoices is not None:
        parts.append(count(books.invoices, "invoice"))
    if books.version != generator.VERSION:
        parts.append(f"generator version {books.version}")
    return ", ".join(parts)


def ceiling_headline(arms: Sequence[Summary]) -> str:
    """Where the score no longer tells arms apart, the cost does. Otherwise empty."""
    top = at_the_ceiling(arms)
    if not top or top[0].cost == top[-1].cost:
        return ""
    costs = {"least": dollars(top[0].cost), "most": dollars(top[-1].cost)}
    return phrase(
        "board", "ceiling", number=len(top), out_of=top[0].arm.out_of, label=top[0].arm.label, **costs
    )


def notes_on(arm: Summary) -> list[str]:
    """What a reader must know before trusting this arm's figures."""
    statuses = ", ".join(f"{number} {phrase('unscored', status)}" for status, number in arm.unscored.items())
    counted = {
        "given_the_list": arm.given_the_list,
        "pointed": arm.pointed,
        "limited": arm.limited,
        "unread": arm.unread,
        "lower_bound": arm.lower_bound,
    }
    notes = [
        arm.unscored
        and phrase("notes", "retried" if arm.scored == arm.planned else "unscored", statuses=statuses),
        arm.apart in ("ablation", "no_tokens") and phrase("notes", str(arm.apart)),
        arm.unpriced and phrase("notes", "unpriced", models=", ".join(arm.unpriced)),
        arm.stated and phrase("notes", "stated"),
        arm.subscription and phrase("notes", "subscription"),
        len(arm.graders) > 1 and phrase("notes", "graders", versions=", ".join(map(str, arm.graders))),
        *(phrase("notes", name, runs=count(runs, "run")) for name, runs in counted.items() if runs),
    ]
    return [note for note in notes if isinstance(note, str)]


def _by_scoring(arm_runs: Sequence[Run], newest_grader: int | None) -> dict[_Scoring, list[Run]]:
    """One arm's runs, by how they were scored. A run with no grade goes with the run that retried it."""

    def slot(run: Run) -> tuple[int, int]:
        return run.spec.books.seed, run.spec.repeat

    # The instructions of an ablation differ from run to run, but it takes one row.
    all_given = any(run.spec.ablation and run.given_the_list for run in arm_runs)
    scorings = {
        run.id: _Scoring(run.grade.version, all_given or run.given_the_list) for run in arm_runs if run.grade
    }
    by_slot = {slot(run): scorings[run.id] for run in arm_runs if run.grade}
    fallback = max(by_slot.values(), default=_Scoring(newest_grader, False))
    arms: defaultdict[_Scoring, list[Run]] = defaultdict(list)
    for run in arm_runs:
        arms[scorings.get(run.id) or by_slot.get(slot(run), fallback)].append(run)
    return arms


def _latest_spec(arm: Sequence[Run]) -> Spec:
    """Of the latest run that was given a name, or else of the latest run."""
    return next((run.spec for run in reversed(arm) if run.spec.arm.name), arm[-1].spec)


def _labels(specs: Sequence[Spec], shared: Sequence[str]) -> list[str]:
    """A distinct label for each arm: its name, or its settings that are not shared."""
    names = [spec.arm.name for spec in specs]
    labels = []
    for spec, name in zip(specs, names, strict=True):
        own = ", ".join(setting for setting in spec.settings if setting not in shared)
        if spec.scripted or spec.from_file or (name and names.count(name) == 1):
            labels.append(spec.label)
        else:
            labels.append(", ".join(filter(None, (name, own))))
    same_label: defaultdict[str, list[int]] = defaultdict(list)
    for index, label in enumerate(labels):
        same_label[label].append(index)
    for indexes in same_label.values():
        for index, suffix in zip(indexes, _suffixes([specs[index] for index in indexes]), strict=True):
            labels[index] = ", ".join(filter(None, (labels[index], suffix))) or specs[index].arm.brief
    return labels


def _shared_settings(specs: Sequence[Spec]) -> list[str]:
    """Those that every arm has. The brief stays in the labels if it was edited, or if one would be empty."""
    if not specs:
        return []
    shared = [setting for setting in specs[0].settings if all(setting in spec.settings for spec in specs)]
    bare = any(not spec.arm.name and len(spec.settings) == len(shared) for spec in specs)
    harnesses, briefs = {spec.harness_hash for spec in specs}, {spec.brief_hash for spec in specs}
    only_harness_edited = len(harnesses) == len(specs) > 1 and len({spec.label for spec in specs}) == 1
    if len(briefs) > 1 or (bare and not only_harness_edited):
        return [setting for setting in shared if setting != specs[0].arm.brief]
    return shared


def _suffixes(specs: Sequence[Spec]) -> list[str]:
    """Text to tell apart arms that have the same label, as in "brief version 2" for an edited brief."""
    wordings = {
        "agent": [spec.own_agent.hash if spec.own_agent else "" for spec in specs],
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
    return names if len(set(names)) == len(names) else [f"attempt {spec.arm_hash[:6]}" for spec in specs]


def _rank(arm: Summary) -> tuple[object, ...]:
    return arm.score is None, -(arm.score or 0), arm.false_alarms or 0, arm.cost_rank
