"""Reads a response while it is relayed, times it, and charges for it exactly once."""

import threading
from collections.abc import Callable, Iterable

from xolo.model.recorder import Recorder
from xolo.model.transcript import Usage
from xolo.provider.events import Event
from xolo.provider.stream import Response


class Meter:
    def __init__(
        self,
        recorder: Recorder,
        model: str,
        request: bytes,
        subagent: str | None,
        on_end: Callable[[Response], None],
    ) -> None:
        self.response = Response(model)
        self.subagent = subagent
        self._recorder, self._on_end = recorder, on_end
        self._timer = recorder.clock.begin_request()
        self._request = request
        self._settled = False
        self._lock = threading.Lock()

    def read(self, events: Iterable[Event]) -> None:
        """Call before passing the events on, so that a response is charged before the next is asked for."""
        for event in events:
            self.response.add(event)
            self._timer.received(self.response.characters)
            if self.response.stop_reason and event.get("type") in ("message_stop", "message"):
                self.settle()

    def settle(self, *, abandoned: bool = False) -> None:
        """Charge for what has arrived. The end of a run calls this from another thread.

        `abandoned`: the API took the request, so it may charge for a response of which nothing arrived.
        """
        with self._lock:
            if self._settled:
                return
            self._settled, response = True, self.response
            self._recorder.clock.end_request(self._timer, answered=bool(response.stop_reason))
            if response.is_billed:
                self._recorder.charge(response.used(self._request, self.subagent))
            elif abandoned and not response.stop_reason:
                self._recorder.charge(Usage(model=response.model, subagent=self.subagent, cut=True))
            self._request = b""  # a run keeps its meters, and each request holds the whole conversation
            if response.stop_reason:
                self._on_end(response)
