"""A response of the Messages API, put together from the events of its stream.

The SDK's own helper builds a typed snapshot for each event, which doubles the cost of a request. It
also raises on a tool's malformed input, which the model must be told about instead, and on the fields
that gateways and local servers leave out.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec.structs import replace

from xolo.model.transcript import Usage
from xolo.pricing.cost import usage_from
from xolo.provider.events import Event

Block = dict[str, Any]
"""A content block, as the API gives it and takes it back."""

SIDE_CALL = "side call"
"""The `subagent` of usage that is no agent's turn, such as a hook's request, a title or a compaction."""
# For each kind of delta, the type of its block and the field that it adds to.
_DELTAS = {
    "text_delta": ("text", "text"),
    "thinking_delta": ("thinking", "thinking"),
    "signature_delta": ("thinking", "signature"),
    "input_json_delta": ("tool_use", "partial_json"),
}
# See https://platform.claude.com/docs/en/build-with-claude/refusals-and-fallback/pricing
FREE_REFUSALS = (None, "cyber", "cryptanalysis", "general_harms")
CHARACTERS_IN_A_TOKEN = 4
"""For output that the API never counted. Claude's tokens are shorter on average, so this counts low."""
_ATTACHMENT = re.compile(rb'"data": ?"[\w+/=]{1000,}"')
_TOKENS_IN_A_PICTURE = 1600
_PROMPT_COUNTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_THINKING = ("thinking", "redacted_thinking")
_PLACEHOLDER = "[Empty text removed]"  # Claude Code's


@dataclass
class _Draft:
    """A block, and the pieces that have arrived for each of its fields."""

    block: Block
    parts: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    stopped: bool = False


