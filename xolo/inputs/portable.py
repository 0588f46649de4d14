"""Normalises a harness file: removes trailing spaces, absolute paths and credentials."""

import json
import re
from pathlib import Path

from xolo.text.redaction import redact

SETTINGS = ".claude/settings.json"

# These would hand the agent a secret, or send a run to another account or server.
_PRIVATE_VARIABLE = re.compile("^ANTHROPIC_|^CLAUDE_CODE_USE_|(KEY|TOKEN|SECRET|PASSWORD|PROXY)(_|$)", re.I)
_SIGN_IN_SETTINGS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "otelHeadersHelper")


def portable(name: str, text: str, project: Path) -> bytes:
    if name == SETTINGS:
        text = _settings(text, project)
    elif name.lower().endswith(".md"):
        text = "\n".join(line.rstrip() for line in text.replace("\N{NO-BREAK SPACE}", " ").split("\n"))
    return redact(_rebased(text, project, ".").rstrip().encode() + b"\n")


def _settings(text: str, project: Path) -> str:
    try:
        settings = json.loads(text)
    except json.JSONDecodeError:
        return text  # the agent's check says where it is wrong
    if not isinstance(settings, dict):
        return text
    for name in _SIGN_IN_SETTINGS:
        settings.pop(name, None)
    if isinstance(variables := settings.get("env"), dict):
        settings["env"] = {k: v for k, v in variables.items() if not _PRIVATE_VARIABLE.search(k)}
    if hooks := settings.get("hooks"):
        # A hook runs in the agent's current folder, so a relative path would break after a `cd`.
        rebased = _rebased(json.dumps(hooks, ensure_ascii=False), project, "$CLAUDE_PROJECT_DIR")
        settings["hooks"] = json.loads(rebased)
    return json.dumps(settings, indent=2, sort_keys=True, ensure_ascii=False)


def _rebased(text: str, project: Path, base: str) -> str:
    # A permission rule writes an absolute path with two slashes.
    return re.sub(rf"(?<![\w.])/?{re.escape(project.as_posix())}(?=/)", lambda _: base, text)
