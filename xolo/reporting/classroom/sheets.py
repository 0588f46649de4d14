"""The rows of a class's three CSV files."""

from collections import defaultdict
from collections.abc import Iterator

from traps.catalogue import TRAPS
from xolo.reporting import figures
from xolo.reporting.board import books_title, groups_of
from xolo.reporting.classroom.ranking import Classroom, Standing
from xolo.reporting.classroom.students import Student, alphabetical, name_of, run_key
from xolo.reporting.fields import Cell, row_of
from xolo.reporting.statistics.summary import Summary, summarise
from xolo.reporting.wording import phrase

Row = dict[str, Cell]

_GRADEBOOK = (
    *("student", "rank", "books", "best_score", "first_score", "change", "out_of", "revenue", "false_alarms"),
    *("best_attempt", "attempts", "runs", "cost_per_run", "spent", "cost_is_lower_bound", "api_equivalent"),
    *("file", "notes"),
)


def gradebook_rows(classroom: Classroom) -> list[Row]:
    """A row for each student, from the student's largest ranking, and one for each unreadable bundle."""
    standings: defaultdict[int, list[Standing]] = defaultdict(list)
    for standing in (*(s for ranking in classroom.rankings for s in ranking.standings), *classroom.apart):
        standings[id(standing.student)].append(standing)
    rows = [_student_row(each, standings[id(each)], classroom.left_out) for each in classroom.students]
    rows += [
        {"student": name_of(each), "file": each.file, "notes": f"Left out: {classroom.left_out[each.file]}."}
        for each in classroom.hand_ins
        if each.is_bundle and not each.runs
    ]
    rows.sort(key=lambda row: alphabetical(str(row["student"])))
    return [dict.fromkeys(_GRADEBOOK) | row for row in rows]


def run_rows(classroom: Classroom) -> Iterator[Row]:
    """A row for each run, with the columns of `xolo export csv`."""
    for student in classroom.students:
        for attempt in student.attempts:
            for shown in attempt.runs:
                row: Row = {
                    "student": student.name,
                    "attempt": attempt.number,
                    "apart": attempt.summary.apart,
                }
                row |= row_of(shown.run) | {"file": ", ".join(student.files)}
                yield row | {f"trap_{trap}": row.get(f"trap_{trap}") for trap in TRAPS}


def arm_rows(classroom: Classroom) -> Iterator[Row]:
    """A row for each way in which each bundle did the job."""
    holders: defaultdict[object, set[str]] = defaultdict(set)
    for hand_in in classroom.hand_ins:
        for shown in hand_in.runs:
            holders[run_key(shown.run)].add(hand_in.file)
    for hand_in in sorted(classroom.hand_ins, key=lambda each: (alphabetical(name_of(each)), each.file)):
        for group in groups_of([shown.run for shown in hand_in.runs], whole_labels=True):
            for label, runs in group.arms.items():
                arm, spec = summarise(label, runs), runs[-1].spec
                others = {file for run in runs for file in holders[run_key(run)]} - {hand_in.file}
                yield {
                    "student": name_of(hand_in),
                    "file": hand_in.file,
                    "books": books_title(spec.books),
                    "arm": label,
                    **_arm_figures(arm),
                    "also_in": " ".join(sorted(others)),
                    "revenue": _revenue(arm),
                    "given_the_list": bool(arm.given_the_list),
                    "cost_is_stated": bool(arm.stated),
                    "apart": arm.apart,
                }


def _arm_figures(arm: Summary) -> Row:
    names = "score", "out_of", "false_alarms", "scored", "planned", "pointed", "cost_per_run", "spent"
    return {name: getattr(arm, name) for name in names} | {"api_equivalent": arm.subscription}


def _student_row(student: Student, standings: list[Standing], left_out: dict[str, str]) -> Row:
    ranked = standings[0] if standings[0].rank else None
    notes = [*student.notes, *(_note_on(standing) for standing in standings if standing is not ranked)]
    notes += [f"Left out: {why}." for file in student.files if (why := left_out.get(f"Part of {file}"))]
    if any(run.cost.stated for run in student.runs):
        notes.append(phrase("class", "stated"))
    row: Row = {
        "student": student.name,
        "attempts": student.attempts[-1].number,
        "runs": len(student.runs),
        "spent": student.spent,
        "cost_is_lower_bound": any(run.cost.lower_bound for run in student.runs),
        "api_equivalent": any(run.subscription for run in student.runs),
        "file": ", ".join(student.files),
        "notes": " ".join(notes),
    }
    if not ranked:
        return row
    best = ranked.best.summary
    return row | {
        "rank": ranked.rank,
        "books": books_title(ranked.best.books, language=False),
        "best_score": _rounded(best.score),
        "first_score": _rounded(ranked.first.summary.score),
        "change": _rounded(ranked.change),
        "out_of": best.out_of,
        "revenue": _revenue(best),
        "false_alarms": _rounded(best.false_alarms),
        "best_attempt": ranked.best.number,
        "cost_per_run": best.cost_per_run and round(best.cost_per_run, 6),
    }


def _note_on(standing: Standing) -> str:
    """As in "Hard books, pointed: 6.0 of 7."."""
    best = standing.best.summary
    what = [books_title(standing.best.books, language=False), best.apart and phrase("apart", best.apart)]
    return f"{', '.join(filter(None, what))}: {figures.mean_score(best.score, best.out_of)}."


def _revenue(arm: Summary) -> str | None:
    return figures.revenue(arm) if arm.revenue else None


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 2)
