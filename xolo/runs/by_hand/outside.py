"""The reports that an agent left outside the workspace, such as on the Desktop, and told the user of."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from xolo.sessions.calls import EDITORS
from xolo.sessions.session import Session

OUTSIDE = "outside the workspace"
"""The folder under which such a file is kept, since its real path may hold the user's name."""

_ENDING = r"\.(?:md|txt|csv|html?|json|xlsx|docx|rtf|pdf)\b"
# With spaces, as in "~/Desktop/Year end.md", or without.
_PATHS = (
    re.compile(rf"(?<![\w/])(?:~|\.\.)?/[^\n\"'`*()<>|;:]{{1,200}}?{_ENDING}"),
    re.compile(rf"(?<![\w./~-])[\w./~-]{{1,200}}{_ENDING}"),
    re.compile(rf"(?<=[\"'`*])\w[\w .-]{{0,200}}{_ENDING}"),
)
_HOME = re.compile(r"\$\{?HOME\}?\"?")
_USUAL_FOLDERS = ("Desktop", "Documents", "Downloads")


def is_named(file: str, text: str) -> bool:
    """Whether the text holds the file's name, and not just as the end of a longer one."""
    name = PurePosixPath(file).name
    return name in text and bool(re.search(rf"(?<![\w-]){re.escape(name)}(?!\w)", text))


def paths_handed_over(session: Session) -> Iterator[Path]:
    """The paths that it wrote to or may have, and whose file or folder a reply or a prompt names."""
    said = "\n".join(step.text for step in session.steps if step.kind in ("reply", "prompt"))
    calls = [(step.tool, step.arguments or {}) for step in session.steps if step.kind == "call"]
    typed = "\n".join(str(given.get("command") or given.get("content") or "") for _, given in calls)
    texts = _HOME.sub("~", f"{typed}\n{said}").replace("\\ ", " ")
    found = {path for pattern in _PATHS for path in pattern.findall(texts)}
    # A script may join the parts, as in Path.home() / "Desktop" / "report.xlsx".
    folders = [folder for folder in _USUAL_FOLDERS if folder in texts]
    joined = {f"~/{folder}/{PurePosixPath(path).name}" for folder in folders for path in found}
    edited = {str(given.get("file_path")) for tool, given in calls if tool in EDITORS}
    for text in sorted(found | joined | edited):
        path = Path(os.path.normpath((session.cwd or Path()) / os.path.expanduser(text)))  # noqa: PTH111 (never raises)
        is_report = re.fullmatch(_ENDING, path.suffix) and not any(p.startswith(".") for p in path.parts)
        written = text in edited or is_named(path.name, typed) or text in said
        told = is_named(path.name, said) or (path.parent.name in _USUAL_FOLDERS and path.parent.name in said)
        if is_report and written and told and (text in edited or os.path.isfile(path)):  # noqa: PTH113 (the same)
            yield path
