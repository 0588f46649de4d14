"""The report: one self-contained page, with the scoreboard, the charts and the details of each run."""

import shlex
from collections.abc import Sequence
from itertools import chain, islice, zip_longest

from markupsafe import Markup
from msgspec import Struct

from xolo.model.run import Run
from xolo.model.spec import SCRIPTED, Arm
from xolo.pricing.spent import total_spent
from xolo.reporting import sentences
from xolo.reporting.board import BoardGroup, ceiling_headline, groups_of
from xolo.reporting.comparison import Difference, compare_arms
from xolo.reporting.details import RunDetails, SizeLimits, details_of
from xolo.reporting.html.charts import NUMBERED, Series, score_against_cost, score_over_time
from xolo.reporting.html.templating import render
from xolo.reporting.wording import phrase
from xolo.review.disclosure import spoiling_baselines
from xolo.store.runs import DamagedRunError, Store

MAX_DETAILED_RUNS = 30
"""Runs whose transcript, files and autopsy are on the page. The rest have their scorecard."""
MAX_CHARACTERS_SHOWN = 500_000
"""Of replies, files and transcripts, divided among those runs."""
MAX_CHARACTERS_SCRIPTED = 5_000
"""For a scripted baseline's run, whose report says the same thing many times."""
MAX_CHARACTERS_READ = 8_000_000
"""An autopsy reads a whole transcript, which is slow. After this much, no more runs get details."""
CHARTED_TABLES = 4


class Section(Struct, frozen=True):
    title: str
    shared: str
    arms: list[Series]
    traps: list[str]
    differences: Sequence[Difference]
    cost_chart: Markup | None
    time_chart: Markup | None


def page_of(runs: Sequence[Run], store: Store, *, reveal: bool, bundle: str = "") -> str:
    """`bundle` is the path that the runs were read from, if any, for the commands that the page suggests."""
    groups = groups_of(runs)
    groups.sort(key=lambda group: (group.given_the_list, -_runs_by_a_model(group)))
    sections = [_section(group, charted=index < CHARTED_TABLES) for index, group in enumerate(groups)]
    hidden = spoiling_baselines(runs, store.besides(runs), reveal=reveal)
    detailed = _newest_of_each([arm.runs for section in sections for arm in section.arms], hidden)
    details_by_id, damaged = _details(detailed, store, reveal=reveal)
    examined = {*details_by_id, *damaged}
    return render(
        "report.html",
        runs=runs,
        result=_result(sections, len(runs)),
        opened=next((run.id for run in detailed if not run.spec.scripted or len(runs) == 1), None),
        sections=sections,
        details_by_id=details_by_id,
        damaged=store.damaged | damaged,
        hidden=hidden,
        cut=sum(not run.spec.scripted and run.id not in examined for run in runs),
        cost=total_spent(runs),
        all_scripted=all(run.spec.scripted for run in runs),
        subscription=any(run.subscription for run in runs),
        graders=sorted({run.grade.version for run in runs if run.grade}),
        reveal=reveal,
        bundle=bundle and shlex.quote(bundle),
    )


def _runs_by_a_model(group: BoardGroup) -> int:
    return sum(len(runs) for runs in group.arms.values() if not runs[0].spec.scripted)


def _result(sections: Sequence[Section], runs: int) -> str:
    """The page's first sentence, about the best row of one table. A row that stands apart never leads."""
    scored = [(section, arm.summary) for section in sections for arm in section.arms if arm.summary.scored]
    if not scored:
        return phrase("result", "unscored")
    section, best = min(
        scored, key=lambda row: (row[1].apart is not None, row[1].scripted, not row[1].out_of)
    )
    if not best.out_of:
        return f"{phrase('board', 'no_traps')}."
    if ceiling := ceiling_headline([arm.summary for arm in section.arms]):
        return ceiling
    rivals = sum(each is section and arm.apart == best.apart for each, arm in scored)
    subject = "only" if runs == 1 else "one" if rivals == 1 else "best"
    label = best.label.removesuffix(SCRIPTED)
    return phrase(
        "result",
        best.apart or "unaided",
        subject=phrase("result", subject, number=rivals, label=label),
        label=label.removesuffix(f" ({phrase('apart', 'from_file')})"),
        found=sentences.traps_found(best),
        cost=sentences.cost_of(best),
        books=phrase("result", "books", title=section.title[0].lower() + section.title[1:])
        if len(sections) > 1
        else "",
    )


def _section(group: BoardGroup, *, charted: bool) -> Section:
    summaries = group.table().arms
    arms = [Series(number, arm, group.arms[arm.label]) for number, arm in enumerate(summaries, 1)]
    traps = list(summaries[0].traps)
    by_cost = by_time = None
    if traps and charted and sum(arm.summary.scored for arm in arms) > 1:
        by_time = score_over_time(arms, len(traps))
        if any(arm.cost_per_run for arm in summaries):
            by_cost = score_against_cost(arms, len(traps))
    return Section(group.title, group.shared, arms, traps, _differences(group), by_cost, by_time)


def _differences(group: BoardGroup) -> Sequence[Difference]:
    """Compare each arm with the one closest to the defaults. Scripted arms count only if all are scripted."""
    arms = {label: runs for label, runs in group.arms.items() if not runs[0].spec.scripted} or group.arms
    seeds = {label: {run.spec.books.seed for run in runs if run.grade} for label, runs in arms.items()}
    # An arm with a single seed proves nothing, and must not become the reference for the others.
    swept = [label for label in arms if len(seeds[label]) > 1 and not arms[label][0].spec.ablation]
    swept.sort(key=lambda label: (arms[label][0].spec.arm.brief != Arm().brief, label.count(",")))
    paired = {label: arms[label] for label in swept[:NUMBERED] if seeds[label] & seeds[swept[0]]}
    return compare_arms(paired).differences


def _newest_of_each(arms: Sequence[Sequence[Run]], hidden: set[str]) -> list[Run]:
    """The newest run of each arm, then the next newest of each, until the page is full."""
    by_recency = sorted(arms, key=lambda runs: -runs[-1].started.timestamp())
    # A script works the same way on any books, so one run shows how.
    newest_first = (runs[-1:] if runs[0].spec.scripted else runs[::-1] for runs in by_recency)
    in_turn = chain.from_iterable(zip_longest(*newest_first))
    return list(islice((run for run in in_turn if run and run.id not in hidden), MAX_DETAILED_RUNS))


def _details(
    runs: Sequence[Run], store: Store, *, reveal: bool
) -> tuple[dict[str, RunDetails], dict[str, str]]:
    """Two dictionaries by run id: the details of each readable run, and the error of each damaged one."""
    details_by_id, damaged, examined = {}, {}, 0
    for run in runs:
        try:
            details_by_id[run.id] = details_of(run, store, _size_limits(run, len(runs)), reveal=reveal)
        except DamagedRunError as error:
            damaged[run.id] = str(error)
            continue
        examined += sum(len(line.text) + line.cut for line in details_by_id[run.id].steps)
        if examined > MAX_CHARACTERS_READ:
            break
    return details_by_id, damaged


def _size_limits(run: Run, runs: int) -> SizeLimits:
    characters = MAX_CHARACTERS_SCRIPTED if run.spec.scripted and runs > 1 else MAX_CHARACTERS_SHOWN // runs
    return SizeLimits(
        spoken=characters * 3 // 10,
        other=characters * 3 // 10,
        work=characters * 6 // 10,
        steps=characters // 200,
        files=20,
    )
