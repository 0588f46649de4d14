"""Reads a response's token counts while it is relayed, and charges for it exactly once."""

import threading

import msgspec

from xolo.model.recorder import Recorder
from xolo.provider.stream import EventSplitter, Response


class Meter:
    def __init__(self, recorder: Recorder, subagent: str | None, *, streamed: bool) -> None:
        self.complete = False
        self.subagent = subagent
        self._recorder, self._streamed = recorder, streamed
        self._response = Response()
        self._splitter = EventSplitter()
        self._charged = False
        self._lock = threading.Lock()

    @property
    def stop_reason(self) -> str | None:
        return self._response.stop_reason

    def read(self, chunk: bytes) -> None:
        """Call before passing a chunk on, so that a response is charged before the next is asked for.

        A response that is not streamed must come as one chunk.
        """
        if self._streamed:
            for data in self._splitter.feed(chunk):
                if b'"message_' in data:  # the other events say nothing of cost, so they are not decoded
                    self._note(data)
        else:
            self._note(chunk)
        if self.complete:
            self.settle()

    def settle(self) -> None:
        """Charge for what the API has reported so far. The end of a run calls this from another thread."""
        with self._lock:
            if self._response.is_billed and not self._charged:
                self._charged = True
                self._recorder.charge(self._response.used(self.subagent))

    def _note(self, data: bytes) -> None:
        match event := msgspec.json.decode(data):
            case {"type": "message_start" | "message_delta"}:
                self._response.add(event)
            case {"type": "message_stop"}:
                self.complete = True
            case {"type": "message", "model": model, "usage": usage}:
                stop = {name: event.get(name) for name in ("stop_reason", "stop_details")}
                self._response, self.complete = Response(model=model, usage=usage, **stop), True
