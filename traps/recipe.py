"""The settings that determine a set of books."""

from typing import Literal

from msgspec import Struct

import generator

Level = Literal["classic", "hard"]
Language = Literal["en", "es"]


class Recipe(Struct, frozen=True, kw_only=True):
    """Equal recipes give equal records, on any machine."""

    seed: int
    level: Level = "classic"
    lang: Language = "en"
    traps: tuple[str, ...] | None = None
    """The traps to plant, in the catalogue's order. None plants them all."""
    invoices: int | None = None
    """About how many invoices. None takes the level's usual size."""
    version: int = generator.VERSION
    """The version of the generator that makes the books."""
