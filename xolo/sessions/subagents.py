"""The files of a session's subagents."""

from pathlib import Path

from msgspec import Struct

from xolo.sessions.jsonl import JsonLines


class _Description(Struct, rename="camel"):
    agent_type: str


def subagent_files(session: Path) -> list[Path]:
    return sorted((session.parent / session.stem / "subagents").rglob("agent-*.jsonl"))


def subagent_name(file: Path) -> str | None:
    about = file.with_suffix(".meta.json")
    return (
        next((each.agent_type for each in JsonLines(about, _Description)), None) if about.exists() else None
    )
