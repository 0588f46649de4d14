"""Takes credentials and home folders out of text that will be handed to someone else."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from xolo.text.redaction import redacted_text

# Any user's home folder, since a store may come from another machine. Windows allows spaces in the name.
_HOMES = (
    r"[A-Za-z]:[\\/]+Users[\\/]+(?:[^\\/:\"<>|\n]{1,40}(?=[\\/])|[\w.-]+)",
    r"/(?:Users|home)/[\w.@-]*\w",
    r"-(?:Users|home)-\w+(?=-)",  # as Claude Code names a project's folder
)


class Privacy:
    def __init__(self) -> None:
        home = Path.home()
        own = [re.escape(str(home)) + r"(?![\w-])"] if home.name else []
        self._home = re.compile(rf"(?<![\w.-])(?:{'|'.join([*own, *_HOMES])})")
        self._hints = ("Users", "home", home.name or "home")
        self._known: dict[str, str] = {}
        """An export repeats the same labels in every row."""

    def __call__(self, text: str) -> str:
        if text not in self._known:
            self._known[text] = self._cleaned(text)
        return self._known[text]

    def _cleaned(self, text: str) -> str:
        if any(hint in text for hint in self._hints):
            text = self._home.sub("~", text)
        return redacted_text(text)


def map_strings(value: Any, change: Callable[[str], str]) -> Any:
    """Apply `change` to every string in nested dicts and lists."""
    if isinstance(value, dict):
        return {name: map_strings(item, change) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [map_strings(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
