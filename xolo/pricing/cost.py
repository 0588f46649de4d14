"""What responses cost. Each is priced by itself, in Decimal, and nothing is rounded."""

import datetime
import sys
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from generator.errors import XoloError
from xolo.model.run import Cost, sum_if_known
from xolo.model.transcript import Term, Usage
from xolo.pricing.prices import (
    Rates,
    Tariff,
    dearest_rates,
    own_rates,
    price_name,
    tariffs,
    today,
    user_prices,
)

MILLION = 1_000_000
Count = Annotated[int, Meta(ge=0)]


class CacheWrites(Struct, frozen=True, gc=False):
    ephemeral_5m_input_tokens: Count | None = None
    ephemeral_1h_input_tokens: Count | None = None


class ServerTools(Struct, frozen=True, gc=False):
    web_search_requests: Count | None = None


class ApiUsage(Struct, frozen=True, gc=False):
    """The `usage` of a response, as the Messages API gives it."""

    input_tokens: Count | None = None
    output_tokens: Count | None = None
    cache_read_input_tokens: Count | None = None
    cache_creation_input_tokens: Count | None = None
    cache_creation: CacheWrites | None = None
    server_tool_use: ServerTools | None = None
    speed: str | None = None
    service_tier: str | None = None
    inference_geo: str | None = None

    @property
    def terms(self) -> tuple[Term, ...]:
        given: dict[Term, object] = {"fast": self.speed, "batch": self.service_tier, "us": self.inference_geo}
        return tuple(term for term, value in given.items() if value == term)

    def usage(self, model: str, day: datetime.date | None, subagent: str | None = None) -> Usage:
        writes, tools = self.cache_creation, self.server_tool_use
        hour = (writes and writes.ephemeral_1h_input_tokens) or 0
        minutes = (writes and writes.ephemeral_5m_input_tokens) or 0
        return Usage(
            model=sys.intern(model),
            input=self.input_tokens or 0,
            output=self.output_tokens or 0,
            cache_read=self.cache_read_input_tokens or 0,
            # A write whose lifetime is not stated has the API's default.
            cache_write_5m=max(minutes, (self.cache_creation_input_tokens or 0) - hour),
            cache_write_1h=hour,
            web_searches=(tools and tools.web_search_requests) or 0,
            subagent=subagent,
            day=day,
            terms=self.terms,
        )


def usage_from(model: str, api_usage: Mapping[str, Any], subagent: str | None = None) -> Usage:
    """What a response that has just arrived used."""
    return msgspec.convert(api_usage, ApiUsage).usage(model, today(), subagent)


def is_priced(model: str) -> bool:
    """Whether every kind of token that a run uses has a price."""
    sample = Usage(model=model, input=1, output=1, cache_read=1, cache_write_5m=1)
    return price([sample]).cost_usd is not None


def price(responses: Iterable[Usage]) -> Cost:
    return _priced(responses, user_prices())


def repriced(cost: Cost, responses: list[Usage]) -> Cost:
    """A stored cost under today's prices file. One from published prices stands, as it is what was paid."""
    if not responses:
        return cost  # it was not measured
    fresh = price(responses)
    if cost.cost_usd is None:
        return fresh
    # Release 0.1.0 did not mark a cost from the file, but such a cost differs from the published one.
    from_the_file = cost.own_prices or (fresh.own_prices and cost.cost_usd != _priced(responses, {}).cost_usd)
    return fresh if from_the_file and fresh.cost_usd is not None else cost


def _priced(responses: Iterable[Usage], own: Mapping[str, Rates]) -> Cost:
    tariff = tariffs(own)
    millionths, unpriced = Decimal(0), set()
    fresh = output = read = written = 0
    cut = own_prices = False
    for usage in responses:
        fresh += usage.input
        output += usage.output
        read += usage.cache_read
        written += usage.cache_write_5m + usage.cache_write_1h
        cut |= usage.cut or usage.uncounted
        if any(counts := counts_of(usage)):
            charge = _millionths(usage, counts, tariff(usage.model, usage.terms, usage.day))
            if charge is None:
                unpriced.add(price_name(usage.model, usage.terms))
            else:
                millionths += charge
                own_prices = own_prices or bool(own and own_rates(own, usage.model, usage.terms))
    return Cost(
        cost_usd=None if unpriced else _plain(millionths / MILLION),
        input_tokens=fresh,
        output_tokens=output,
        cache_read_input_tokens=read,
        cache_creation_input_tokens=written,
        unpriced=tuple(sorted(unpriced)),
        lower_bound=cut,
        own_prices=own_prices,
    )


def at_dearest_rates(usage: Usage) -> Decimal:
    """What a budget counts for a response with no known price. It is never shown as a cost."""
    millionths = _millionths(replace(usage, summed=None), counts_of(usage), {0: dearest_rates()})
    return (millionths or Decimal(0)) / MILLION


def total(costs: Iterable[Cost]) -> Cost:
    """The sum of these costs. Its dollars are unknown if those of any one are."""
    costs = list(costs)
    dollars = sum_if_known([cost.cost_usd for cost in costs])
    return Cost(
        cost_usd=None if dollars is None else _plain(dollars),
        input_tokens=sum(cost.input_tokens for cost in costs),
        output_tokens=sum(cost.output_tokens for cost in costs),
        cache_read_input_tokens=sum(cost.cache_read_input_tokens for cost in costs),
        cache_creation_input_tokens=sum(cost.cache_creation_input_tokens for cost in costs),
        unpriced=tuple(sorted({model for cost in costs for model in cost.unpriced})),
        lower_bound=any(cost.lower_bound for cost in costs),
        stated=any(cost.stated for cost in costs),
        own_prices=any(cost.own_prices for cost in costs),
    )


def counts_of(usage: Usage) -> tuple[int, int, int, int, int, int]:
    """All that is charged for, in the order of the fields of `Rates`."""
    u = usage
    return u.input, u.output, u.cache_read, u.cache_write_5m, u.cache_write_1h, u.web_searches


def _millionths(usage: Usage, counts: tuple[int, ...], tariff: Tariff) -> Decimal | None:
    fresh, output, read, minutes, hour, searches = counts
    prompt = fresh + read + minutes + hour
    for size in tariff:
        if prompt > size or size == 0:
            break
    else:
        return None
    if usage.summed and (usage.summed.mixed or size > 0):
        # A total does not say which rate each response had, so use the cost that was reported.
        reported = usage.summed.reported_usd
        return None if reported is None else reported * MILLION
    rates = tariff[size]
    charge = fresh * rates.input + output * rates.output
    for count, rate in (
        (read, rates.cache_read),
        (minutes, rates.cache_write_5m),
        (hour, rates.cache_write_1h),
        (searches * 1000, rates.web_searches),
    ):
        if count:
            if rate is None:
                return None
            charge += count * rate
    return charge


def _plain(dollars: Decimal) -> Decimal:
    """The same amount, without the trailing zeros that depend on how it was added up."""
    return Decimal(f"{dollars.normalize():f}")


def price_if_possible(responses: list[Usage]) -> Cost:
    """A price file that is broken while a sweep is under way must not lose what was paid for."""
    try:
        return price(responses)
    except XoloError:
        return Cost(cost_usd=None, unpriced=tuple(sorted({usage.model for usage in responses})))
