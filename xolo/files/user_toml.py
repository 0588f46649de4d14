"""TOML as people type and save it."""

import tomllib
from collections.abc import Callable
from typing import Any

from generator.text import decode

_AS_TYPED = str.maketrans("‘’“”„\xa0\u200b\ufeff\u2028", '\'\'"""   \n')


def parse_toml(data: bytes, parse_float: Callable[[str], object] = float) -> dict[str, Any]:
    """Raises `tomllib.TOMLDecodeError`."""
    text = decode(data)
    try:
        return tomllib.loads(text, parse_float=parse_float)
    except tomllib.TOMLDecodeError:
        # TextEdit and Word curl typed quotes. Straighten them only now: a valid file may have them in text.
        return tomllib.loads(text.translate(_AS_TYPED), parse_float=parse_float)
