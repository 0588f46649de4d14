"""The fields of a run and of a grade, for `--json`, CSV and data frames."""

import datetime
from collections.abc import Collection
from decimal import Decimal
from typing import Any

import msgspec
from msgspec.structs import asdict

from traps.recipe import Recipe
from xolo.model.grade import Grade, Verdict
from xolo.model.run import Cost, Run
from xolo.model.spec import Arm, Spec
from xolo.reporting.statistics.summary import pesos_surfaced

Cell = str | int | float | bool | Decimal | datetime.datetime | None


def outcomes(run: Run) -> dict[str, str]:
    """Each planted trap's outcome, by the trap's name. Empty for a run with no grade."""
    verdicts = run.grade.verdicts if run.grade else ()
    return {verdict.trap: outcome_of(verdict, run.pointed) for verdict in verdicts}


def columns_of_a_row() -> list[str]:
    """The columns that every row has, for the heading of an empty table."""
    spec = Spec(arm=Arm(), books=Recipe(seed=0), brief_hash="", harness_hash="")
    now = datetime.datetime.now(datetime.UTC)
    blank = Run(id="", spec=spec, status="failed", started=now, seconds=0, turns=0, cost=Cost(), grade=None)
    return list(row_of(blank))


def row_of(run: Run) -> dict[str, Cell]:
    """One flat row, with a column for each planted trap. What is unknown or unscored is None, never 0."""
    spec, arm, books, grade = run.spec, run.spec.arm, run.spec.books, run.grade
    return {
        "id": run.id,
        "arm": spec.label,
        "seed": books.seed,
        "repeat": spec.repeat,
        "status": run.status,
        "score": run.score,
        "out_of": grade and grade.out_of,
        "revenue": grade and grade.revenue,
        "false_alarms": len(grade.false_alarms) if grade else None,
        "pesos_surfaced": pesos_surfaced(run) if grade else None,
        **asdict(run.cost),
        "unpriced": " ".join(run.cost.unpriced),
        "api_equivalent": run.subscription,
        "started": run.started,
        "seconds": round(run.seconds, 3),
        "turns": run.turns,
        "asked": run.asked,
        "denied": run.denied,
        "pointed": " ".join(run.pointed),
        "told": None if run.told is None else " ".join(run.told),
        "given_the_list": run.given_the_list,
        "scripted": spec.scripted,
        "agent": arm.agent,
        "model": arm.model,
        "endpoint": spec.endpoint,
        "effort": arm.effort,
        "mode": arm.mode,
        "brief": arm.brief,
        "brief_hash": spec.brief_hash,
        "harness": arm.harness,
        "harness_hash": spec.harness_hash,
        "level": books.level,
        "lang": books.lang,
        "traps": "all" if books.traps is None else " ".join(books.traps) or "none",
        "invoices": books.invoices,
        "generator_version": books.version,
        "grader_version": grade and grade.version,
        "pool": spec.arm_hash,
        **{f"trap_{trap}": outcome for trap, outcome in outcomes(run).items()},
    }


def true_total_cells(run: Run) -> dict[str, Cell]:
    """The columns that --reveal adds to a row, such as "true_cash_received"."""
    totals = run.grade.true_totals if run.grade else ()
    return {f"true_{name.replace(' ', '_')}": amount for name, amount in totals}


def grade_fields(grade: Grade, *, reveal: bool, pointed: Collection[str] = ()) -> dict[str, Any]:
    grade = grade.shown(reveal)
    found = found_by_harness(grade, pointed)
    return {
        "score": len(found),
        "out_of": grade.out_of,
        "found": found,
        "partial": grade.traps("partial"),
        "pointed": list(pointed),
        "false_alarms": [alarm.record for alarm in grade.false_alarms],
        "revenue": grade.revenue,
        **({"true_totals": dict(grade.true_totals)} if reveal else {}),
        "grader_version": grade.version,
        "verdicts": msgspec.to_builtins(grade.verdicts),
        "false_alarm_evidence": msgspec.to_builtins(grade.false_alarms),
        "unread": msgspec.to_builtins(grade.unread),
    }


def outcome_of(verdict: Verdict, pointed: Collection[str]) -> str:
    """Found, partial, missed; or pointed, for a trap that was found only after being named."""
    return "pointed" if verdict.outcome == "found" and verdict.trap in pointed else verdict.outcome


def found_by_harness(grade: Grade, pointed: Collection[str]) -> list[str]:
    return [verdict.trap for verdict in grade.verdicts if outcome_of(verdict, pointed) == "found"]


def run_fields(run: Run, *, reveal: bool) -> dict[str, Any]:
    graded = grade_fields(run.grade, reveal=reveal, pointed=run.pointed) if run.grade else {}
    always = {"detail": run.detail, "pointed": run.pointed, "told": run.told, "found": None, "partial": None}
    return {**row_of(run), **always, **asdict(run.cost), **graded}
