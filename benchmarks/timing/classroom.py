"""Grades a small and a large class, whose bundles each hold five real jobs. Their tokens are made up."""

import datetime
import itertools
import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpus import CORPUS, LabelledWork, labelled_work
from benchmarks.timing.clock import XOLO, insist, median, time_program
from benchmarks.timing.inputs import Inputs
from benchmarks.timing.tables import Row, timed
from xolo.inputs.brief import hash_of, load_brief
from xolo.inputs.harness import load_harness, texts_of
from xolo.model.run import Evidence
from xolo.model.spec import DEFAULT_MODEL, Arm, Spec
from xolo.model.transcript import Step, Transcript, Usage
from xolo.reporting.classroom.bundle import pack
from xolo.store.build import build_run
from xolo.store.runs import Store

STUDENTS = (2, 40)
JOBS_EACH = 5
TARGET_SECONDS = 30


def classroom(inputs: Inputs) -> Iterator[Row]:
    yield from (_class_of(students, inputs) for students in STUDENTS)


def _class_of(students: int, inputs: Inputs) -> Row:
    """The corpus has fewer jobs than the class has runs, so they are dealt in turn. Each run is graded."""
    jobs = itertools.cycle(job for folder in sorted(CORPUS.glob("real-*")) for job in labelled_work(folder))
    bundles = inputs.new_folder()
    for student in range(students):
        store = Store(inputs.new_folder())
        for attempt in range(JOBS_EACH):
            _store_job(next(jobs), store, f"Attempt {attempt} by student {student}.")
        Path(bundles, f"{student}.zip").write_bytes(pack(store.runs(), store, f"Student {student}", print))
    rounds = [time_program([XOLO, "report", "--class", bundles, "--json"]) for _ in inputs.rounds]
    scored = sum(row["score"] is not None for row in json.loads(rounds[0].output)["runs"])
    insist(scored == students * JOBS_EACH, f"Only {scored} runs of the class were scored.")
    what = f"`xolo report --class`, {students} bundles of {JOBS_EACH} real jobs"
    return timed(what, median(each.timing for each in rounds), TARGET_SECONDS)


def _store_job(job: LabelledWork, store: Store, edit: str) -> None:
    """`edit` is added to the brief and harness, so that no two runs have the same ones."""
    key = job.key
    assert key.recipe
    brief = f"{load_brief('thorough', key.recipe.lang).text}\n{edit}"
    harness = {name: f"{text}\n{edit}" for name, text in texts_of(load_harness("memory").files).items()}
    files = {path.name: path.read_bytes() for path in job.files}
    steps = [Step("prompt", brief), Step("reply", files.pop("reply.md", b"").decode())]
    transcript = Transcript(steps=steps, responses=[Usage(model=DEFAULT_MODEL, input=50_000, output=5_000)])
    evidence = Evidence(transcript=transcript, files=files, harness=harness)
    arm = Arm(model=DEFAULT_MODEL)
    spec = Spec(arm=arm, books=key.recipe, brief_hash=hash_of(brief), harness_hash=hash_of(edit))
    run = build_run(spec, "completed", evidence, None, started=datetime.datetime.now(datetime.UTC), seconds=1)
    store.save(run, evidence, key)
