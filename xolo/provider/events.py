"""Reads the events in a response's body, which may arrive in pieces of any size."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec

Event = dict[str, Any]

_END_MARK = b"[DONE]"  # OpenAI's, which some gateways pass on
_decode = msgspec.json.Decoder(Event).decode


def is_streamed(headers: Mapping[str, str]) -> bool:
    """A server may send the whole message at once, even when it was asked for a stream."""
    return "json" not in headers.get("content-type", "")


def with_events(chunks: Iterable[bytes], *, streamed: bool) -> Iterator[tuple[bytes, list[Event]]]:
    """Each piece of a body, with the events that it completes. A message that comes whole is one event."""
    if not streamed:
        body = b"".join(chunks)
        yield body, [_decode(body)]
        return
    splitter = _Splitter()
    for chunk in chunks:
        yield chunk, list(splitter.feed(chunk))
    if splitter.has_whole_lines:  # the last event may lack its blank line
        yield b"\n", list(splitter.feed(b"\n"))


class _Splitter:
    def __init__(self) -> None:
        self._partial_line = b""
        self._data: list[bytes] = []

    @property
    def has_whole_lines(self) -> bool:
        return bool(self._data)

    def feed(self, chunk: bytes) -> Iterator[Event]:
        """The server-sent events that this piece completes. A blank line ends an event."""
        *lines, self._partial_line = (self._partial_line + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                self._data.append(line.removeprefix(b"data:"))
            elif not line.strip():
                data, self._data = b"".join(self._data).strip(), []
                if data and data != _END_MARK:
                    yield _decode(data)
