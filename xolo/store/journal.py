"""A run under way: a lock, so that no other process pays for it, and a journal that outlives `kill -9`."""

import contextlib
import datetime
import shutil
import threading
import time
from pathlib import Path
from typing import BinaryIO

import msgspec
from filelock import FileLock, Timeout

from traps.key import Key
from xolo.model.run import Evidence, Run, attempt_id, partial_evidence
from xolo.model.spec import Spec
from xolo.model.transcript import Step, Transcript, Usage
from xolo.pricing.cost import price_if_possible
from xolo.store.build import build_run
from xolo.store.runs import Store
from xolo.text.redaction import redacted_json

# A file of this size is written before anything is paid for, and deleted just before the run is saved.
# So a disk that fills in between still has room for the run.
_RESERVED_BYTES = 4 << 20
_ABANDONED_SECONDS = 3600


class JournalHeader(msgspec.Struct, frozen=True):
    run_id: str
    """The id to keep the attempt under, unless it finishes."""
    spec: Spec
    started: datetime.datetime
    pointed: tuple[str, ...]
    key: Key


class _Line(msgspec.Struct, omit_defaults=True):
    step: Step | None = None
    usage: Usage | None = None


class Journal:
    def __init__(self, store: Store, identity: str) -> None:
        self.store, self._identity = store, identity
        self._path = store.pending / f"{identity}.journal"
        self._reserve = store.pending / f"{identity}.ballast"
        self._claim = FileLock(store.pending / "locks" / identity, thread_local=False)
        self._writing = threading.Lock()
        self._file: BinaryIO | None = None

    def claim(self) -> bool:
        """Take the run unless another process has it. Stores the attempt that a dead one left."""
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
        """Give up the claim."""
        self._close_file()
        self._claim.release()

    def begin(self, spec: Spec, pointed: tuple[str, ...], key: Key) -> JournalHeader:
        header = JournalHeader(attempt_id(spec), spec, datetime.datetime.now(datetime.UTC), pointed, key)
        try:
            if not spec.scripted:
                self._reserve.write_bytes(bytes(_RESERVED_BYTES))
            self._path.write_bytes(redacted_json(header) + b"\n")
            self._file = self._path.open("ab", buffering=0)
        except OSError:
            self.discard()
            raise
        return header

    def write(self, event: Step | Usage) -> None:
        line = redacted_json(_Line(step=event) if isinstance(event, Step) else _Line(usage=event))
        # On a full disk the run goes on in memory, and is saved into the room reserved for it.
        with self._writing, contextlib.suppress(OSError):
            if self._file:
                self._file.write(line + b"\n")

    def finish(self, run: Run, evidence: Evidence, key: Key) -> None:
        """Store the run in place of its journal. If that fails, the journal stays to be recovered."""
        self._reserve.unlink(missing_ok=True)
        self.store.save(run, evidence, key)
        self.discard()

    def discard(self) -> None:
        self._reserve.unlink(missing_ok=True)
        self._close_file()  # Windows cannot delete an open file
        self._path.unlink(missing_ok=True)

    def _close_file(self) -> None:
        with self._writing, contextlib.suppress(OSError):
            file, self._file = self._file, None
            if file:
                file.close()

    def _recover(self) -> None:
        first, *lines = self._path.read_bytes().split(b"\n")
        with contextlib.suppress(msgspec.DecodeError):  # it died before it began, so nothing was spent
            header = msgspec.json.decode(first, type=JournalHeader)
            if not any((self.store.folder / name).exists() for name in (header.run_id, self._identity)):
                self._keep(header, _replay(lines))
        self.discard()

    def _keep(self, header: JournalHeader, transcript: Transcript) -> None:
        evidence = partial_evidence(header.spec, transcript)
        run = build_run(
            header.spec,
            "interrupted",
            evidence,
            None,
            started=header.started,
            seconds=max(0, self._path.stat().st_mtime - header.started.timestamp()),
            detail="Xolo was stopped before the run ended.",
            pointed=header.pointed,
            run_id=header.run_id,
            cost=price_if_possible(evidence.transcript.responses),
        )
        self.finish(run, evidence, header.key)


def recover(store: Store) -> None:
    """Store the attempts of every process that died, with what they spent, and clear what else they left."""
    for path in sorted(store.pending.glob("*.*")):
        with contextlib.suppress(OSError):  # a store that cannot be written can still be read
            if path.suffix in (".journal", ".ballast") and (journal := Journal(store, path.stem)).claim():
                journal.discard()
                journal.close()
            elif _is_abandoned(path):
                shutil.rmtree(path)


def _is_abandoned(path: Path) -> bool:
    return path.is_dir() and time.time() - path.stat().st_ctime > _ABANDONED_SECONDS


def _replay(lines: list[bytes]) -> Transcript:
    transcript = Transcript()
    for text in lines:
        with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError):  # half written
            line = msgspec.json.decode(text, type=_Line)
            transcript.steps += [line.step] if line.step else []
            transcript.responses += [line.usage] if line.usage else []
    return transcript
