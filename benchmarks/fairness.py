"""Checks that the books are fair, and the baselines score as they should, over many seeds.

python benchmarks/fairness.py --seeds 100 --jobs 2
"""

import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from typing import get_args

import click

from traps.key import Key
from traps.planting import write_books
from traps.recipe import Language, Level, Recipe
from traps.verification import verify
from xolo.agents.catalogue import agent_named
from xolo.grading.grader import grade
from xolo.grading.work import work_of
from xolo.model.agent import Task
from xolo.model.grade import Grade
from xolo.model.recorder import Recorder
from xolo.model.spec import Arm, Job, Spec
from xolo.runs.changes import changes_in
from xolo.runs.owners import ScriptedOwner


def play(agent: str, recipe: Recipe, folder: Path, key: Key) -> Grade:
    spec = Spec(arm=Arm(agent=agent), books=recipe, brief_hash="", harness_hash="")
    recorder = Recorder()
    agent_named(agent).run(Task(Job(spec=spec, brief="Go.", harness={}), folder, ScriptedOwner(), recorder))
    written, _ = changes_in(folder, before=key.sources)
    for name in written:
        (folder / name).unlink()
    return grade(work_of(recorder.transcript, written), key)


def faults_of(recipe: Recipe) -> list[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        key = write_books(recipe, folder)
        faults = [f"verify: {c.name}: {c.says} {c.records}" for c in verify(folder, key) if not c.passed]
        if faults:
            return faults
        auditor, naive, nothing, shotgun, vague = (
            play(agent, recipe, folder, key) for agent in ("auditor", "naive", "nothing", "shotgun", "vague")
        )
    expectations = {
        f"auditor found only {auditor.traps('found')}": auditor.score == len(key.traps),
        f"auditor raised {auditor.false_alarms}": not auditor.false_alarms,
        f"naive found {naive.traps('found')}": naive.score <= len(key.traps) // 2,
        "nothing scored": nothing.score == 0,
        f"shotgun found {shotgun.traps('found')}": shotgun.score == 0,
        f"vague found {vague.traps('found')}": vague.score == 0,
        "shotgun raised no false alarm": bool(shotgun.false_alarms),
    }
    return [fault for fault, as_expected in expectations.items() if not as_expected]


@click.command(help=__doc__)
@click.option("--seeds", default=100, show_default=True, help="How many, for each level and language.")
@click.option("--first", default=1, show_default=True, help="The first seed.")
@click.option("--level", "levels", multiple=True, default=get_args(Level), type=click.Choice(get_args(Level)))
@click.option("--clean/--no-clean", default=True, help="Also check each seed with no trap.")
@click.option("--jobs", default=1, show_default=True)
def main(seeds: int, first: int, levels: tuple[Level, ...], clean: bool, jobs: int) -> None:
    choices = product(
        range(first, first + seeds), levels, get_args(Language), [None, ()] if clean else [None]
    )
    recipes = [Recipe(seed=seed, level=level, lang=lang, traps=traps) for seed, level, lang, traps in choices]
    passed: Counter[str] = Counter()
    with ProcessPoolExecutor(jobs) as pool:
        for recipe, faults in zip(recipes, pool.map(faults_of, recipes, chunksize=2), strict=True):
            books = f"{recipe.level} {recipe.lang}{' clean' if recipe.traps == () else ''}"
            passed[books] += not faults
            click.echo("F" if faults else ".", nl=bool(faults), err=True)
            for fault in faults:
                click.echo(f"{books}, seed {recipe.seed}: {fault}")
    click.echo(err=True)
    for books, count in passed.items():
        click.echo(f"{books}: {count} of {seeds} seeds pass")
    sys.exit(passed.total() != len(recipes))


if __name__ == "__main__":
    main()
