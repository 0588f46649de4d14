"""Claude Code's running totals by model: in a `result`, and in a session file's `cost-state` line."""

import datetime
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cache

from msgspec import Struct, field
from msgspec.structs import replace

from xolo.model.transcript import Summed, Usage
from xolo.pricing.cost import ApiUsage, Count, counts_of, price
from xolo.pricing.models import without_context_size, without_date
from xolo.provider.stream import SIDE_CALL

# Claude Code adds up in floating point. No price has this many decimals.
_PLACES = 12
_COUNTS = ("input", "output", "cache_read", "cache_write_5m", "cache_write_1h", "web_searches")


class ModelTotal(Struct, rename="camel", gc=False):
    input_tokens: Count = 0
    output_tokens: Count = 0
    cache_read_input_tokens: Count = 0
    cache_creation_input_tokens: Count = 0
    hour_writes: Count | None = field(default=None, name="cacheCreationEphemeral1hInputTokens")
    web_search_requests: Count = 0
    usd: float | None = field(default=None, name="costUSD")
    cost_basis: str | None = None


def totals_of(
    models: Mapping[str, ModelTotal], last_prompt: ApiUsage, day: datetime.date, *, guessed: bool
) -> list[Usage]:
    """One `Usage` for each model. `guessed` means that Claude Code priced an unknown model as another."""
    main = last_prompt.usage("unnamed model", day)
    if not models:
        return [replace(main, summed=Summed())]
    totals = []
    for name, total in models.items():
        writes, hour = total.cache_creation_input_tokens, total.hour_writes
        # Older versions split cache writes into 5-minute and 1-hour ones only for the main agent.
        if hour is None and (writes == main.cache_write_5m + main.cache_write_1h or not main.cache_write_1h):
            hour = main.cache_write_1h
        usd = None if guessed or total.cost_basis == "unknown" else total.usd
        reported = None if usd is None else Decimal(f"{usd:.{_PLACES}f}")
        usage = Usage(
            model=without_context_size(name),
            input=total.input_tokens,
            output=total.output_tokens,
            cache_read=total.cache_read_input_tokens,
            cache_write_5m=max(writes - (hour or 0), 0),
            cache_write_1h=hour or 0,
            web_searches=total.web_search_requests,
            subagent=SIDE_CALL,
            day=day,
            summed=Summed(reported, mixed=bool(main.terms) or (hour is None and writes > 0)),
        )
        totals.append(usage)
    return totals


def size_of(totals: Iterable[Usage]) -> int:
    return sum(sum(counts_of(total)) for total in totals)


def unrecorded_usage(
    totals: Iterable[Usage], responses: Iterable[Usage], *, mixed: bool
) -> list[Usage] | None:
    """The usage in the totals that these responses do not account for, by model. None if unknown."""
    # Totals use the requested model name, and responses the name that answered, which may add a date.
    counted, recorded = _by_model(totals), _by_model(responses)
    if not recorded.keys() <= counted.keys():
        return None  # a gateway renamed a model, so its responses would be counted twice
    unrecorded = []
    for model, parts in counted.items():
        known = recorded.get(model, [])
        extra = {name: max(_sum_of(name, parts) - _sum_of(name, known), 0) for name in _COUNTS}
        if not any(extra.values()):
            continue
        sums = [part.summed or Summed() for part in parts]
        figures = [each.reported_usd for each in sums if each.reported_usd is not None]
        paid = price(known).cost_usd
        rest = (
            max(sum(figures) - paid, Decimal(0)) if paid is not None and len(figures) == len(sums) else None
        )
        summed = Summed(rest, mixed=mixed or any(each.mixed for each in sums))
        unrecorded.append(replace(parts[0], **extra, summed=summed))
    return unrecorded


def _by_model(usages: Iterable[Usage]) -> dict[str, list[Usage]]:
    by_model: dict[str, list[Usage]] = {}
    undated = cache(without_date)
    for usage in usages:
        by_model.setdefault(undated(usage.model), []).append(usage)
    return by_model


def _sum_of(count: str, usages: list[Usage]) -> int:
    return sum(getattr(usage, count) for usage in usages)
