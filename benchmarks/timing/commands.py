"""Every command, as a user would start it: a new process each time."""

import json
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from benchmarks.timing import versus
from benchmarks.timing.clock import XOLO, Timing, insist, median, time_program
from benchmarks.timing.episode import FULL_SCORE, PROGRAM, Episodes, server_for_program
from benchmarks.timing.inputs import Inputs, real_job, two_pages
from benchmarks.timing.tables import Row, ratio, timed
from tests.loopback import Loopback
from traps.key import Key
from xolo.store.runs import Store

INSTANT = 0.6
DRY_RUN = 0.4
LINEAR = 12
"""The most that ten times the input may cost."""
_CHECKOUT = Path(__file__).parents[2]


def starting(inputs: Inputs) -> Iterator[Row]:
    yield timed("`xolo --help`", _xolo(inputs, "--help"), 0.25)
    with Loopback() as server:
        yield timed("`xolo doctor`", _xolo(inputs, "doctor", env=server.env))
    demo = (time_program([_CHECKOUT / "scripts/demo"]).timing for _ in inputs.rounds)
    yield timed("`make demo`, after set-up", median(demo), 15)


def books(inputs: Inputs) -> Iterator[Row]:
    data = ("data", "--seed", inputs.first_seed)
    yield timed("`xolo data`", _xolo(inputs, *data), 2, 200)
    yield timed("`xolo data --level hard`", _xolo(inputs, *data, "--level=hard"), 3)
    small, large = (_xolo(inputs, *data, "--invoices", size) for size in (10_000, 100_000))
    yield timed("`xolo data --invoices 10000`", small)
    yield timed("`xolo data --invoices 100000`", large, 30, 1000)
    yield ratio("100,000 invoices / 10,000", large, small, LINEAR)
    for option in ("--level=classic", "--level=hard", "--invoices=10000"):
        time_program([XOLO, *data, option, "--out", folder := inputs.new_folder()])
        yield timed(f"`xolo verify`, books of `{option}`", _xolo(inputs, "verify", folder))
    for rules in (10, 1000):
        time_program(
            [XOLO, *data, "--harness", inputs.harness(rules), "--out", folder := inputs.new_folder()]
        )
        yield timed(
            f"`xolo data --from`, a harness of {rules:,} rules", _xolo(inputs, "data", "--from", folder), 2
        )


def grading(inputs: Inputs) -> Iterator[Row]:
    key = _key_file(inputs, inputs.books.key)

    def grade(report: Path) -> Timing:
        rounds = [time_program([XOLO, "grade", report, "--key", key, "--json"]) for _ in inputs.rounds]
        insist(json.loads(rounds[0].output)["score"] == FULL_SCORE, f"{report.name} did not score in full.")
        return median(each.timing for each in rounds)

    (report := inputs.new_folder() / "report.md").write_text(two_pages(inputs.books), "utf-8")
    yield timed("`xolo grade`, two pages", grade(report), INSTANT)
    small, large = (grade(inputs.workbook(inputs.books, rows)) for rows in (1500, 15_000))
    yield timed("`xolo grade`, a workbook of 1,500 rows", small, 1)
    yield timed("`xolo grade`, a workbook of 15,000 rows, near the limit", large, 10)
    yield ratio("15,000 rows / 1,500", large, small, LINEAR)
    job = real_job()
    real = (*job.files, "--key", _key_file(inputs, job.key))
    yield timed("`xolo grade`, a real job with a workbook", _xolo(inputs, "grade", *real), 1)
    for what, words, seconds in (
        ("two pages", (report, "--key", key), INSTANT),
        ("a real job with a workbook", real, 1),
        ("a workbook of 5,000 rows", (inputs.workbook(inputs.books, 5000), "--key", key), 2),
    ):
        yield timed(f"`xolo grade --explain`, {what}", _xolo(inputs, "grade", "--explain", *words), seconds)


