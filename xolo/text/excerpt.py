"""The start and the end of an output that may be too long to hold."""

from generator.text import decode

_CONTINUATIONS = bytes(range(0x80, 0xC0))
_LEADS = bytes(range(0xC0, 0x100))


class Excerpt:
    def __init__(self, keep: int) -> None:
        self._half = keep // 2
        self._head = self._tail = b""
        self.size = 0

    def add(self, data: bytes) -> None:
        self.size += len(data)
        room = self._half - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:])[-self._half :]

    def text(self) -> str:
        if not (left_out := self.size - len(self._head) - len(self._tail)):
            return decode(self._head + self._tail)
        # Drop a character that the cut split, or `decode` would not recognise the text as UTF-8.
        head, tail = self._head.rstrip(_CONTINUATIONS).rstrip(_LEADS), self._tail.lstrip(_CONTINUATIONS)
        return f"{decode(head)}\n[... {left_out:,} bytes left out ...]\n{decode(tail)}"
