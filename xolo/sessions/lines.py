"""A line of Claude Code's conversation. A session file and a stream name some of its fields differently."""

import datetime
from typing import Any

from msgspec import UNSET, Struct, UnsetType, field

SYNTHETIC = "<synthetic>"
"""The model of a message that Claude Code wrote itself, such as an API error."""
SUBAGENT = "subagent"
"""The name of a subagent whose own was not recorded."""
UNTIMED = datetime.datetime.fromtimestamp(0, datetime.UTC)
_MODE_NOTICES = {"plan_mode": "plan", "auto_mode": "auto"}


class ContentBlock(Struct):
    type: str
    text: str = ""
    thinking: str = ""
    id: str | None = None
    name: str | None = None
    input: Any = None
    tool_use_id: str | None = None
    content: Any = None
    is_error: bool | None = None


class Message(Struct):
    id: str | None = None
    model: str | None = None
    content: str | list[ContentBlock] = ""
    stop_reason: str | None = None

    @property
    def blocks(self) -> list[ContentBlock]:
        return [ContentBlock("text", self.content)] if isinstance(self.content, str) else self.content


class Decision(Struct):
    decision: str = ""
    source: str = ""
    reason_type: str | None = field(default=None, name="reasonType")


class CallDecision(Struct):
    """How a stream reports the decision on a call."""

    id: str = ""
    refused_by: str | None = None
    permission_decision: Decision | None = None


class Origin(Struct):
    kind: str = "human"


class TurnPosition(Struct, rename="camel"):
    turn_index: int | None = None


class SessionLine(Struct, rename="camel", kw_only=True):
    type: str
    subtype: str | None = None
    uuid: str | None = None
    parent_uuid: str | int | UnsetType | None = UNSET
    turn_position: TurnPosition | None = None
    session_id: str | None = None
    cwd: str | None = None
    timestamp: datetime.datetime | None = None
    message: Message | str | None = None
    attachment: dict[str, Any] | None = None
    version: str | None = None
    effort: Any = None
    permission_mode: str | None = None
    credential: str | None = None
    origin: Origin | None = None
    is_sidechain: bool = False
    is_meta: bool = False
    is_compact_summary: bool = False
    is_api_error_message: bool = False
    tool_use_result: Any = None
    tool_denial_kind: str | None = None
    permission_decision: Decision | None = None
    hook_count: int = 0
    user_feedback: str | None = None
    source_call: str | None = field(default=None, name="sourceToolUseID")

    # Only in a stream.
    is_synthetic: bool = False
    error: Any = None
    is_error: bool = field(default=False, name="is_error")
    parent_call: str | None = field(default=None, name="parent_tool_use_id")
    subagent_type: str | None = field(default=None, name="subagent_type")
    rulings: list[CallDecision] = field(default_factory=list, name="tool_result_meta")
    hook_name: str = field(default="", name="hook_name")
    output: Any = None
    exit_code: int | None = field(default=None, name="exit_code")

    @property
    def subagent(self) -> str | None:
        return (self.subagent_type or SUBAGENT) if self.is_sidechain or self.parent_call else None

    @property
    def time(self) -> datetime.datetime:
        return self.timestamp.astimezone(datetime.UTC) if self.timestamp else UNTIMED

    @property
    def mode(self) -> str | None:
        """The permission mode, if the line gives it. That of a slash command's prompt does not."""
        return self.permission_mode or _MODE_NOTICES.get(str((self.attachment or {}).get("type")))

    def decision_on(self, call: str | None) -> Decision:
        for ruling in self.rulings:
            if ruling.id == call:
                refusal = Decision("reject", ruling.refused_by) if ruling.refused_by else None
                return refusal or ruling.permission_decision or Decision()
        return self.permission_decision or Decision("reject" if self.tool_denial_kind else "")
