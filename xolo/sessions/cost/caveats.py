"""What a cost that was read from Claude Code's files may leave out."""

from generator.resources import resource
from xolo.model.run import Cost
from xolo.pricing.prices import prices_file
from xolo.sessions.cost.spending import Spending
from xolo.text.numbers import count


def spending_notes(spending: Spending, cost: Cost) -> list[str]:
    """Notes for the user on why the true cost may differ from this one."""
    notes = [
        f"Left out: {count(lines, 'damaged line')} of {path}. The true cost may be higher."
        for path, lines in spending.damaged.items()
    ]
    if ignored := spending.ignored:
        notes.append(
            f"Left out: {count(len(ignored), 'file')} with no transcript, such as {ignored[0].name}."
        )
    wording = resource("xolo.sessions.cost", "caveats.toml", dict[str, str])
    notes += [note for gap, note in wording.items() if gap in spending.gaps]
    if spending.may_hold_refusals:
        notes.append(
            "Claude Code's totals may include requests that a model refused. The API bills few of those, "
            "so the true cost may be lower."
        )
    return notes + unpriced_notes(cost)


def unpriced_notes(cost: Cost) -> list[str]:
    headings = ", ".join(f'["{name}"]' for name in cost.unpriced)
    return [f"A price is unknown. Add it to {prices_file()} under {headings}."] if headings else []
