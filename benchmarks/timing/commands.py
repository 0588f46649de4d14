"""Every command, as a user would start it: a new process each time."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from benchmarks.timing import versus
from benchmarks.timing.clock import XOLO, Timing, insist, median, time_program
from benchmarks.timing.episode import Episodes
from benchmarks.timing.inputs import Inputs, two_pages
from benchmarks.timing.tables import Row, ratio, timed
from tests.loopback import Loopback

INSTANT = 0.6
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


def grading(inputs: Inputs) -> Iterator[Row]:
    def grade(report: Path) -> Timing:
        (key := report.with_name("key.json")).write_bytes(msgspec.json.encode(inputs.books.key))
        rounds = [time_program([XOLO, "grade", report, "--key", key, "--json"]) for _ in inputs.rounds]
        insist(json.loads(rounds[0].output)["score"] == 7, f"{report.name} did not score 7.")
        return median(each.timing for each in rounds)

    (report := inputs.new_folder() / "report.md").write_text(two_pages(inputs.books), "utf-8")
    yield timed("`xolo grade`, two pages", grade(report), INSTANT)
    small, large = (grade(inputs.workbook(inputs.books, rows)) for rows in (5000, 50_000))
    yield timed("`xolo grade`, a workbook of 5,000 rows", small, 2)
    yield timed("`xolo grade`, a workbook of 50,000 rows", large)
    yield ratio("50,000 rows / 5,000", large, small, LINEAR)


def sessions(inputs: Inputs) -> Iterator[Row]:
    yield timed("`xolo cost`, a session of 11 turns", _xolo(inputs, "cost", inputs.session), INSTANT)
    yield timed("`xolo cost`, a session of 100 MB", _xolo(inputs, "cost", inputs.long_session(100)), 3, 200)
    yield timed("`xolo score`, a session of 11 turns", _xolo(inputs, "score", inputs.books.folder))


def running(inputs: Inputs) -> Iterator[Row]:
    seed = f"--seeds={inputs.first_seed}"
    yield timed("`xolo run --agent auditor`", _xolo(inputs, "run", "--agent=auditor", seed))
    for turns in (10, 200):
        rounds = (versus.xolo(inputs, [inputs.books], 1, turns) for _ in inputs.rounds)
        yield timed(f"`xolo run`, one episode of {turns} turns", median(rounds))
    with Episodes([inputs.books]).server() as server:
        compare = ("compare", "lazy", "thorough", seed, "--repeats=10")
        yield timed("`xolo compare`, 20 episodes", _xolo(inputs, *compare, env=server.env))
        yield timed("the same with `--dry-run`", _xolo(inputs, *compare, "--dry-run", env=server.env))


def stores(inputs: Inputs) -> Iterator[Row]:
    def over(size: int, command: str, *targets: float) -> Row:
        timing = _xolo(inputs, *command.split(), "--runs", inputs.store(size))
        return timed(f"`xolo {command}`, {size:,} runs", timing, *targets)

    yield from (over(15, "board", INSTANT), over(10_000, "board", 1))
    yield from (over(15, "cost", INSTANT), over(10_000, "cost"))
    yield from (over(15, "show"), over(10_000, "show"))
    yield from (over(15, "report"), over(1000, "report", 5, 500))
    for command in ("report --homework", "regrade", "export csv", "export json", "export atif"):
        yield from (over(15, command), over(1000, command))
    yield from (over(15, "export bundle"), over(500, "export bundle"))


def _xolo(inputs: Inputs, *words: object, env: Mapping[str, str] | None = None) -> Timing:
    return median(time_program([XOLO, *words], env).timing for _ in inputs.rounds)
