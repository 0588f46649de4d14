"""The scorecard, cost and tokens of a run that has just ended."""

from xolo.model.run import Run
from xolo.reporting import figures
from xolo.reporting.terminal.scorecard import scorecard


def run_card(run: Run, *, reveal: bool) -> str:
    cost = run.cost
    verdict = (
        scorecard(run.grade, reveal=reveal, pointed=run.pointed)
        if run.grade
        else f"No score: {figures.score(run)}."
    )
    lines = [verdict, "", f"Cost: {figures.cost(run)}, in {figures.duration(run.seconds)}."]
    if not run.spec.scripted:
        lines += [
            f"Tokens: {cost.input_tokens:,} in, {cost.output_tokens:,} out, "
            f"{cost.cache_read_input_tokens:,} read from the cache, "
            f"{cost.cache_creation_input_tokens:,} written to it.",
            f"Turns: {run.turns}. Permissions asked: {run.asked}. Calls denied: {run.denied}.",
        ]
    return "\n".join([*lines, f"To look closer: xolo show {run.id}"])
