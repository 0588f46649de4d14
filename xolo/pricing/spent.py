"""What stored runs cost together. A forked session's cost includes its history, which was paid for once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from xolo.model.run import Cost, Run
from xolo.model.transcript import Usage
from xolo.pricing.cost import price, repriced, total


def inherited_costs(responses: Iterable[Usage]) -> tuple[tuple[str, Cost], ...]:
    copied = defaultdict(list)
    for usage in responses:
        if usage.copied_from:
            copied[usage.copied_from].append(usage)
    return tuple((origin, price(each)) for origin, each in copied.items())


def repriced_run(run: Run, responses: list[Usage]) -> Run:
    cost = repriced(run.cost, responses)
    return run if cost == run.cost else replace(run, cost=cost, inherited=inherited_costs(responses))


def total_spent(runs: Iterable[Run]) -> Cost:
    return total(unshared_costs(list(runs)))


def unshared_costs(runs: Sequence[Run]) -> list[Cost]:
    """Each run's cost, without the history that another of these runs accounts for."""
    counted = {run.id: _without(run.cost, [part for _, part in run.inherited]) for run in runs}
    costs = []
    for run in runs:
        shared = []
        for origin, part in run.inherited:
            # Both are beginnings of one session, so they share the shorter.
            shorter, counted[origin] = sorted([counted.get(origin, Cost()), part], key=_tokens)
            shared.append(shorter)
        costs.append(_without(run.cost, shared))
    return costs


def _tokens(cost: Cost) -> int:
    return cost.input_tokens + cost.output_tokens + cost.cache_read_input_tokens


def _without(cost: Cost, parts: list[Cost]) -> Cost:
    if not parts:
        return cost
    less = total(parts)
    return replace(
        cost,
        cost_usd=cost.cost_usd and cost.cost_usd - (less.cost_usd or 0),
        input_tokens=cost.input_tokens - less.input_tokens,
        output_tokens=cost.output_tokens - less.output_tokens,
        cache_read_input_tokens=cost.cache_read_input_tokens - less.cache_read_input_tokens,
        cache_creation_input_tokens=cost.cache_creation_input_tokens - less.cache_creation_input_tokens,
    )
