"""Whether this machine is ready for each thing that Xolo does, and the fix where it is not."""

import platform
import shutil
import tempfile
from collections.abc import Callable, Iterator
from http import HTTPStatus
from typing import Literal

from msgspec import Struct

from generator.errors import XoloError
from traps.audit import ocr
from xolo import sandbox
from xolo.agents.claude_code import program
from xolo.model.spec import Arm
from xolo.provider import client
from xolo.provider.credentials import WAYS_ON, find_credential
from xolo.provider.failures import Failure, failure_in
from xolo.sandbox import toolbox
from xolo.store.runs import Store
from xolo.text.numbers import count

_TIMEOUT_SECONDS = 10


class HealthCheck(Struct, frozen=True):
    name: str
    state: Literal["ok", "absent", "broken"]
    """`absent`: something optional has not been set up."""
    detail: str
    """What was found and, unless all is well, what to do."""


class _NotSetUpError(XoloError):
    """An optional feature is missing, which is not a fault."""


def examine(store: Store) -> Iterator[HealthCheck]:
    checks: dict[str, Callable[[], str]] = {
        "sandbox": _sandbox,
        "OCR": _ocr,
        "credentials": _credentials,
        "Claude Code": _claude_code,
        "store": lambda: _store(store),
    }
    for name, check in checks.items():
        try:
            yield HealthCheck(name, "ok", check())
        except (XoloError, OSError) as error:
            yield HealthCheck(name, "absent" if isinstance(error, _NotSetUpError) else "broken", str(error))


def _sandbox() -> str:
    try:
        sandbox.require("Poppler", "socket", "port")
    except XoloError as error:
        system = platform.system()
        if system == "Windows" or (system == "Linux" and not shutil.which("bwrap")):  # none to repair
            raise _NotSetUpError(str(error)) from error
        raise
    trial = f"python -c 'import {', '.join(toolbox.PACKAGES)}'"
    if failure := sandbox.error_from(trial):
        raise XoloError(
            f"It starts, but its tools do not load ({failure}). Install Xolo again, with pip or uv."
        )
    return f"It starts, and offers {', '.join(toolbox.PACKAGES)}."


def _ocr() -> str:
    try:
        ocr.require_ocr(*ocr.LANGUAGES)
    except XoloError as error:
        raise _NotSetUpError(f"Only `xolo verify`, the auditor and a model's run need it. {error}") from error
    return f"Tesseract reads {' and '.join(ocr.LANGUAGES.values())}."


def _credentials() -> str:
    if not (found := find_credential()):
        raise _NotSetUpError(f"Only `xolo run` with a model needs one. {WAYS_ON}")

    api = client.connect()
    answer = api.send("GET", api.models, b"", _TIMEOUT_SECONDS)  # a request that costs nothing
    if isinstance(answer, Failure):
        raise XoloError(answer.detail)
    answer.close()
    if answer.status_code == HTTPStatus.NOT_FOUND:  # a gateway may not offer the list of models
        return f"{found.variable} is set, but this server has no free way to try it."
    if not answer.is_success:
        raise XoloError(failure_in(answer).detail)
    return f"{found.variable} is accepted."


def _claude_code() -> str:
    try:
        program.installed()
    except XoloError as error:
        raise _NotSetUpError(str(error)) from error
    try:
        sandbox.require()
    except XoloError as error:
        raise _NotSetUpError("It is installed, but cannot be tried until the sandbox works.") from error
    if not shutil.which("pdftoppm"):
        raise XoloError(
            "It needs Poppler to read a PDF's pages. "
            "Run `sudo apt install poppler-utils`, or `brew install poppler` on a Mac."
        )
    return f"Version {program.inspect({}, Arm()).version} starts in the sandbox."


def _store(store: Store) -> str:
    nearest = next(folder for folder in (store.folder, *store.folder.parents) if folder.exists())
    try:
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as trial:
            trial.write(b"trial")
    except OSError as error:
        fix = "Make room or mend its permissions, or choose another folder with --runs or XOLO_RUNS."
        raise XoloError(f"Cannot write to {store.folder}: {error.strerror}. {fix}") from error
    runs = store.whole(store.runs())
    if store.damaged:
        fix = f"Such runs are left out. Restore them in {store.folder}, or drop each with `xolo remove`."
        raise XoloError("\n".join([*store.damaged.values(), fix]))
    return f"{count(len(runs), 'run')} in {store.folder}."
