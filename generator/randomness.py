"""Randomness that is the same on every machine and Python version."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class SeededRandom:
    """Built on `Random.random` alone, the one method whose sequence Python promises to keep."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._random = random.Random(label).random

    def fork(self, label: str) -> "SeededRandom":
        """A separate sequence for one job, whatever has been drawn so far."""
        return SeededRandom(f"{self._label}/{label}")

    def between(self, low: int, high: int, step: int = 1) -> int:
        """Both ends included."""
        return low + step * int(self._random() * ((high - low) // step + 1))

    def chance(self, percent: int) -> bool:
        return self._random() * 100 < percent

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._random() * len(options))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random())

    def digits(self, count: int) -> str:
        """At most 15: one draw holds no more digits."""
        return f"{self.between(0, 10**count - 1):0{count}}"

    def uuid(self) -> str:
        a, b, c = (f"{self.between(0, 16**12 - 1):012X}" for _ in range(3))
        return f"{a[:8]}-{a[8:]}-4{b[:3]}-{self.pick('89AB')}{b[3:6]}-{c}"
