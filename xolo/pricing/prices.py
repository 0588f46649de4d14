"""What a model charges: from the user's prices file, or else from the genai-prices table."""

import datetime
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from generator.errors import InputError
from xolo.files.places import data_folder
from xolo.files.user_toml import parse_toml
from xolo.model.transcript import Term
from xolo.pricing.models import without_date

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider, TieredPrices

# Anthropic's surcharge on every kind of token. The table does not carry it.
US_ONLY = Decimal("1.1")
VARIANTS = {"fast": {"speed": "fast"}, "batch": {"processing": "batch"}}


class Rates(Struct, frozen=True, forbid_unknown_fields=True):
    """Dollars for a million tokens, or for a thousand searches. None is unknown."""

    input: Decimal
    output: Decimal
    cache_read: Decimal | None = None
    cache_write_5m: Decimal | None = None
    cache_write_1h: Decimal | None = None
    web_searches: Decimal | None = None

    def __post_init__(self) -> None:
        if not all(rate is None or (rate.is_finite() and rate >= 0) for rate in astuple(self)):
            raise ValueError("A price must be a number, zero or more")


Tariff = dict[int, Rates]
"""Rates by the size of prompt above which they apply, largest first. Empty if the price is unknown."""


def prices_file() -> Path:
    return data_folder() / "prices.toml"


def price_name(model: str, terms: tuple[Term, ...]) -> str:
    """The heading of a price in the user's file: "claude-opus-5-6", or "claude-opus-5-6 fast"."""
    return " ".join([model, *(term for term in terms if term in VARIANTS)])


def tariffs(own: Mapping[str, Rates]) -> Callable[[str, tuple[Term, ...], datetime.date | None], Tariff]:
    """A look-up by model, terms and day, in which the user's own prices come first."""

    @cache
    def tariff(model: str, terms: tuple[Term, ...], day: datetime.date | None) -> Tariff:
        rates = own_rates(own, model, terms)
        found = {0: rates} if rates else _listed(model, terms, day or today())
        return {size: _in_us(rates) for size, rates in found.items()} if "us" in terms else found

    return tariff


def own_rates(own: Mapping[str, Rates], model: str, terms: tuple[Term, ...]) -> Rates | None:
    names = (price_name(name, terms).lower() for name in (model, without_date(model)))
    return next((own[name] for name in names if name in own), None)


def today() -> datetime.date:
    return datetime.datetime.now(datetime.UTC).date()


def dearest_rates() -> Rates:
    """For each kind of token, the most that any model is known to charge."""
    known = [rates for model in _provider().models for rates in _listed(model.id, (), today()).values()]
    with suppress(InputError):  # the file may have been broken while a sweep was under way
        known += user_prices().values()
    kinds = zip(*map(astuple, known), strict=True)
    return Rates(*(max(rate or Decimal(0) for rate in kind) for kind in kinds))


def user_prices() -> dict[str, Rates]:
    path = prices_file()
    return _parse_user_prices(path, path.read_bytes()) if path.exists() else {}


@lru_cache(maxsize=1)
def _parse_user_prices(path: Path, content: bytes) -> dict[str, Rates]:
    advice = 'Under a heading such as ["claude-sonnet-5-6"], give lines such as input = 2.5 for: '
    advice += ", ".join(Rates.__struct_fields__)
    try:
        headings = parse_toml(content, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"Cannot read the prices in {path}: {error}. {advice}.") from error
    prices = {}
    for name, rates in headings.items():
        try:
            prices[name.strip().lower()] = msgspec.convert(rates, Rates)
        except msgspec.ValidationError as error:
            raise InputError(f"Cannot read the price of {name} in {path}: {error}. {advice}.") from error
    return prices


@cache
def _listed(model: str, terms: tuple[Term, ...], day: datetime.date) -> Tariff:
    if (entry := _entry(model)) is None:
        return {}
    moment = datetime.datetime.combine(day, datetime.time(), datetime.UTC)
    context = {name: value for term in terms for name, value in VARIANTS.get(term, {}).items()}
    prices = entry.get_prices(moment, context)
    if context and prices == entry.get_prices(moment):
        return {}  # the table lacks the variant, and would fall back on the standard price
    listed = {
        "input": prices.input_mtok,
        "output": prices.output_mtok,
        "cache_read": prices.cache_read_mtok,
        "cache_write_5m": prices.cache_write_5m_mtok or prices.cache_write_mtok,
        "cache_write_1h": prices.cache_write_1h_mtok,
        "web_searches": prices.web_searches_kcount,
    }
    steps = {kind: _steps(price) for kind, price in listed.items() if price is not None}
    sizes = sorted({size for prices in steps.values() for size in prices}, reverse=True)
    return {
        size: Rates(**{kind: by[max(s for s in by if s <= size)] for kind, by in steps.items()})
        for size in sizes
    }


def _entry(model: str) -> "ModelInfo | None":
    """A model's entry in the table of whoever sells it under this form of id."""
    if "anthropic." in model:  # Bedrock, as in "us.anthropic.claude-sonnet-5-6"
        return _provider("aws").find_model(model.rpartition("/")[2])
    return _provider().find_model(model.removeprefix("anthropic/"))  # gateways put the maker first


def _provider(name: str = "anthropic") -> "Provider":
    from genai_prices.data_snapshot import get_snapshot

    return get_snapshot().find_provider(None, name, None)


def _steps(price: "Decimal | TieredPrices") -> dict[int, Decimal]:
    if isinstance(price, Decimal):
        return {0: price}
    return {0: price.base} | {tier.start: tier.price for tier in price.tiers}


def _in_us(rates: Rates) -> Rates:
    raised = Rates(*(rate and rate * US_ONLY for rate in astuple(rates)))
    return replace(raised, web_searches=rates.web_searches)
