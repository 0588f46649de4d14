"""The part of `xolo show` that says which skills, commands, hooks and subagents fired."""

from collections.abc import Sequence

from xolo.reporting import figures
from xolo.reporting.terminal.layout import paragraph
from xolo.reporting.wording import phrase
from xolo.review.used import PartUse
from xolo.text.numbers import count


def used_text(parts: Sequence[PartUse]) -> str:
    """Empty if the harness has no such part and none fired."""
    lines = [paragraph(f"{part.name}: {_outcome(part)}", f"  {part.kind:<9}") for part in parts]
    return "\n".join([phrase("used", "heading"), *lines]) if lines else ""


def _outcome(part: PartUse) -> str:
    if part.fired is False:
        return phrase("used", "never")
    if part.kind == "hook":
        calls = count(part.times, "call") if part.times else None
        if part.fired is None:
            return phrase("used", "silent_on", calls=calls) if calls else phrase("used", "silent")
        fired = phrase("used", "fired_on", calls=calls) if calls else phrase("used", "fired")
        return fired + (phrase("used", "blocked", calls=part.blocked) if part.blocked else "")
    fired = (
        phrase("used", "fired_times", times=part.times) if part.times > 1 else phrase("used", "fired_once")
    )
    if part.kind == "subagent":
        fired += phrase("used", "cost", cost=figures.paid(part.cost) if part.cost else "unknown")
    return fired
