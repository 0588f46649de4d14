"""A response of the Messages API, put together from the events of its stream.

The SDK's own helper builds a typed snapshot for each event, which costs more than the rest of a run,
and it raises on a tool's malformed input, which the model must be told about instead.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec.structs import replace

from xolo.model.transcript import Usage
from xolo.pricing.cost import usage_from

Block = dict[str, Any]
"""A content block, as the API gives it and takes it back."""

SIDE_CALL = "side call"
"""The `subagent` of usage that is no agent's turn, such as a hook's request, a title or a compaction."""
# For each kind of delta, the field that it adds to.
_DELTA_FIELDS = {
    "text_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "signature",
    "input_json_delta": "partial_json",
}
# See https://platform.claude.com/docs/en/build-with-claude/refusals-and-fallback/pricing
FREE_REFUSALS = (None, "cyber", "cryptanalysis", "general_harms")


class EventSplitter:
    """Splits a stream of server-sent events, which may arrive in pieces of any size."""

    def __init__(self) -> None:
        self._partial_line = b""
        self._data: list[bytes] = []

    def feed(self, chunk: bytes) -> Iterator[bytes]:
        """The data of each event that this piece completes. A blank line ends an event."""
        *lines, self._partial_line = (self._partial_line + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                self._data.append(line.removeprefix(b"data:"))
            elif not line.strip():
                data, self._data = b"".join(self._data).strip(), []
                if data:
                    yield data


@dataclass
class Response:
    model: str = ""
    content: list[Block] = field(default_factory=list)
    stop_reason: str | None = None
    """None until the stream has come to its end."""
    stop_details: dict[str, Any] | None = None
    usage: dict[str, Any] = field(default_factory=dict)
    """The latest figures that the stream gave."""
    malformed: dict[str, str] = field(default_factory=dict)
    """The raw input of each call whose input was not a JSON object, by the call's id."""
    _open: dict[int, Block] = field(default_factory=dict)
    _parts: dict[int, dict[str, list[str]]] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return "\n\n".join(block["text"] for block in self.content if block["type"] == "text")

    @property
    def calls(self) -> list[Block]:
        return [block for block in self.content if block["type"] == "tool_use"]

    @property
    def is_billed(self) -> bool:
        """A refusal that comes before any output reports its tokens, but most kinds are free."""
        at_once = self.stop_reason == "refusal" and not self.usage.get("output_tokens")
        return bool(self.usage) and not (
            at_once and (self.stop_details or {}).get("category") in FREE_REFUSALS
        )

    def used(self, subagent: str | None = None) -> Usage:
        """What the stream has reported so far."""
        cut = not self.stop_reason  # read first, since another thread may still be adding events
        usage = usage_from(self.model, self.usage, subagent)
        return replace(usage, cut=True) if cut else usage

    def add(self, event: dict[str, Any]) -> None:
        match event["type"]:
            case "content_block_delta" if name := _DELTA_FIELDS.get(event["delta"]["type"]):
                self._parts[event["index"]][name].append(event["delta"][name])
            case "content_block_start":
                self._open[event["index"]] = event["content_block"]
                self._parts[event["index"]] = defaultdict(list)
            case "message_start":
                self.model, self.usage = event["message"]["model"], event["message"]["usage"]
            case "message_delta":
                # The counts are running totals. One that is left out keeps its earlier value.
                self.usage = self.usage | {k: v for k, v in event["usage"].items() if v is not None}
                self.stop_reason = event["delta"].get("stop_reason")
                self.stop_details = event["delta"].get("stop_details")
                self._close_blocks()

    def _close_blocks(self) -> None:
        for index, block in self._open.items():
            for name, parts in self._parts[index].items():
                block[name] = (block.get(name) or "") + "".join(parts)
            if arguments := block.pop("partial_json", ""):
                try:
                    block["input"] = msgspec.json.decode(arguments, type=dict[str, Any])
                except (msgspec.DecodeError, RecursionError):
                    self.malformed[block["id"]] = arguments
            # The API sometimes sends a blank text block, but rejects a request that contains one.
            if block["type"] != "text" or block["text"].strip():
                self.content.append(block)
        self._open.clear()
