"""Xolo and Inspect AI on the same episodes, from the same server."""

import json
import sys
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

from benchmarks.timing.clock import XOLO, Timing, insist, median, time_program
from benchmarks.timing.episode import FULL_SCORE, TURNS, USAGE, Episodes, Sample
from benchmarks.timing.inputs import Inputs
from benchmarks.timing.tables import Row, ratio, timed
from xolo.model.spec import DEFAULT_MODEL
from xolo.pricing.cost import price, usage_from
from xolo.store.runs import Store

JOBS = 16
TUNINGS = {"tuned": 0.4, "stripped": None}  # stripped, Inspect keeps no transcript: a floor, not a target


def side_by_side(inputs: Inputs) -> Iterator[Row]:
    samples = inputs.samples(inputs.seeds)
    # They take turns, so that a change in the machine's load falls on both.
    rounds = [
        (
            xolo(inputs, samples, inputs.repeats),
            *(inspect(tuning, samples, inputs.repeats) for tuning in TUNINGS),
        )
        for _ in inputs.rounds
    ]
    ours, *rivals = map(median, zip(*rounds, strict=True))
    episodes = f"{len(samples) * inputs.repeats} episodes"
    yield timed(f"Xolo, {episodes}", ours, megabytes=300)
    for (tuning, target), theirs in zip(TUNINGS.items(), rivals, strict=True):
        yield timed(f"Inspect AI {metadata.version('inspect-ai')}, {tuning}", theirs)
        yield ratio(f"Xolo / Inspect AI, {tuning}", ours, theirs, at_most=target)


def xolo(inputs: Inputs, samples: Sequence[Sample], repeats: int, turns: int = TURNS) -> Timing:
    """The command as a user types it, into an empty store."""
    store, episodes = Store(inputs.new_folder()), len(samples) * repeats
    options = {
        "--seeds": f"{inputs.first_seed}-{inputs.first_seed + len(samples) - 1}",
        "--repeats": repeats,
        "--jobs": JOBS,
        "--max-turns": turns,
        "--budget": episodes * turns,
        "--runs": store.folder,
    }
    with Episodes(samples, turns).server() as server:
        timing, _ = time_program([XOLO, "run", *(f"{k}={v}" for k, v in options.items())], server.env)
    runs, cost = store.runs(), price([usage_from(DEFAULT_MODEL, USAGE)] * turns).cost_usd
    insist(len(server.served) == episodes * turns, "Xolo did not make one request for each turn.")
    insist(
        [(run.score, run.turns, run.cost.cost_usd) for run in runs] == [(FULL_SCORE, turns, cost)] * episodes,
        "Xolo did not store every episode with its score and cost.",
    )
    results = sum(step.kind == "result" for run in runs for step in store.evidence(run).transcript.steps)
    insist(results == episodes * (turns - 1), "Xolo did not store every transcript.")
    return timing


def inspect(tuning: str, samples: Sequence[Sample], repeats: int) -> Timing:
    program, episodes = Path(__file__).with_name("inspect_task.py"), len(samples) * repeats
    argv = [sys.executable, "-P", program, tuning, DEFAULT_MODEL, repeats, JOBS]
    with Episodes(samples).server() as server:
        timing, output = time_program([*argv, *(books.folder for books in samples)], server.env)
    insist(len(server.served) == episodes * TURNS, "Inspect did not make one request for each turn.")
    insist(json.loads(output) == {"episodes": episodes, "accuracy": 1}, f"Inspect fell short: {output}")
    return timing
