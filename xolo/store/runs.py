"""The store: a folder for each run, with all that is needed to grade and price it again.

<id>/run.json        the spec, status, grade and cost
<id>/evidence.json   the transcript, the harness's text, the files' checksums, and a copy of the run
<id>/files/          what the agent wrote
<id>/key.json
.pending/            runs under way (see `journal`)
"""

import functools
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import asdict

import generator
from generator.errors import InputError, XoloError
from traps.key import Key, fingerprints
from xolo.files.places import data_folder, expanded
from xolo.files.writing import flush_folder, inside, write_atomically, write_files
from xolo.inputs.books import build_books
from xolo.inputs.workspace import workspace_around
from xolo.model.run import FORMAT, Evidence, Run
from xolo.model.transcript import Transcript
from xolo.text.redaction import redacted_json

T = TypeVar("T")


class DamagedRunError(XoloError):
    """A stored run cannot be read."""


class NewerRunError(DamagedRunError):
    """A stored run is sound, but was written by a later version."""


class _RunFormat(msgspec.Struct):
    format: int


class _RunCopy(msgspec.Struct):
    """evidence.json holds the run as it was first saved. Release 0.1.0 kept no such copy."""

    run: Run


class _StoredEvidence(msgspec.Struct):
    transcript: Transcript
    files: list[str]
    left_out: dict[str, str]
    harness: dict[str, str] | None = None
    told_by_memory: tuple[str, ...] = ()
    reported_first: tuple[str, ...] = ()
    sha256: dict[str, str] | None = None
    """Of each file. Release 0.1.0 kept none."""


