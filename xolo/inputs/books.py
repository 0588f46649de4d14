"""Books held in memory, so that a sweep builds each set once and no run can touch the original."""

import functools
import threading
from typing import NamedTuple

from traps.key import Key
from traps.recipe import Recipe


class BookFiles(NamedTuple):
    files: dict[str, bytes]
    key: Key


def build_books(recipe: Recipe) -> BookFiles:
    from traps.planting import files_and_key

    return BookFiles(*files_and_key(recipe))


class BooksCache:
    """A sweep goes seed by seed, so only the last few sets are kept."""

    def __init__(self, size: int) -> None:
        self._books = functools.lru_cache(maxsize=size)(build_books)
        self._lock = threading.Lock()

    def books(self, recipe: Recipe) -> BookFiles:
        with self._lock:
            return self._books(recipe)
