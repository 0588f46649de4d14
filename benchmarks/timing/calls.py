"""Every call of the Python API, in a process that has already made it once on other input."""

import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from unittest.mock import patch

import xolo
from benchmarks.timing.clock import Timing, insist, median, time_call, time_program
from benchmarks.timing.episode import FULL_SCORE, PROGRAM, Episodes, Sample, server_for_program
from benchmarks.timing.inputs import Inputs, real_job, two_pages
from benchmarks.timing.tables import Row, timed


def calls(inputs: Inputs) -> Iterator[Row]:
    samples = inputs.samples(len(inputs.rounds) + 1)

    def warm(prepare: Callable[[Sample], Callable[[], object]]) -> Timing:
        """Each round has books of its own, so that no cache has met them."""
        return median([time_call(prepare(books)) for books in samples][1:])

    def generate(**options: object) -> Timing:
        return warm(lambda books: partial(xolo.generate, seed=_seed(books), **options))

    def sweep(call: Callable[..., object], *arms: object, repeats: int) -> Timing:
        return warm(
            lambda books: partial(call, *arms, seeds=_seed(books), repeats=repeats, store=inputs.new_folder())
        )

    loading = (time_program([sys.executable, "-c", "from xolo import grade"]) for _ in inputs.rounds)
    yield timed("`from xolo import grade`, in a new process", median(each.timing for each in loading))
    yield timed("`generate()`", generate())
    yield timed('`generate(level="hard")`', generate(level="hard"))
    yield timed("`grade()`, two pages", warm(lambda books: partial(_grade, two_pages(books), books)), 0.02)
    workbook = warm(lambda books: partial(_grade, inputs.workbook(books, 5000), books))
    yield timed("`grade()`, a workbook of 5,000 rows", workbook, 2)
    job = real_job()
    real = partial(xolo.grade, job.files, key=job.key)
    yield timed("`grade()`, a real job with a workbook, on the same books", warm(lambda _: real), 0.5)
    with Episodes(samples).server() as server, patch.dict(os.environ, server.env):
        yield timed("`run()`, one episode", sweep(xolo.run, xolo.Arm(), repeats=1))
        yield timed("`run()`, 20 episodes", sweep(xolo.run, xolo.Arm(), repeats=20))
        yield timed("`compare()`, 20 episodes", sweep(xolo.compare, "lazy", "thorough", repeats=10))
        seeds = range(inputs.first_seed, inputs.first_seed + len(samples))
        ablate = partial(xolo.ablate, xolo.Arm(brief="thorough", harness="memory"), seeds=seeds)
        ablating = warm(lambda _: partial(ablate, store=inputs.new_folder()))
        yield timed(f"`ablate()`, {len(seeds)} episodes", ablating)
    with server_for_program(inputs.books, 10) as server, patch.dict(os.environ, server.env):
        yield timed(
            "`run()`, a program of 10 turns", sweep(xolo.run, xolo.Arm(agent=str(PROGRAM)), repeats=1)
        )
    for size in (15, 10_000):
        frame = partial(xolo.dataframe, store=inputs.store(size))
        yield timed(f"`dataframe()`, {size:,} runs", warm(lambda _, frame=frame: frame))


def _grade(work: object, books: Sample) -> None:
    insist(xolo.grade(work, key=books.key).score == FULL_SCORE, "A report did not score in full.")


def _seed(books: Sample) -> int:
    return books.key.recipe.seed
