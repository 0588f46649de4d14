"""The lock and the journal of a run under way.

The lock keeps another process from paying for the same run. The journal is a file with a line for each
event, from which `recover` stores the run if its process was killed, or if the store's disk was full.
"""

import contextlib
import datetime
import os
import shutil
import threading
import time
from typing import BinaryIO

import msgspec
from filelock import FileLock, Timeout
from msgspec.structs import asdict, replace

from traps.key import Key
from xolo.files.writing import reserve
from xolo.inputs.harness import texts_of
from xolo.model.run import FINISHED, Evidence, Run, attempt_id, partial_evidence
from xolo.model.spec import Job, Spec
from xolo.model.transcript import Status, Step, Transcript, Usage
from xolo.pricing.cost import price_if_possible
from xolo.store.build import build_run, graded_if_possible
from xolo.store.runs import Store
from xolo.text.redaction import redacted_json

# A paid run's journal starts as this many zeros, which its lines overwrite, so they fit on a full disk.
_RESERVED_BYTES = 8 << 20
_ABANDONED_SECONDS = 3600


class JournalHeader(msgspec.Struct, frozen=True):
    run_id: str
    """The id that the attempt is stored under if it does not finish."""
    spec: Spec
    started: datetime.datetime
    pointed: tuple[str, ...]
    key: Key
    harness: dict[str, str] | None = None

    def ungraded_run(self, status: Status, detail: str, evidence: Evidence, seconds: float) -> Run:
        return build_run(
            self.spec,
            status,
            evidence,
            key=None,
            started=self.started,
            seconds=seconds,
            detail=detail,
            pointed=self.pointed,
            run_id=None if status in FINISHED else self.run_id,
            cost=price_if_possible(evidence.transcript.responses),
        )


class _Line(msgspec.Struct, omit_defaults=True):
    step: Step | None = None
    usage: Usage | None = None
    unsaved: tuple[Run, Evidence] | None = None


class Journal:
    def __init__(self, store: Store, identity: str) -> None:
        self.store, self._identity = store, identity
        self._path = store.pending / f"{identity}.journal"
        self._claim = FileLock(store.pending / "locks" / identity, thread_local=False)
        self._writing = threading.Lock()
        self._file: BinaryIO | None = None

    def claim(self) -> bool:
        """Lock the run, unless another process has. A journal that was left behind is stored first."""
        try:
            self._claim.acquire(blocking=False)
        except Timeout:
            return False
        try:
            if self._path.exists():
                self._recover()
        except BaseException:
            self.close()
            raise
        return True

    def close(self) -> None:
        self._close_file()
        self._claim.release()

    def begin(self, job: Job, pointed: tuple[str, ...], key: Key) -> JournalHeader:
        spec, now = job.spec, datetime.datetime.now(datetime.UTC)
        header = JournalHeader(attempt_id(spec), spec, now, pointed, key, texts_of(job.instruction_files))
        # The key is Xolo's own and holds no credential. Searching it would take a tenth of a run's time.
        rest = msgspec.json.decode(redacted_json(asdict(header) | {"key": None}))
        try:
            self._path.write_bytes(msgspec.json.encode(rest | {"key": key}) + b"\n")
            self._file = self._path.open("r+b", buffering=0)
            self._file.seek(0, os.SEEK_END)
            if not spec.scripted:
                reserve(self._file, _RESERVED_BYTES)
        except OSError:
            self._delete()
            raise
        return header

    def write(self, event: Step | Usage) -> None:
        self._write(_Line(step=event) if isinstance(event, Step) else _Line(usage=event))

    def finish(self, run: Run, evidence: Evidence, key: Key) -> None:
        """Store the run and delete the journal. If the store cannot take the run, the journal keeps it."""
        try:
            self.store.save(run, evidence, key)
        except OSError:
            self._write(_Line(unsaved=(run, evidence.with_files_redacted())))
            raise
        self._delete()

    def _write(self, line: _Line) -> None:
        with self._writing, contextlib.suppress(OSError):  # the run goes on in memory, and may yet be saved
            if self._file:
                self._file.write(redacted_json(line) + b"\n")

    def _delete(self) -> None:
        self._close_file()  # Windows cannot delete an open file
        self._path.unlink(missing_ok=True)

    def _close_file(self) -> None:
        with self._writing, contextlib.suppress(OSError):
            file, self._file = self._file, None
            if file:
                file.close()

    def _recover(self) -> None:
        first, *lines = self._path.read_bytes().split(b"\n")
        with contextlib.suppress(msgspec.DecodeError):  # with no header, the run never began or spent
            header = msgspec.json.decode(first, type=JournalHeader)
            if not any((self.store.folder / name).exists() for name in (header.run_id, self._identity)):
                run, evidence = self._replay(header, lines)
                self.store.save(run, evidence, header.key)
                if run.status in FINISHED:
                    self.store.replace(graded_if_possible(run, evidence, header.key))
        self._delete()

    def _replay(self, header: JournalHeader, lines: list[bytes]) -> tuple[Run, Evidence]:
        transcript = Transcript()
        for text in lines:
            with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError):  # half written, or the zeros
                line = msgspec.json.decode(text, type=_Line)
                if line.unsaved:
                    return line.unsaved
                transcript.steps += [line.step] if line.step else []
                transcript.responses += [line.usage] if line.usage else []
        evidence = replace(partial_evidence(header.spec, transcript), harness=header.harness)
        seconds = max(0, self._path.stat().st_mtime - header.started.timestamp())
        detail = "Xolo was stopped before the run ended."
        return header.ungraded_run("interrupted", detail, evidence, seconds), evidence


def recover(store: Store) -> None:
    """Store the run of every journal that was left behind, and delete drafts that were never finished."""
    for path in sorted(store.pending.glob("*.*")):
        with contextlib.suppress(OSError):  # a store that cannot be written can still be read
            if path.suffix == ".journal" and (journal := Journal(store, path.stem)).claim():
                journal.close()
            elif path.is_dir() and time.time() - path.stat().st_ctime > _ABANDONED_SECONDS:
                shutil.rmtree(path)