class Store:
    keeps_tool_calls = True
    """Without them, nothing can be said of why a trap was missed."""

    def __init__(self, folder: str | Path | None = None) -> None:
        folder = folder or os.environ.get("XOLO_RUNS") or data_folder() / "runs"
        self.folder = expanded(folder).absolute()
        self.pending = self.folder / ".pending"
        self._opinions = self.folder / ".opinions"
        self.damaged: dict[str, str] = {}
        """The runs that `runs` could not read, each with the reason."""
        if self.folder.is_file():
            raise InputError(f"The store {self.folder} is a file. Give --runs a folder.")
        if workspace := workspace_around(self.folder):
            raise InputError(
                f"The store {self.folder} is in the workspace {workspace}, where an agent could read the "
                "answers that it holds. Give --runs a folder outside."
            )

    def ids(self) -> list[str]:
        if not self.folder.exists():
            return []
        with os.scandir(self.folder) as entries:
            return [entry.name for entry in entries if entry.is_dir() and not entry.name.startswith(".")]

    def runs(self) -> list[Run]:
        """Every run that can be read, oldest first."""
        runs, self.damaged = [], {}
        for run_id in self.ids():
            try:
                runs.append(self.load(run_id))
            except DamagedRunError as error:
                self.damaged[run_id] = str(error)
        return sorted(runs, key=lambda run: (run.started.timestamp(), run.id))

    def besides(self, runs: Iterable[Run]) -> Iterator[Run]:
        """Every other run that can be read. None is read until it is asked for."""
        for run_id in set(self.ids()) - {run.id for run in runs}:
            with suppress(DamagedRunError):
                yield self.load(run_id)

    def whole(self, runs: Iterable[Run]) -> list[Run]:
        """The runs whose evidence and key can be read too. The others are added to `damaged`."""
        whole = []
        for run in runs:
            try:
                self.evidence(run)
                self.key(run)
            except DamagedRunError as error:
                self.damaged[run.id] = str(error)
            else:
                whole.append(run)
        return whole

    def find(self, name: str) -> Run:
        return self.load(self.id_of(name))

    def id_of(self, name: str) -> str:
        """The id of the only run whose id starts with this name. "latest" gives the newest."""
        if name == "latest":
            if runs := self.runs():
                return runs[-1].id
            raise InputError(f"There is no run in {self.folder}. Make one with `xolo run` or `xolo score`.")
        matches = sorted(run_id for run_id in self.ids() if name and run_id.startswith(name))
        if not matches:
            raise InputError(f"There is no run {name!r} in {self.folder}. `xolo board` shows what is there.")
        # A finished run's id is also the start of the ids of its failed attempts.
        if not all(match.startswith(f"{matches[0]}-") for match in matches[1:]):
            raise InputError(f"{len(matches)} runs start with {name!r}, such as {', '.join(matches[:4])}.")
        return matches[0]

    def load(self, run_id: str) -> Run:
        run = self._read(run_id, "run.json", _decode_run)
        if run.id != run_id:  # a copy made in a file manager would count twice
            raise DamagedRunError(f"The folder {run_id} holds a copy of run {run.id}.")
        return run

    def load_or_restore(self, run_id: str) -> Run:
        """A damaged run.json is written again from its copy, which may have no grade."""
        try:
            return self.load(run_id)
        except NewerRunError:
            raise
        except DamagedRunError:
            with suppress(DamagedRunError):
                copy = self._read(run_id, "evidence.json", msgspec.json.Decoder(_RunCopy).decode).run
                if copy.id == run_id and copy.format <= FORMAT:
                    self.replace(copy)
            return self.load(run_id)

    def evidence(self, run: Run) -> Evidence:
        def decode(data: bytes) -> Evidence:
            stored = msgspec.json.decode(data, type=_StoredEvidence)
            files = {name: inside(self.folder_of(run) / "files", name).read_bytes() for name in stored.files}
            fields: dict[str, Any] = asdict(stored) | {"files": files}
            if altered := _altered(files, fields.pop("sha256"), run):
                raise DamagedRunError(f"Run {run.id} is damaged: files/{altered[0]} is not as it was saved.")
            return Evidence(**fields)

        return self._read(run.id, "evidence.json", decode)

    def key(self, run: Run) -> Key:
        """A key that is damaged or missing is made again from the run's seed."""
        try:
            return self._read(run.id, "key.json", _decode_key)
        except DamagedRunError:
            if run.spec.books.version != generator.VERSION:
                raise
        key = build_books(run.spec.books).key
        with suppress(OSError):  # a store that cannot be written can still be read
            write_atomically(self.folder_of(run) / "key.json", msgspec.json.encode(key))
        return key

    def folder_of(self, run: Run) -> Path:
        return inside(self.folder, run.id)

    def opinions_of(self, run: Run) -> Path:
        """Where a judge's answers are kept: outside the run's folder, which scoring again replaces."""
        return self._opinions / run.id

    def save(self, run: Run, evidence: Evidence, key: Key) -> None:
        """Store a run whole or not at all, in place of any with the same id."""
        work = evidence.with_files_redacted().files
        stored = asdict(evidence) | {"files": list(work), "sha256": fingerprints(work), "run": run}
        files = {f"files/{name}": data for name, data in work.items()}
        files["evidence.json"] = redacted_json(stored)
        files["key.json"] = msgspec.json.encode(key)
        files["run.json"] = redacted_json(run)
        folder, draft = self.folder_of(run), self.pending / f"{os.urandom(8).hex()}.draft"
        superseded = draft.with_suffix(".old")
        try:
            write_files(files, draft, flush=True)
            if folder.exists():
                folder.rename(superseded)
            draft.rename(folder)
            flush_folder(self.folder)
            shutil.rmtree(superseded, ignore_errors=True)
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def remove(self, run_id: str) -> None:
        """The run is first moved out of sight, so that stopping midway leaves no damaged run."""
        self.pending.mkdir(exist_ok=True)
        removed = inside(self.folder, run_id).rename(self.pending / f"{os.urandom(8).hex()}.old")
        for folder in (removed, self._opinions / run_id):
            shutil.rmtree(folder, ignore_errors=True)

    def replace(self, run: Run) -> None:
        """Store a new grade or cost for a run, keeping its evidence."""
        write_atomically(self.folder_of(run) / "run.json", redacted_json(run))

    def _read(self, run_id: str, name: str, decode: Callable[[bytes], T]) -> T:
        try:
            # Without pathlib or a buffer: over ten thousand runs, they would double the time.
            with open(f"{self.folder}/{run_id}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                return decode(file.read())
        except NewerRunError as error:
            raise NewerRunError(f"Run {run_id} {error}") from None
        except OSError as error:
            missing = Path(error.filename or name).name
            raise DamagedRunError(f"Run {run_id} is damaged: {missing}: {error.strerror}.") from error
        except (msgspec.DecodeError, UnicodeDecodeError, InputError) as error:
            raise DamagedRunError(f"Run {run_id} is damaged: {name}: {error}.") from error


def _altered(files: dict[str, bytes], sha256: dict[str, str] | None, run: Run) -> list[str]:
    """With no checksums, a file is known to be damaged only if the grade quotes it and it is now blank."""
    if sha256 is not None:
        return [name for name, found in fingerprints(files).items() if found != sha256.get(name)]
    verdicts = run.grade.verdicts if run.grade else ()
    quoted = {quote.source for verdict in verdicts for quote in verdict.quotes}
    return [name for name, data in files.items() if name in quoted and not data.strip(b"\0 \r\n")]


def _decode_run(data: bytes) -> Run:
    try:
        run = msgspec.json.decode(data, type=Run)
    except msgspec.ValidationError:
        _refuse_newer(msgspec.json.decode(data, type=_RunFormat).format)
        raise
    _refuse_newer(run.format)
    return run


def _refuse_newer(version: int) -> None:
    if version > FORMAT:
        raise NewerRunError(f"has format {version}, from a later version of Xolo. Upgrade to read it.")


@functools.lru_cache(maxsize=32)
def _decode_key(data: bytes) -> Key:
    """Cached, so that runs on the same books share one `Key` and the grader indexes it once."""
    return msgspec.json.decode(data, type=Key)
