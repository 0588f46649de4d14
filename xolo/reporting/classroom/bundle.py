"""A bundle: the work and the tokens of some runs, to be graded and priced by whoever receives it.

It holds each run's seed and harness, and no key, grade or price. Of the transcript it keeps what the owner
and the agent said to each other: tools' output can hold anything on the student's computer.
"""

import datetime
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from generator.errors import InputError
from xolo.files.rewriting import rewritten, zipped
from xolo.grading.formats import is_script
from xolo.grading.work import Piece
from xolo.model.run import Evidence, Run
from xolo.model.spec import Arm, Spec
from xolo.model.transcript import Status, Step
from xolo.pricing.cost import counts_of
from xolo.reporting.classroom.hand_ins import (
    MAX_BYTES,
    MEMBER,
    NOT_A_BUNDLE,
    HandIn,
    hand_ins_in,
)
from xolo.store.runs import Store
from xolo.text.privacy import Privacy, map_strings

FORMAT = 1
MAX_RUNS = 500
MAX_RUN_BYTES = 50_000_000
MAX_INVOICES = 5_000
MAX_TOKENS = 10**10
LONGEST_LABEL = 200
UNREADABLE = b"\0"
"""Replaces an archive that cannot be checked for secrets. The grader cannot read one either."""


class BundledRun(Struct, frozen=True, kw_only=True):
    id: str
    spec: Spec
    status: Status
    started: datetime.datetime
    seconds: Annotated[float, Meta(ge=0, le=1e9)]
    pointed: tuple[str, ...]
    evidence: Evidence
    stated_usd: Decimal | None = None
    """The cost that the student gave for a report stored from a file, which has no tokens to price."""


class Bundle(Struct, frozen=True, kw_only=True):
    student: str
    runs: list[BundledRun]
    left_out: list[str]
    """For each run that could not be read or is past a limit, the reason."""


class _BundleFile(Struct, frozen=True, kw_only=True):
    format: int
    student: Annotated[str, Meta(max_length=200)]
    runs: Annotated[list[msgspec.Raw], Meta(min_length=1, max_length=MAX_RUNS)]
    """Each is a `BundledRun`, read by itself so that one which is damaged does not void the rest."""


class _BundleFormat(Struct):
    format: int


def pack(runs: Sequence[Run], store: Store, student: str, warn: Callable[[str], None]) -> bytes:
    """A run that the instructor would have to leave out is left out here, with a warning."""
    private, encoded = Privacy(), []
    for run in runs[: MAX_RUNS + 1]:
        bundled = _bundled(run, store.evidence(run), private)
        each = msgspec.Raw(msgspec.json.encode(bundled))
        if excess := _past_a_limit(bundled, len(each)):
            warn(f"Run {run.id} is left out: {excess}.")
        else:
            encoded.append(each)
    if not encoded:
        raise InputError("No run is left to hand in.")
    content = msgspec.json.encode(_BundleFile(format=FORMAT, student=student[:200], runs=encoded))
    if len(runs) > MAX_RUNS or len(content) > MAX_BYTES:
        raise InputError(
            f"A bundle holds at most {MAX_RUNS} runs and {MAX_BYTES // 10**6} MB. "
            "Name the runs to hand in: `xolo board --list` gives their ids."
        )
    return zipped({MEMBER: content})


def unpack(path: Path) -> Bundle:
    """The one bundle in a file."""
    found = [each for each in hand_ins_in(path, path.name) if each.problem != NOT_A_BUNDLE]
    if len(found) > 1:
        raise InputError(f"it holds {len(found)} bundles; `xolo report --class` grades them together")
    if not found:
        raise InputError(NOT_A_BUNDLE)
    return read_bundle(found[0])


def read_bundle(hand_in: HandIn) -> Bundle:
    """Raises `InputError` with a reason that follows "It was left out:"."""
    if hand_in.problem:
        raise InputError(hand_in.problem)
    try:
        if (version := msgspec.json.decode(hand_in.text, type=_BundleFormat).format) > FORMAT:
            raise InputError(f"it has bundle format {version}; upgrade Xolo to read it")
        file = msgspec.json.decode(hand_in.text, type=_BundleFile)
    except msgspec.DecodeError as error:
        raise InputError(f"it is damaged ({str(error)[:200]})") from error
    runs, left_out = {}, []
    for number, encoded in enumerate(file.runs, 1):
        try:
            run = msgspec.json.decode(encoded, type=BundledRun)
        except (msgspec.DecodeError, RecursionError) as error:
            left_out.append(f"run {number} of {len(file.runs)} is damaged ({str(error)[:200]})")
            continue
        run = replace(run, id=re.sub("[^A-Za-z0-9-]", "_", run.id[:64]))  # an id may become a folder's name
        if excess := _past_a_limit(run, len(encoded)):
            left_out.append(f"run {run.id}: {excess}")
        else:
            runs[run.id] = run
    return Bundle(student=file.student, runs=list(runs.values()), left_out=left_out)


def _past_a_limit(run: BundledRun, size: int) -> str | None:
    if size > MAX_RUN_BYTES:
        return f"it takes more than {MAX_RUN_BYTES // 10**6} MB"
    if (run.spec.books.invoices or 0) > MAX_INVOICES:
        return f"its books have more than {MAX_INVOICES:,} invoices"
    if len(run.spec.label) > LONGEST_LABEL:
        return f"its name is longer than {LONGEST_LABEL} characters"
    responses = run.evidence.transcript.responses
    dollars = [run.stated_usd, *(usage.summed.reported_usd for usage in responses if usage.summed)]
    counts = [Decimal(count) for usage in responses for count in counts_of(usage)]
    if not all(each.is_finite() and 0 <= each <= MAX_TOKENS for each in (*counts, *filter(None, dollars))):
        return "it holds an impossible count of tokens or dollars"
    return None


def _bundled(run: Run, evidence: Evidence, private: Privacy) -> BundledRun:
    steps = []
    for step in evidence.transcript.steps:
        if step.kind in ("prompt", "plan", "reply") and not step.subagent:
            steps.append(Step(step.kind, private(step.text)))
        elif step.kind in ("permission", "denial"):
            steps.append(Step(step.kind, tool=step.tool))
    work = {name: data for name, data in evidence.files.items() if not is_script(Piece(name, data))}
    # In a session done by hand, the brief's label quotes the first prompt, which may be private.
    arm = msgspec.convert(map_strings(msgspec.to_builtins(run.spec.arm), private), Arm)
    return BundledRun(
        id=run.id,
        spec=replace(run.spec, arm=arm),
        status=run.status,
        started=run.started,
        seconds=run.seconds,
        pointed=run.pointed,
        stated_usd=run.cost.cost_usd if run.cost.stated else None,
        evidence=Evidence(
            transcript=replace(evidence.transcript, steps=steps),
            files={private(name): _redacted_file(name, data, private) for name, data in work.items()},
            left_out={private(name): private(reason) for name, reason in evidence.left_out.items()},
            harness=map_strings(evidence.harness, private),
            told_by_memory=evidence.told_by_memory,
            reported_first=evidence.reported_first,
        ),
    )


def _redacted_file(name: str, data: bytes, private: Privacy) -> bytes:
    cleaned = rewritten(name, data, private)
    return UNREADABLE if cleaned is None else cleaned
