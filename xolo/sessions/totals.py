"""Claude Code's running totals by model: in a `result`, and in a session file's `cost-state` line."""

import datetime
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal

from msgspec import Struct, field
from msgspec.structs import replace

from xolo.model.transcript import Summed, Usage
from xolo.pricing.cost import ApiUsage, Count, counts_of, price
from xolo.pricing.models import without_context_size, without_date

SIDE_CALLS = "side call"
"""Stands for the subagent of what no line records: a title, a compaction, a web search."""
# Claude Code adds up in floating point. No price has this many decimals.
_PLACES = 12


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
    """`guessed`: Claude Code met a model that it has no price for, and took another's."""
    main = last_prompt.usage("unnamed model", day)
    if not models:
        return [replace(main, summed=Summed())]
    totals = []
    for name, total in models.items():
        writes, hour = total.cache_creation_input_tokens, total.hour_writes
        # Older versions give the lifetimes of the main agent's writes only.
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
            subagent=SIDE_CALLS,
            day=day,
            summed=Summed(reported, mixed=bool(main.terms) or (hour is None and writes > 0)),
        )
        totals.append(usage)
    return totals


def size_of(totals: Iterable[Usage]) -> int:
    return sum(sum(counts_of(total)) for total in totals)


def unrecorded_usage(totals: Iterable[Usage], responses: Iterable[Usage], *, mixed: bool) -> Iterator[Usage]:
    """What the totals hold besides these responses."""
    # A total goes by the name that was asked for, and a response by the one that answered.
    counted, recorded = _by_model(totals), _by_model(responses)
    if not recorded.keys() <= counted.keys():
        return  # a gateway renamed a model, so its responses would be counted twice
    for model, parts in counted.items():
        known = recorded.get(model, [])
        fresh, output, read, minutes, hour, searches = (
            max(whole - part, 0) for whole, part in zip(_added(parts), _added(known), strict=True)
        )
        if not any((fresh, output, read, minutes, hour, searches)):
            continue
        sums = [part.summed or Summed() for part in parts]
        figures = [each.reported_usd for each in sums if each.reported_usd is not None]
        paid = price(known).cost_usd
        rest = (
            max(sum(figures) - paid, Decimal(0)) if paid is not None and len(figures) == len(sums) else None
        )
        yield replace(
            parts[0],
            input=fresh,
            output=output,
            cache_read=read,
            cache_write_5m=minutes,
            cache_write_1h=hour,
            web_searches=searches,
            summed=Summed(rest, mixed=mixed or any(each.mixed for each in sums)),
        )


def _by_model(usages: Iterable[Usage]) -> dict[str, list[Usage]]:
    by_name: dict[str, list[Usage]] = {}
    for usage in usages:
        by_name.setdefault(usage.model, []).append(usage)
    by_model: dict[str, list[Usage]] = {}
    for name, group in by_name.items():
        by_model.setdefault(without_date(name), []).extend(group)
    return by_model


def _added(usages: list[Usage]) -> list[int]:
    return [
        sum(usage.input for usage in usages),
        sum(usage.output for usage in usages),
        sum(usage.cache_read for usage in usages),
        sum(usage.cache_write_5m for usage in usages),
        sum(usage.cache_write_1h for usage in usages),
        sum(usage.web_searches for usage in usages),
    ]
