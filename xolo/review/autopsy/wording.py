"""What the autopsy says, and the signs that it looks for. They live in wording.toml."""

from functools import cache
from typing import Literal

from msgspec import Struct

from generator.resources import resource

Phase = Literal["gather", "act", "check", "unknown"]


class Fix(Struct):
    text: str
    said_by: tuple[str, ...] = ()
    """Phrases that show that the instructions already hold it, in lower case and without accents."""


class Explanation(Struct):
    phase: Phase
    why: str
    fixes: tuple[str, ...]
    """Their names, in the order to try them."""


class Signs(Struct):
    """Lower-case phrases that show what happened in a step, such as that its output was cut."""

    cut: tuple[str, ...]
    picture: tuple[str, ...]
    unrecorded: tuple[str, ...]
    ocr: tuple[str, ...]
    many_files: tuple[str, ...]
    pdf_readers: tuple[str, ...]


class AutopsyWording(Struct):
    causes: dict[str, Explanation]
    fixes: dict[str, Fix]
    files: dict[str, str]
    signs: Signs


@cache
def load_wording() -> AutopsyWording:
    return resource("xolo.review.autopsy", "wording.toml", AutopsyWording)