@dataclass
class Response:
    model: str = ""
    """The model that was asked for, until the response names its own."""
    content: list[Block] = field(default_factory=list)
    """Fit to be sent back to the API. Empty until the response has ended."""
    text: str = ""
    stop_reason: str | None = None
    """None until the response has ended."""
    stop_details: dict[str, Any] | None = None
    error: Event | None = None
    """The error that the server sent in place of the rest."""
    malformed: dict[str, str] = field(default_factory=dict)
    """The raw input of each call whose input was not a JSON object, by the call's id."""
    characters: int = 0
    """Of the output that has arrived."""
    _usage: dict[str, Any] = field(default_factory=dict)
    _begun: bool = False
    _output_counted: bool = False
    _drafts: list[_Draft] = field(default_factory=list)
    _by_index: dict[int | None, _Draft] = field(default_factory=dict)

    @property
    def calls(self) -> list[Block]:
        return [block for block in self.content if block["type"] == "tool_use"]

    @property
    def is_billed(self) -> bool:
        """A refusal that comes before any output reports its tokens, but most kinds are free."""
        at_once = self.stop_reason == "refusal" and not self._usage.get("output_tokens")
        return self._begun and not (at_once and (self.stop_details or {}).get("category") in FREE_REFUSALS)

    def used(self, request: bytes = b"", subagent: str | None = None) -> Usage:
        """What has been reported so far. Output with no final count is estimated from what arrived."""
        cut = not self.stop_reason  # read first, since another thread may still be adding events
        usage = usage_from(self.model, self._usage, subagent)
        counted = self._output_counted or not self.characters
        if cut or not counted:
            usage = replace(usage, output=max(usage.output, self.characters // CHARACTERS_IN_A_TOKEN))
        if not _counts_a_prompt(self._usage):
            usage = replace(usage, assumed_input=_tokens_in(request))
        return replace(usage, cut=cut, uncounted=not (cut or (counted and _counts_a_prompt(self._usage))))

    def add(self, event: Event) -> None:
        match event:
            case {"type": "content_block_delta", "delta": {"type": kind} as delta} if kind in _DELTAS:
                self._extend(event.get("index"), delta)
            case {"type": "content_block_start", "content_block": dict(block)}:
                self._start(event.get("index"), block)
            case {"type": "content_block_stop"} if draft := self._by_index.get(event.get("index")):
                draft.stopped = True
            case {"type": "message_start", "message": dict(message)}:
                self._begin(message)
            case {"type": "message_delta"}:
                self._count(event.get("usage"), final=True)
                if (delta := event.get("delta") or {}).get("stop_reason"):
                    self._end(delta)
            case {"type": "message_stop"} if not self.error:
                self._count(event.get("usage"), final=True)
                if self._drafts and all(draft.stopped for draft in self._drafts):
                    self._end({})
            case {"error": error} if error:
                self.error = event
            case {"type": "message"} | {"role": "assistant"}:
                self._begin(event)
                self._count(event.get("usage"), final=True)
                for index, block in enumerate(event.get("content") or ()):
                    self._start(index, block)
                self._end(event)

    def _begin(self, message: Event) -> None:
        self._begun = True
        # Asked for us.anthropic.claude-x, a gateway answers as claude-x, but charges the first one's price.
        if (named := message.get("model") or "") not in self.model:
            self.model = named
        self._count(message.get("usage"), final=False)

    def _count(self, reported: dict[str, Any] | None, *, final: bool) -> None:
        """The counts are running totals. One that is left out, or makes no sense, keeps its earlier value."""
        usage = {
            name: int(value) if isinstance(value, float) else value
            for name, value in (reported or {}).items()
            if (_is_count(value) if name.endswith("_tokens") else value is not None)
        }
        if not _counts_a_prompt(usage):  # no prompt is empty, so these zeros mean "not counted"
            usage = {name: value for name, value in usage.items() if name not in _PROMPT_COUNTS}
        self._usage = self._usage | usage
        self._output_counted |= final and bool(usage.get("output_tokens"))

    def _start(self, index: int | None, block: Block) -> _Draft:
        self._begun = True
        self.characters += sum(len(str(block.get(name) or "")) for name in ("text", "thinking", "input"))
        self._drafts.append(draft := _Draft(block))
        self._by_index[index] = draft
        return draft

    def _extend(self, index: int | None, delta: Event) -> None:
        kind, name = _DELTAS[delta["type"]]
        draft = self._by_index.get(index)
        if draft is None or (kind != "tool_use" and draft.block["type"] != kind):
            draft = self._start(index, {"type": kind})
        draft.parts[name].append(part := delta.get(name) or "")
        self.characters += 0 if name == "signature" else len(part)

    def _end(self, ending: Event) -> None:
        if self.stop_reason:
            return
        blocks = [self._finished(draft) for draft in self._drafts]
        self.text = "\n\n".join(b["text"] for b in blocks if b["type"] == "text" and not _is_blank(b))
        self.content = _without_blank_text(blocks)
        self._begun, self.stop_details = True, ending.get("stop_details")
        self.stop_reason = ending.get("stop_reason") or ("tool_use" if self.calls else "end_turn")

    def _finished(self, draft: _Draft) -> Block:
        block = draft.block
        for name, parts in draft.parts.items():
            block[name] = (block.get(name) or "") + "".join(parts)
        if block["type"] == "tool_use":
            block["id"] = block.get("id") or f"call_{id(draft):x}"
            block["name"] = block.get("name") or "unnamed"
            block["input"] = self._input_of(block["id"], block.pop("partial_json", "") or block.get("input"))
        return block

    def _input_of(self, call: str, given: object) -> dict[str, Any]:
        if isinstance(given, dict):
            return given
        try:
            return msgspec.json.decode(str(given or "{}"), type=dict[str, Any])
        except (msgspec.DecodeError, RecursionError):
            self.malformed[call] = str(given)
            return {}


def _tokens_in(request: bytes) -> int:
    text, attachments = _ATTACHMENT.subn(b"", request)
    return len(text) // CHARACTERS_IN_A_TOKEN + attachments * _TOKENS_IN_A_PICTURE


def _is_count(value: object) -> bool:
    return isinstance(value, int | float) and value >= 0


def _counts_a_prompt(usage: dict[str, Any]) -> bool:
    return any(usage.get(name) for name in _PROMPT_COUNTS)


def _is_blank(block: Block) -> bool:
    return block["type"] == "text" and not (block.get("text") or "").strip()


def _without_blank_text(blocks: list[Block]) -> list[Block]:
    """The API sometimes sends a blank text block, but refuses a request that holds one.

    It also refuses two thinking blocks that have become neighbours, so a placeholder keeps those apart.
    """
    kept: list[Block] = []
    after_blank = False
    for block in blocks:
        if not _is_blank(block):
            if after_blank and kept and kept[-1]["type"] in _THINKING and block["type"] in _THINKING:
                kept.append({"type": "text", "text": _PLACEHOLDER})
            kept.append(block)
        after_blank = _is_blank(block)
    return kept