def sessions(inputs: Inputs) -> Iterator[Row]:
    yield timed("`xolo cost`, a session of 11 turns", _xolo(inputs, "cost", inputs.session), INSTANT)
    yield timed("`xolo cost`, a session of 100 MB", _xolo(inputs, "cost", inputs.long_session(100)), 3, 200)
    yield timed("`xolo score`, a session of 11 turns", _xolo(inputs, "score", inputs.books.folder))
    time_program([XOLO, "data", "--seed", inputs.first_seed, "--out", workspace := inputs.new_folder()])
    (report := workspace / "report.md").write_text(two_pages(inputs.books), "utf-8")
    workbook = shutil.move(inputs.workbook(inputs.books, 5000), workspace)
    yield timed("`xolo score FILE`, two pages", _xolo(inputs, "score", report), INSTANT)
    yield timed("`xolo score FILE`, a workbook of 5,000 rows", _xolo(inputs, "score", workbook), 2)


def running(inputs: Inputs) -> Iterator[Row]:
    seed = f"--seeds={inputs.first_seed}"
    yield timed("`xolo run --agent auditor`", _xolo(inputs, "run", "--agent=auditor", seed))
    for turns in (10, 200):
        rounds = (versus.xolo(inputs, [inputs.books], 1, turns) for _ in inputs.rounds)
        yield timed(f"`xolo run`, one episode of {turns} turns", median(rounds))
    with Episodes([inputs.books]).server() as server:
        compare = ("compare", "lazy", "thorough", seed, "--repeats=10")
        yield timed("`xolo compare`, 20 episodes", _xolo(inputs, *compare, env=server.env))
        for what, words, seconds in (
            ("`xolo run --dry-run`", ("run",), DRY_RUN),
            ("`xolo run --dry-run`, 5,000 runs", ("run", "--seeds=1-100", "--repeats=50"), 1),
            ("`xolo compare --dry-run`", compare, DRY_RUN),
            ("`xolo ablate --dry-run`", ("ablate", "--brief=thorough", "--harness=memory"), INSTANT),
            ("`xolo ablate --dry-run`, 200 rules", ("ablate", "--harness", inputs.harness(200)), 1),
        ):
            yield timed(what, _xolo(inputs, *words, "--dry-run", env=server.env), seconds)
    for turns in (10, 100):
        with server_for_program(inputs.books, turns) as server:
            program = ("run", "--agent", PROGRAM, seed, f"--max-turns={turns}", f"--min-score={FULL_SCORE}")
            yield timed(f"`xolo run --agent PROGRAM`, {turns} turns", _xolo(inputs, *program, env=server.env))


def stores(inputs: Inputs) -> Iterator[Row]:
    def over(size: int, command: str, *targets: float) -> Row:
        timing = _xolo(inputs, *command.split(), "--runs", inputs.store(size))
        return timed(f"`xolo {command}`, {size:,} runs", timing, *targets)

    yield from (over(15, "board", INSTANT), over(10_000, "board", 1))
    yield from (over(15, "board --list", INSTANT), over(10_000, "board --list", 2))
    yield from (over(15, "diff", INSTANT), over(10_000, "diff", 1))
    for size in (15, 10_000):
        removing = median(_removal(inputs, Store(inputs.store(size))) for _ in inputs.rounds)
        yield timed(f"`xolo remove`, 10 of {size:,} runs", removing, INSTANT)
    yield from (over(15, "cost", INSTANT), over(10_000, "cost"))
    yield from (over(15, "show"), over(10_000, "show"))
    yield from (over(15, "report"), over(1000, "report", 5, 500))
    for command in ("report --homework", "regrade", "export csv", "export json", "export atif"):
        yield from (over(15, command), over(1000, command))
    yield from (over(15, "export bundle"), over(500, "export bundle"))


def _removal(inputs: Inputs, store: Store) -> Timing:
    """Puts the runs back afterwards, since other parts use the same store."""
    ids, copies = store.ids()[:10], inputs.new_folder()
    for run_id in ids:
        shutil.copytree(store.folder / run_id, copies / run_id)
    timing, _ = time_program([XOLO, "remove", "--yes", *ids, "--runs", store.folder])
    shutil.copytree(copies, store.folder, dirs_exist_ok=True)
    return timing


def _key_file(inputs: Inputs, key: Key) -> Path:
    (path := inputs.new_folder() / "key.json").write_bytes(msgspec.json.encode(key))
    return path


def _xolo(inputs: Inputs, *words: object, env: Mapping[str, str] | None = None) -> Timing:
    return median(time_program([XOLO, *words], env).timing for _ in inputs.rounds)
