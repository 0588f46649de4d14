"""The class's scoreboard: each student's best attempt, ranked among those on the same kind of books."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from msgspec import Struct

from traps.recipe import Recipe
from xolo.reporting.board import books_title
from xolo.reporting.classroom.folder import GradedHandIn
from xolo.reporting.classroom.students import ClassAttempt, Student, students_of
from xolo.reporting.statistics.summary import Summary


class Standing(Struct, kw_only=True):
    """One student's row."""

    student: Student
    attempts: list[ClassAttempt]
    """Those that this row is about, the earliest first."""
    rank: int | None = None
    """Students who tie share one. None for a row that is not ranked."""

    @property
    def first(self) -> ClassAttempt:
        return self.attempts[0]

    @property
    def best(self) -> ClassAttempt:
        return min(self.attempts, key=lambda attempt: _rank_key(attempt.summary))

    @property
    def change(self) -> float | None:
        """From the first attempt to the best. None until there is a second."""
        first, best = self.first.summary.score, self.best.summary.score
        return None if len(self.attempts) < 2 or first is None or best is None else best - first


class Ranking(Struct, frozen=True):
    title: str
    standings: list[Standing]

    @property
    def out_of(self) -> int | None:
        return self.standings[0].best.summary.out_of

    @property
    def mean_first(self) -> float:
        return fmean(standing.first.summary.score or 0 for standing in self.standings)

    @property
    def mean_best(self) -> float:
        return fmean(standing.best.summary.score or 0 for standing in self.standings)

    @property
    def found_by(self) -> dict[str, int]:
        """For each trap, the students who found it in at least half the runs of their best attempt."""
        best = [standing.best.summary.traps for standing in self.standings]
        return {trap: sum(rates[trap].rate >= 0.5 for rates in best) for trap in best[0]}


class Classroom(Struct, frozen=True, kw_only=True):
    hand_ins: Sequence[GradedHandIn]
    students: list[Student]
    rankings: list[Ranking]
    """One for each kind of books, the one with the most students first. Books with no trap come last."""
    apart: list[Standing]
    """In alphabetical order: attempts that do not compare with the rest, and students with no score."""

    @property
    def left_out(self) -> dict[str, str]:
        """Each file, or part of one, that was not graded, with the reason."""
        return {
            f"Part of {each.file}" if each.runs else each.file: "; ".join(each.problems)
            for each in self.hand_ins
            if each.problems
        }


def classroom_of(hand_ins: Sequence[GradedHandIn]) -> Classroom:
    students = students_of(hand_ins)
    ranked: defaultdict[Recipe, list[Standing]] = defaultdict(list)
    apart: list[Standing] = []
    for student in students:
        alike: defaultdict[tuple[Recipe, str | None], list[ClassAttempt]] = defaultdict(list)
        scored = [attempt for attempt in student.attempts if attempt.summary.scored]
        for attempt in scored or student.attempts:
            alike[attempt.books, attempt.summary.apart].append(attempt)
        for (books, reason), attempts in alike.items():
            standing = Standing(student=student, attempts=attempts)
            (apart if reason or not scored else ranked[books]).append(standing)
    rankings = [Ranking(books_title(books, language=False), _ranked(rows)) for books, rows in ranked.items()]
    rankings.sort(key=lambda ranking: (not ranking.out_of, -len(ranking.standings), ranking.title))
    return Classroom(hand_ins=hand_ins, students=students, rankings=rankings, apart=apart)


def _ranked(standings: Sequence[Standing]) -> list[Standing]:
    ranks: dict[object, int] = {}
    ordered = sorted(standings, key=lambda standing: _rank_key(standing.best.summary))
    for place, standing in enumerate(ordered, 1):
        standing.rank = ranks.setdefault(_rank_key(standing.best.summary), place)
    return ordered


def _rank_key(attempt: Summary) -> tuple[object, ...]:
    """The best sorts first: by score, then by cost. On books with no trap, by false alarms, then by cost."""
    score = attempt.score if attempt.out_of else -(attempt.false_alarms or 0)
    return -round(score or 0, 9), attempt.cost_rank
