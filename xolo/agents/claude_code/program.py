"""The program that `claude-agent-sdk` bundles, and the command line that starts it in a sandbox."""

import functools
import importlib.util
import json
import subprocess
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from generator.errors import XoloError
from generator.resources import resource
from generator.text import decode
from xolo.files.temporary import temporary_folder
from xolo.inputs.harness import write_harness
from xolo.model.harness_layout import SETTINGS
from xolo.model.spec import Arm, Mode
from xolo.sandbox import Mount, Sandbox

_TIMEOUT_SECONDS = 120


class Setup(Struct, frozen=True):
    tools: list[str]
    flags: list[str]
    unhonoured: list[str]
    modes: dict[Mode, str]
    env: dict[str, str]
    settings: dict[str, Any]


@functools.cache
def setup() -> Setup:
    return resource("xolo.agents.claude_code", "program.toml", Setup)


def installed() -> Path:
    """The path of the SDK's Claude Code. The user's own copy may be an untested version."""
    package = importlib.util.find_spec("claude_agent_sdk")
    path = Path(package.origin).with_name("_bundled") / "claude" if package and package.origin else None
    if path and path.is_file():
        return path
    raise XoloError(
        "The claude-code agent is not installed. Run `make claude-code` in Xolo's folder or, with no such "
        "folder, install Xolo again from where you got it, with the extra named claude-code."
    )


class Program:
    """Claude Code, configured for one arm. The sandbox's scratch folder is its home."""

    def __init__(self, sandbox: Sandbox, arm: Arm) -> None:
        self._sandbox, self._arm = sandbox, arm
        self._config = sandbox.scratch.source / ".claude"
        self._config.mkdir()
        # Claude Code silently ignores a project's allow rules unless the folder is marked as trusted.
        trust = {"projects": {sandbox.seen(sandbox.workspace): {"hasTrustDialogAccepted": True}}}
        (self._config / ".claude.json").write_text(json.dumps(trust), encoding="utf-8")

    def command(
        self,
        mode: Mode,
        flags: Sequence[str] = (),
        *,
        socket: Path | None = None,
        env: Mapping[str, str] = {},
    ) -> list[str]:
        """In plan mode the workspace is read-only for as long as the process lives."""
        box, fixed = self._sandbox, setup()
        home = box.seen(box.scratch)
        mounts = [program := Mount(installed(), "/opt/claude")]
        env = {**fixed.env, **env, "CLAUDE_CONFIG_DIR": f"{home}/.claude", "CLAUDE_CODE_TMPDIR": home}
        if socket:
            mounts.append(Mount(socket, "/opt/model.sock"))
            env["ANTHROPIC_UNIX_SOCKET"] = box.seen(mounts[-1])
        chosen = {
            "permission-mode": fixed.modes[mode],
            "model": self._arm.model,
            "effort": self._arm.effort,
            "tools": ",".join(fixed.tools),
            # The environment is repeated here, or a harness's settings could override it.
            "settings": json.dumps(fixed.settings | {"env": fixed.env}),
        }
        options = [f"--{name}={value}" for name, value in chosen.items() if value]
        argv = [box.seen(program), *fixed.flags, *options, *flags]
        return box.wrap(argv, writable=mode != "plan", mounts=mounts, env=env)


class Inspection(NamedTuple):
    version: str
    in_mode: bool
    """Whether it started in the arm's mode. It silently picks another if the model lacks that one."""
    faults: list[str]
    """Errors in the harness's settings, which Claude Code would silently skip."""


def inspect(harness: Mapping[str, bytes], arm: Arm) -> Inspection:
    """Start Claude Code without API access, and ask which mode and settings it loaded."""
    questions = (
        {"type": "control_request", "request_id": name, "request": {"subtype": name}}
        for name in ("initialize", "get_settings")
    )
    with temporary_folder() as folder, Sandbox(folder) as sandbox:
        write_harness(harness, folder)
        command = Program(sandbox, arm).command(arm.mode)
        try:
            asked = msgspec.json.Encoder().encode_lines(questions)
            done = subprocess.run(command, input=asked, capture_output=True, timeout=_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired as error:
            raise XoloError(
                f"Claude Code did not start in {_TIMEOUT_SECONDS} seconds. Does a hook hang?"
            ) from error
    lines = (json.loads(line) for line in done.stdout.splitlines() if line.startswith(b"{"))
    answers = (line["response"] for line in lines if line["type"] == "control_response")
    match {answer["request_id"]: answer.get("response") for answer in answers}:
        case {"initialize": dict(started), "get_settings": dict(settings)}:
            written = json.loads(decode(harness.get(SETTINGS, b"")).strip() or "{}")
            errors = [f"{fault['path']}: {fault['message']}" for fault in settings.get("errors", ())]
            return Inspection(
                version=started["claude_code_version"],
                in_mode=started["current_permission_mode"] == setup().modes[arm.mode],
                faults=errors or _dropped_hooks(written, settings["effective"]),
            )
    raise XoloError(f"Claude Code does not start in the sandbox ({stderr_tail(done.stderr)}).")


def _dropped_hooks(written: dict[str, Any], loaded: dict[str, Any]) -> list[str]:
    """Hooks that were written but not loaded. Claude Code drops a misspelled one without an error."""

    def counts(settings: dict[str, Any]) -> Counter[str]:
        found: Counter[str] = Counter()
        for event, matchers in (settings.get("hooks") or {}).items():
            for matcher in matchers if isinstance(matchers, list) else [matchers]:
                match matcher:
                    case {"hooks": list(hooks)}:
                        found[event] += len(hooks)
                    case _:
                        found[event] += 1
        return found

    dropped = counts(written) - counts(loaded)
    return [f"hooks.{event}: Check this event's name, and each hook's type and fields." for event in dropped]


def stderr_tail(stderr: bytes) -> str:
    return decode(stderr[-500:]).strip() or "it gave no reason"
