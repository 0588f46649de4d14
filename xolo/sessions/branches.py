"""Finds the turns that the user took back with `/rewind`.

Rewinding removes nothing from the file. The next prompt just follows an earlier line, so two prompts then
follow the same message. Walking back from the last line would lose more than that, because parallel calls
fork the chain of parents too, and compactions and crashes break it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import UNSET

from xolo.sessions import markup
from xolo.sessions.lines import Message, SessionLine, TurnPosition


@dataclass(eq=False)
class _BranchTurn:
    previous: "_BranchTurn | None"
    follows: object
    """The message before its prompt. Turns that share it are alternatives."""
    last: int
    """The position of the last line in it, or in a turn that carries on from it."""


def abandoned(lines: Sequence[SessionLine]) -> list[bool]:
    """For each line of a session's own file, whether it is in a turn that was rewound."""
    turns: list[_BranchTurn] = []
    turn_at: list[_BranchTurn | None] = []
    turn_of: dict[object, _BranchTurn | None] = {}
    message_at: dict[object, object] = {}
    """For each line, the nearest message at or before it: notices and attachments may be skipped."""
    turn, compactions, numbered, answered = None, 0, False, False
    for position, line in enumerate(lines):
        if line.uuid is None or line.parent_uuid is UNSET:
            turn_at.append(None)
            continue
        # After a rewind to the very first prompt, the next one still has a parent, but is numbered 1 again.
        restarts = answered and line.turn_position == TurnPosition(1) and _is_prompt(line)
        numbered |= line.turn_position is not None
        answered |= numbered and line.type == "assistant"
        parent = None if restarts else line.parent_uuid
        follows = message_at.get(parent, parent)
        turn = turn_of.get(parent, turn)
        compactions += line.subtype == "compact_boundary"
        if _is_prompt(line):
            # After a compaction, Claude Code may name a parent from long before it.
            turns.append(turn := _BranchTurn(turn if parent else None, (compactions, follows), position))
        elif turn:
            turn.last = position
        turn_at.append(turn)
        turn_of[line.uuid] = turn
        message_at[line.uuid] = line.uuid if line.message and not line.is_meta else follows
    rewound = _rewound(turns)
    return [each in rewound for each in turn_at]


def _rewound(turns: Sequence[_BranchTurn]) -> set[_BranchTurn]:
    for turn in reversed(turns):
        if turn.previous:
            turn.previous.last = max(turn.previous.last, turn.last)
    live = {turn.follows: turn for turn in sorted(turns, key=lambda turn: turn.last)}
    rewound: set[_BranchTurn] = set()
    for turn in turns:
        if live[turn.follows] is not turn or turn.previous in rewound:
            rewound.add(turn)
    return rewound


def _is_prompt(line: SessionLine) -> bool:
    if line.type != "user" or line.subagent or line.is_meta or line.is_compact_summary:
        return False
    blocks = line.message.blocks if isinstance(line.message, Message) else []
    if any(block.type == "tool_result" for block in blocks):
        return False
    return markup.classify("\n".join(block.text for block in blocks)).kind in ("words", "command", "shell")
