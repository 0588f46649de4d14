"""The fields of a Claude Code line that affect cost. The rest, most of a file, is never decoded."""

import datetime
import re
from functools import cache, lru_cache

from msgspec import UNSET, Raw, Struct, UnsetType, field
from msgspec.structs import replace

from xolo.model.run import session_run_id
from xolo.model.transcript import Usage
from xolo.pricing.cost import ApiUsage
from xolo.sessions.cost.responses import RecordedResponse
from xolo.sessions.cost.totals import ModelTotal

TOTAL_LINES = ("result", "cost-state")
_BILLED_APART = ("advisor_message", "compaction")
# A stream opens with a count of a few output tokens, which cannot be that of a long text.
_FEW_TOKENS, _LONG_TEXT = 10, 2000
_SUBAGENT_ID = re.compile(rb'"agentId":\s*"([\w-]+)"')
# The results of WebSearch and of WebFetch, each of which makes a request of its own.
_WEB_RESULT = re.compile(rb'\{\s*"query":.*"durationSeconds":|\{\s*"bytes":.*"codeText":', re.DOTALL)
_SIDE_REQUESTS = ("ai-title", "compact_boundary", "away_summary")
_NO_RESPONSE = re.compile(r'\{"type":"(?!assistant|result)[\w-]+"|\{[^{]*\{"role":"user"')


class _Iteration(ApiUsage, frozen=True, gc=False):
    type: str = ""
    model: str | None = None


class _Usage(ApiUsage, frozen=True, gc=False):
    iterations: tuple[_Iteration, ...] | None = None


class CostMessage(Struct, gc=False):
    id: str | None = None
    model: str | None = None
    stop_reason: str | UnsetType | None = UNSET
    usage: _Usage | None = None
    content: Raw = Raw()


class CostLine(Struct, rename="camel", gc=False):
    type: str
    subtype: str | None = None
    message: CostMessage | str | None = None
    uuid: str | None = None
    timestamp: str | None = None
    session_id: str | None = None
    request_id: str | None = None
    request_ref: str | None = None
    request_session_id: str | None = None
    is_sidechain: bool | None = None
    agent_id: str | None = None
    attribution_agent: str | None = None
    interrupted_message_id: str | None = None
    tool_use_result: Raw = Raw()
    usage: ApiUsage | None = None
    model_usage: dict[str, ModelTotal] | None = None
    has_unknown_model_cost: bool = False
    start_time: float | None = None
    original_model: str | None = None
    api_refusal_category: str | None = None

    # Only in a stream.
    stream_id: str | None = field(default=None, name="session_id")
    stream_model: str | None = field(default=None, name="original_model")
    stream_category: str | None = field(default=None, name="api_refusal_category")

    @property
    def subagent_started(self) -> str | None:
        found = self.tool_use_result and _SUBAGENT_ID.search(memoryview(self.tool_use_result))
        return found[1].decode() if found else None

    @property
    def shows_side_request(self) -> bool:
        """Whether it follows a request that only Claude Code's totals count."""
        kind, result = self.subtype or self.type, self.tool_use_result
        return kind in _SIDE_REQUESTS or bool(result and _WEB_RESULT.match(memoryview(result)))

    def response(
        self, message: CostMessage, session: str, place: str, subagent: str | None
    ) -> RecordedResponse:
        """`place` stands in for a missing id."""
        counts, day = message.usage or _Usage(), day_of(self.timestamp)
        usage = _usage(counts, message.model or "unnamed model", day, subagent)
        if self.request_session_id and self.request_session_id != session:
            usage = replace(usage, copied_from=session_run_id(self.request_session_id))
        response = RecordedResponse(
            id=(self.request_id or place) if message.id is None else message.id,
            session=session,
            line=self.uuid,
            time=self.timestamp,
            request=self.request_ref or self.request_id,
            stop_reason=message.stop_reason or None,
            usage=usage,
            billed_apart=_billed_apart(counts.iterations, usage.model, day) if counts.iterations else (),
            counted=False,
        )
        too_few = usage.output <= (_FEW_TOKENS if len(message.content) > _LONG_TEXT else 0)
        response.counted = message.stop_reason is not None and response.prompt_size > 0 and not too_few
        return response


def may_be_a_response(fragment: str) -> bool:
    """Whether text that is not JSON may be what is left of a response, rather than a shell's message."""
    return (
        "\0" in fragment or '"usage"' in fragment or (fragment[0] == "{" and not _NO_RESPONSE.match(fragment))
    )


def day_of(timestamp: str | None) -> datetime.date | None:
    return _day(timestamp[:10]) if timestamp else None


@cache
def _day(text: str) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        return None


def _billed_apart(parts: tuple[_Iteration, ...], model: str, day: datetime.date | None) -> tuple[Usage, ...]:
    return tuple(
        part.usage(part.model or model, day, part.type) for part in parts if part.type in _BILLED_APART
    )


@lru_cache(maxsize=4096)
def _usage(counts: _Usage, model: str, day: datetime.date | None, subagent: str | None) -> Usage:
    """Cached so that responses with equal counts share one object, which saves memory."""
    return counts.usage(model, day, subagent)
