"""What `xolo report --class` prints."""

from collections import defaultdict
from collections.abc import Sequence

from xolo.reporting import figures
from xolo.reporting.classroom.ranking import Classroom, Ranking, Standing
from xolo.reporting.terminal.layout import Screen, paragraph, spaced, styled, table
from xolo.reporting.wording import phrase
from xolo.text.numbers import count


def class_screen(classroom: Classroom) -> Screen:
    notes = [paragraph(f"{each.name}: {note}") for each in classroom.students for note in each.notes]
    return spaced(
        *map(_ranking, classroom.rankings), _apart(classroom.apart), notes, left_out_text(classroom)
    )


def left_out_text(classroom: Classroom) -> str:
    """Each reason once, with its files below it."""
    files: defaultdict[str, list[str]] = defaultdict(list)
    for file, reason in classroom.left_out.items():
        files[reason].append(paragraph(file, "  "))
    return "\n".join(line for why in files for line in (paragraph(f"Left out, because {why}:"), *files[why]))


def _ranking(ranking: Ranking) -> Screen:
    rows = [
        [
            str(standing.rank),
            standing.student.name,
            figures.mean(standing.first.summary.score),
            figures.mean_score(standing.best.summary.score, ranking.out_of),
            figures.change(standing.change),
            *_beside_the_score(standing),
        ]
        for standing in ranking.standings
    ]
    headings = ["#", "student", "first", "best", "change", "revenue", "false\nalarms", "cost\na run"]
    means = f"Mean: {figures.mean(ranking.mean_first)} at first, {figures.mean(ranking.mean_best)} at best."
    found = ", ".join(f"{trap} {students}" for trap, students in ranking.found_by.items())
    return spaced(
        [styled(f"{ranking.title}: {count(len(rows), 'student')}", "bold"), table(headings, rows, wraps=1)],
        paragraph(f"{means} Students who found each trap: {found}.") if found else "",
    )


def _apart(standings: Sequence[Standing]) -> Screen:
    rows = []
    for standing in standings:
        best = standing.best.summary
        who = standing.student.name + (f" ({phrase('apart', best.apart)})" if best.apart else "")
        rows.append([who, figures.mean_score(best.score, best.out_of), *_beside_the_score(standing)])
    headings = ["student", "best", "revenue", "false\nalarms", "cost\na run"]
    return [styled("Not ranked", "bold"), table(headings, rows)] if rows else []


def _beside_the_score(standing: Standing) -> list[str]:
    best = standing.best.summary
    return [figures.revenue(best), figures.mean(best.false_alarms), figures.cost_of(best, best.cost_per_run)]
