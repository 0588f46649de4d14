"""Tells a text file from any other."""

import re

from generator.text import decode

_NEVER_TYPED = re.compile("[\x00-\x08\x0e-\x19]")
_OPENING = 4096


def is_binary(data: bytes) -> bool:
    # A PDF may be all printable characters.
    return data.startswith(b"%PDF-") or bool(_NEVER_TYPED.search(decode(data[:_OPENING])))
