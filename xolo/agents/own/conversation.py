"""Rebuilds a program's transcript from its requests and their responses."""

import threading
from collections.abc import Iterator
from typing import Any

from xolo.model.recorder import Recorder
from xolo.model.transcript import Step
from xolo.provider.proxy.request import Request
from xolo.provider.stream import Block, Response

MESSAGE = "Message"
"""Stands as the tool for what a program tells the model outside any call, such as a file that it pasted."""


class Transcriber:
    """Each request repeats the conversation so far, so only what is new in it is recorded."""

    def __init__(self, recorder: Recorder, brief: str) -> None:
        self._recorder = recorder
        self._texts = {"", brief.strip()}
        self._unanswered: dict[str, str] = {}
        """The tool of each call whose result has not come, by the call's id."""
        self._lock = threading.Lock()

    def asked(self, request: Request) -> None:
        said = (_blocks(turn.content) for turn in request.messages if turn.role != "assistant")
        with self._lock:
            for block in _blocks(request.system) + [block for blocks in said for block in blocks]:
                for step in self._new_steps(block):
                    self._recorder.add(step)

    def answered(self, response: Response) -> None:
        with self._lock:
            for block in response.content:
                if block.get("thinking"):
                    self._recorder.add(Step("thinking", block["thinking"]))
            if response.text:  # no reply, since the owner sees only what the program prints
                self._recorder.add(Step("remark", response.text))
            for call in response.calls:
                self._unanswered[call["id"]] = call["name"]
                self._recorder.add(Step("call", tool=call["name"], call=call["id"], arguments=call["input"]))

    def _new_steps(self, block: Block) -> Iterator[Step]:
        if block.get("type") == "tool_result":
            if tool := self._unanswered.pop(call := str(block.get("tool_use_id")), None):
                text = "\n".join(map(_text, _blocks(block.get("content"))))
                yield Step("result", text, tool, call, failed=bool(block.get("is_error")))
        elif (text := _text(block).strip()) not in self._texts:
            self._texts.add(text)
            call = f"message-{len(self._texts)}"
            yield Step("call", tool=MESSAGE, call=call, arguments={})
            yield Step("result", text, MESSAGE, call)


def _blocks(content: Any) -> list[Block]:
    if isinstance(content, list):
        return [block for block in content if isinstance(block, dict)]
    return [{"type": "text", "text": content}] if isinstance(content, str) else []


def _text(block: Block) -> str:
    match block:
        case {"text": str(text)} | {"source": {"type": "text", "data": str(text)}}:
            return text
    return f"[{block.get('type')}]"
