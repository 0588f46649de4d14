"""What a student hands in: each attempt, what it scored and cost, and what changed since the one before."""

import difflib
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from xolo.model.run import Cost, Run
from xolo.model.spec import BY_HAND
from xolo.pricing.cost import total
from xolo.reporting import figures
from xolo.reporting.board import books_title, runs_by_arm
from xolo.reporting.comparison import compare_arms
from xolo.reporting.statistics.summary import Summary, summarise
from xolo.reporting.wording import phrase
from xolo.store.runs import DamagedRunError, Store
from xolo.text.numbers import count, dollars

LONGEST_COMPARED = 3_000
"""In words. Longer briefs are not compared, because that takes quadratic time."""


class BriefEdit(NamedTuple):
    kind: Literal["kept", "removed", "added"]
    text: str


class Attempt(Struct, kw_only=True):
    """One arm that the student tried, with all of its runs."""

    number: int
    runs: list[Run]
    summary: Summary
    cost: Cost
    settings: dict[str, str]
    brief: str
    changes: list[str] = []
    edits: list[BriefEdit] = []
    """The brief, word by word against the one before, where the two are alike enough to compare."""
    effects: list[str] = []


class Homework(Struct, frozen=True):
    student: str
    attempts: list[Attempt]
    runs: int
    scored: int
    cost: Cost
    subscription: bool


def homework_of(runs: Sequence[Run], store: Store, student: str) -> Homework:
    attempts: list[Attempt] = []
    for number, arm_runs in enumerate(runs_by_arm(runs), 1):
        attempt = Attempt(
            number=number,
            runs=arm_runs,
            summary=summarise(f"Attempt {number}", arm_runs),
            cost=total(run.cost for run in arm_runs),
            settings=_settings(arm_runs[0]),
            brief=_brief(arm_runs, store),
        )
        if attempts:
            _add_comparison(attempt, attempts[-1])
        attempts.append(attempt)
    return Homework(
        student=student,
        attempts=attempts,
        runs=sum(attempt.summary.planned for attempt in attempts),
        scored=sum(attempt.summary.scored for attempt in attempts),
        cost=total(run.cost for run in runs),
        subscription=any(run.subscription for run in runs),
    )


def _settings(run: Run) -> dict[str, str]:
    arm = run.spec.arm
    settings = {
        "Agent": run.spec.label if run.spec.scripted else arm.agent,
        "Model": arm.model or "none",
        "Server": run.spec.endpoint,
        "Effort": arm.effort,
        "Mode": arm.mode,
        "Harness": arm.harness,
        "Correction": arm.correction and f"“{arm.correction}”",
        "Books": books_title(run.spec.books),
    }
    return {name: value for name, value in settings.items() if value}


def _brief(runs: Sequence[Run], store: Store) -> str:
    """The first prompt or, in a session done by hand, all of the prompts."""
    for run in runs:
        try:
            steps = store.evidence(run).transcript.steps
        except DamagedRunError:
            continue
        if prompts := [step.text.strip() for step in steps if step.kind == "prompt" and not step.subagent]:
            return "\n\n".join(prompts) if run.spec.arm.agent == BY_HAND else prompts[0]
    return phrase("homework", "no_brief")


def _add_comparison(attempt: Attempt, before: Attempt) -> None:
    was, now = before.runs[0].spec, attempt.runs[0].spec
    for name in {**before.settings, **attempt.settings}:
        old, new = before.settings.get(name, "none"), attempt.settings.get(name, "none")
        if old != new:
            attempt.changes.append(f"{name}: from {old} to {new}.")
    if was.harness_hash != now.harness_hash and was.arm.harness == now.arm.harness:
        attempt.changes.append(phrase("homework", "harness_edited"))
    if was.brief_hash != now.brief_hash:
        old_words, new_words = (re.findall(r"\S+\s*", each.brief) for each in (before, attempt))
        attempt.changes.append(
            phrase("homework", "brief_edited", before=count(len(old_words), "word"), after=len(new_words))
        )
        attempt.edits = _edits(old_words, new_words)
    attempt.changes = attempt.changes or [phrase("homework", "limits_changed")]
    attempt.effects = _effects(attempt, before)


def _edits(old: list[str], new: list[str]) -> list[BriefEdit]:
    if max(len(old), len(new)) > LONGEST_COMPARED:
        return []
    matcher = difflib.SequenceMatcher(
        None, [w.strip() for w in old], [w.strip() for w in new], autojunk=False
    )
    if 2 * sum(block.size for block in matcher.get_matching_blocks() if block.size > 1) < len(old):
        return []  # a new brief, not an edit
    edits = []
    for change, old_start, old_end, start, end in matcher.get_opcodes():
        if change != "equal":
            edits.append(BriefEdit("removed", "".join(f"{word.strip()} " for word in old[old_start:old_end])))
        edits.append(BriefEdit("kept" if change == "equal" else "added", "".join(new[start:end])))
    return [edit for edit in edits if edit.text]


def _effects(attempt: Attempt, before: Attempt) -> list[str]:
    old, new = before.summary, attempt.summary
    if old.score is None or new.score is None:
        return []
    was, now = _results(old), _results(new)
    effects = [
        f"{name}: still {now[name]}."
        if was[name] == now[name]
        else f"{name}: from {was[name]} to {now[name]}."
        for name in now
    ]
    shifts = {trap: rate.rate - old.traps[trap].rate for trap, rate in new.traps.items() if trap in old.traps}
    for sign, heading in ((1, "Found more often"), (-1, "Found less often")):
        if traps := [trap for trap, shift in shifts.items() if shift * sign > 0]:
            effects.append(f"{heading}: {', '.join(traps)}.")
    (difference,) = compare_arms({old.label: before.runs, new.label: attempt.runs}).differences
    return [*effects, difference.sentence if difference.pairs else phrase("homework", "other_books")]


def _results(summary: Summary) -> dict[str, str]:
    return {
        "Score": figures.mean_score(summary.score, summary.out_of),
        "False alarms": figures.mean(summary.false_alarms),
        "Cost a run": figures.at_least(dollars(summary.cost_per_run), summary.lower_bound),
    }
