"""Reports that an agent left in its sandbox's /tmp, which is gone when the run ends."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from xolo.grading.formats import is_script
from xolo.grading.work import Piece
from xolo.model.transcript import Step

_REASON = "it was left in /tmp, and only the workspace reaches the owner"
_IN_TMP = re.compile(r"/tmp(?<![\w./]/tmp)(?:/\w[\w.-]*)+\.[A-Za-z]\w*")
_PROSE = (".md", ".html")
_MOST_NAMED = 20


def reports_left_in_tmp(steps: list[Step], kept: Collection[str]) -> dict[str, str]:
    """A report is a file that both a call and a reply name, or a .md or .html made with Write."""
    failed = {step.call for step in steps if step.failed or step.kind == "denial"}
    calls = [step for step in steps if step.kind == "call" and step.call not in failed and step.arguments]
    touched = {path for call in calls for path in _named(call)}
    told = {path for step in steps if step.kind == "reply" for path in _IN_TMP.findall(step.text)}
    written = {path for call in calls if call.tool == "Write" for path in _named(call)}
    reports = (touched & told) | {path for path in written if path.lower().endswith(_PROSE)}
    copied = {PurePosixPath(name).name for name in kept}
    lost = (p for p in reports if PurePosixPath(p).name not in copied and not is_script(Piece(p, b"")))
    return dict.fromkeys(sorted(lost)[:_MOST_NAMED], _REASON)


def _named(call: Step) -> list[str]:
    arguments = call.arguments or {}
    return _IN_TMP.findall(str(arguments.get("file_path") or arguments.get("command")))
