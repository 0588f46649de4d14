"""Passages: blocks, each knowing what it stands under."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from xolo.grading.formats.blocks import BOLD, Block

_BODY = 10
_LATER_POINT = re.compile(r"([2-9]|\d\d)[.)] ")


@dataclass(slots=True, eq=False)
class Passage:
    source: str
    block: Block
    parent: "Passage | None"
    """The heading, lead-in, caption or bullet that it stands under."""


def outline(source: str, blocks: Iterable[Block]) -> Iterator[Passage]:
    open_: list[tuple[int, Passage]] = []
    before = ""
    introduced = False
    for block in blocks:
        # A colon introduces the next paragraph, and any more that are only entries in a list.
        introduced &= block.kind == "paragraph"
        rank = _rank(block) + introduced
        introduced = (introduced and block.is_fragment) or (
            block.kind == "paragraph" and block.text.endswith(":")
        )
        # A lead-in, or a line that only looks like a heading, governs one list or table and no further.
        moves_on = (before in ("item", "row") and rank == _BODY) or (before == "row" and block.opens_table)
        # Point 4 goes on from point 3, and does not stand under a paragraph that came between them.
        moves_on |= before == "paragraph" and bool(_LATER_POINT.match(block.text))
        while open_ and open_[-1][0] >= (min(rank, BOLD) if moves_on else rank):
            open_.pop()
        passage = Passage(source, block, open_[-1][1] if open_ else None)
        open_.append((rank, passage))
        before = block.kind
        yield passage


def _rank(block: Block) -> int:
    """A block stands under the nearest one before it of a lower rank."""
    if block.kind == "heading":
        return block.depth
    return _BODY + 2 * block.depth + (block.kind != "paragraph")
