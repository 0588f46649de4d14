"""A bundle: the work and the tokens of some runs, to be graded and priced by whoever receives it.

It holds each run's seed and harness, and no key, grade or price. Of the transcript it keeps what the owner
and the agent said to each other: tools' output can hold anything on the student's computer.
"""

import datetime
import io
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from generator.errors import InputError
from generator.text import decode
from xolo.files.plain_text import is_binary
from xolo.grading.formats import is_script
from xolo.grading.work import Piece
from xolo.model.run import Evidence, Run
from xolo.model.spec import Arm, Spec
from xolo.model.transcript import Status, Step
from xolo.store.runs import Store
from xolo.text.privacy import Privacy, map_strings

FORMAT = 1
MEMBER = "xolo-bundle.json"
MAX_BYTES = 50_000_000
"""Of a bundle's content, once unzipped."""
MAX_RUNS = 500
UNREADABLE = b"\0"
"""Replaces an archive that cannot be checked for secrets. The grader cannot read one either."""
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class BundledRun(Struct, frozen=True, kw_only=True):
    id: str
    spec: Spec
    status: Status
    started: datetime.datetime
    seconds: Annotated[float, Meta(ge=0, le=1e9)]
    pointed: tuple[str, ...]
    evidence: Evidence


class Bundle(Struct, frozen=True, kw_only=True):
    format: int
    student: Annotated[str, Meta(max_length=200)]
    runs: Annotated[list[BundledRun], Meta(min_length=1, max_length=MAX_RUNS)]


class _Version(Struct):
    format: int


def pack(runs: Sequence[Run], store: Store, student: str) -> bytes:
    private = Privacy()
    bundled = [_bundled(run, store.evidence(run), private) for run in runs[: MAX_RUNS + 1]]
    content = msgspec.json.encode(Bundle(format=FORMAT, student=student[:200], runs=bundled))
    if len(runs) > MAX_RUNS or len(content) > MAX_BYTES:
        raise InputError(
            f"A bundle holds at most {MAX_RUNS} runs and {MAX_BYTES // 10**6} MB. "
            "Name the runs to hand in: `xolo board --list` gives their ids."
        )
    return _zipped({MEMBER: content})


def unpack(path: Path) -> Bundle:
    """Read a bundle, or the file that a browser unzipped from one. Nothing in it is written to disk."""
    try:
        content = _content(path)
        if (version := msgspec.json.decode(content, type=_Version).format) > FORMAT:
            raise InputError(f"it has bundle format {version}; upgrade Xolo to read it")
        return msgspec.json.decode(content, type=Bundle)
    except KeyError as error:
        raise InputError("it is not a bundle; `xolo export bundle` makes one") from error
    except (*ZIP_ERRORS, msgspec.DecodeError) as error:
        raise InputError(f"it is damaged ({str(error)[:200]})") from error


def _content(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"it is larger than {MAX_BYTES // 10**6} MB")
    if path.suffix.lower() == ".json":
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        return _unzipped(archive, archive.getinfo(MEMBER), MAX_BYTES)


def _unzipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> bytes:
    # The size in the header may be false, and zipfile stops reading at a limit only for these methods.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("unusual compression")
    if member.file_size > limit:
        raise InputError(f"it unpacks to more than {limit // 10**6} MB")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _zipped(files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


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
        evidence=Evidence(
            transcript=replace(evidence.transcript, steps=steps),
            files={private(name): _redacted_file(data, private) for name, data in work.items()},
            left_out={private(name): private(reason) for name, reason in evidence.left_out.items()},
            harness=map_strings(evidence.harness, private),
            told_by_memory=evidence.told_by_memory,
            reported_first=evidence.reported_first,
        ),
    )


def _redacted_file(data: bytes, private: Privacy) -> bytes:
    """The file with private text removed. A zip, such as a workbook or Word file, is cleaned part by part."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return _redacted_text(data, private)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > 2 * MAX_BYTES:
                return UNREADABLE
            parts = {part.filename: _unzipped(archive, part, part.file_size) for part in archive.infolist()}
    except ZIP_ERRORS:
        return UNREADABLE
    cleaned = {name: _redacted_text(part, private) for name, part in parts.items()}
    return data if cleaned == parts else _zipped(cleaned)


def _redacted_text(data: bytes, private: Privacy) -> bytes:
    if is_binary(data):
        return data
    text = decode(data)
    return data if (cleaned := private(text)) == text else cleaned.encode()
