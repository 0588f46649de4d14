"""Permission rules such as `Bash(rm *)` and `Read(./secrets/**)`, with Claude Code's meaning.

See https://code.claude.com/docs/en/permissions
"""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from pathspec import GitIgnoreSpec

from xolo.agents.api.tools.files import Anchors

# A rule for Read or Edit covers every tool that reads or edits.
FAMILIES = {"Grep": "Read", "Glob": "Read", "Write": "Edit"}
_SHAPE = re.compile(r"((?:[A-Z*]|mcp__)[\w*.-]*)(?:\((.*)\))?", re.DOTALL)


@dataclass(frozen=True)
class PermissionRule:
    text: str
    allows: bool
    tool: str
    pattern: str | None
    """None covers every use of the tool."""
    paths: GitIgnoreSpec | None

    @classmethod
    def parse(cls, text: str, *, allows: bool) -> "PermissionRule":
        """Raises ValueError if it is not a rule."""
        # A rule copied from a web page may hold a non-breaking space, and would then match nothing.
        if not (shape := _SHAPE.fullmatch(text.replace("\N{NO-BREAK SPACE}", " ").strip())):
            raise ValueError("write Tool or Tool(pattern), as in Bash(rm *) or Read(./secrets/**)")
        tool, pattern = shape[1], None if shape[2] in (None, "", "*") else shape[2]
        paths = _gitignore(pattern, allows) if pattern and tool in ("Read", "Edit") else None
        return cls(text, allows, tool, pattern, paths)

    @property
    def ignored(self) -> bool:
        """Claude Code accepts `Write(path)`, `Grep(path)` and `Glob(path)`, but never applies them."""
        return self.pattern is not None and self.tool in FAMILIES

    def covers_tool(self, tool: str) -> bool:
        names = (tool, FAMILIES.get(tool, tool))
        if self.pattern is not None:
            return False
        return self.tool in names if self.allows else any(fnmatchcase(name, self.tool) for name in names)

    def covers_command(self, command: str) -> bool:
        if self.tool != "Bash" or self.pattern is None:
            return False
        pattern = self.pattern.removesuffix(":*") + " *" if self.pattern.endswith(":*") else self.pattern
        if pattern.count("*") == 1 and command + " *" == pattern:
            return True
        return fnmatchcase(command, pattern.replace("[", "[[]").replace("?", "[?]"))

    def covers_path(self, family: str, path: PurePosixPath, anchors: Anchors) -> bool:
        if self.tool != family or self.pattern is None or self.paths is None:
            return False
        starts = {"//": PurePosixPath("/"), "~/": anchors.home}
        anchor = starts.get(self.pattern[:2], anchors.workspace)
        return path.is_relative_to(anchor) and self.paths.match_file(path.relative_to(anchor))


def _gitignore(pattern: str, allows: bool) -> GitIgnoreSpec:
    line = pattern[1:] if pattern.startswith(("//", "~/")) else pattern.removeprefix("./")
    if line.endswith("/**") and line != "/**":
        # `secrets/**` includes the folder itself. It denies at any depth, but allows only at the top.
        line = line.removesuffix("/**")
        line = f"/{line}" if allows and "/" not in line else line
    return GitIgnoreSpec.from_lines([line], backend="simple")
