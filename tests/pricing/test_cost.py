import datetime
from decimal import Decimal

import genai_prices
import pytest
from genai_prices.data import providers
from hypothesis import given
from hypothesis import strategies as st

from generator.errors import InputError
from tests.loopback import usage
from xolo.model.transcript import Usage
from xolo.pricing.cost import is_priced, price, total, usage_from
from xolo.pricing.prices import prices_file

OPUS, HAIKU = "claude-opus-5-6", "claude-haiku-5-5"
MILLION = 1_000_000
LISTED = [
    model.id
    for provider in providers
    for model in provider.models
    if provider.id == "anthropic"
    and model.is_match(model.id)
    and not model.id.startswith(("claude-2", "claude-v"))
]
tokens = st.integers(0, 150_000)


def dollars(model=OPUS, **fields):
    return price([Usage(model=model, **fields)]).cost_usd


def own_prices(text, encoding="utf-8"):
    prices_file().parent.mkdir(parents=True, exist_ok=True)
    prices_file().write_bytes(text.encode(encoding))


@given(st.tuples(tokens, tokens, tokens, tokens, tokens))
def test_every_listed_model_costs_what_the_library_says(counts):
    served = usage(*counts)
    for model in LISTED:
        theirs = genai_prices.extract_usage({"model": model, "usage": served}, provider_id="anthropic")
        assert price([usage_from(model, served)]).cost_usd == theirs.calc_price().total_price


@pytest.mark.parametrize(
    ("kind", "rate"),
    [
        ("input", "4"),
        ("output", "20"),
        ("cache_read", "0.2"),
        ("cache_write_5m", "5"),
        ("cache_write_1h", "8"),
    ],
)
def test_each_kind_of_token_is_charged_once_at_its_own_price(kind, rate):
    served = usage(**{"input": 0, "output": 0, kind: MILLION})
    assert price([usage_from(OPUS, served)]).cost_usd == Decimal(rate)


def test_a_write_of_no_stated_lifetime_lasts_five_minutes():
    served = {"input_tokens": 1, "cache_creation_input_tokens": 70, "cache_creation": None, "speed": None}
    assert usage_from(OPUS, served).cache_write_5m == 70


def test_nothing_is_rounded():
    assert dollars(HAIKU, cache_read=1) == Decimal("0.00000001")


def test_a_tier_goes_by_each_responses_whole_prompt():
    at, past = (Usage(model=HAIKU, input=n, cache_read=100_000, output=MILLION) for n in (0, 1))
    assert price([at, at]).cost_usd == 2 * Decimal("0.501")
    assert price([past]).cost_usd == Decimal("2.5050005")


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ({}, "4.01"),
        ({"speed": "fast"}, "8.01"),
        ({"service_tier": "batch"}, "2.01"),
        ({"inference_geo": "us"}, "4.41"),
        ({"inference_geo": "global", "speed": "standard", "service_tier": "priority"}, "4.01"),
        ({"inference_geo": "us", "speed": "fast"}, "8.81"),
    ],
)
def test_terms_change_the_price_of_tokens_but_not_of_searches(stated, expected):
    served = usage(MILLION, 0) | {"server_tool_use": {"web_search_requests": 1}} | stated
    assert price([usage_from(OPUS, served)]).cost_usd == Decimal(expected)


def test_fast_mode_that_the_table_lacks_is_not_priced_as_standard():
    fast = Usage(model="claude-opus-4-6", input=MILLION, terms=("fast",))
    assert price([fast]).unpriced == ("claude-opus-4-6 fast",)
    own_prices('["claude-opus-4-6 fast"]\ninput = 30\noutput = 150')
    assert price([fast]).cost_usd == 30


def test_a_response_has_the_price_of_its_day():
    assert dollars("claude-sonnet-4-6", input=MILLION, day=datetime.date(2026, 3, 12)) == 6
    assert dollars("claude-sonnet-4-6", input=MILLION, day=datetime.date(2026, 3, 13)) == 3


def test_a_dated_id_has_its_models_price_and_a_newer_model_has_none():
    assert dollars("claude-haiku-4-5-20251001", input=MILLION) == 1
    assert not is_priced("claude-opus-5-7")


def test_an_unknown_price_is_unknown_and_makes_a_total_so():
    known, unknown = price([Usage(model=OPUS, input=5)]), price([Usage(model="new", input=7)])
    both = total([known, unknown])
    assert (both.cost_usd, both.unpriced, both.input_tokens) == (None, ("new",), 12)
    assert total([known, known]).cost_usd == Decimal("0.00004")
    assert dollars("new") == total([]).cost_usd == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_users_prices_add_to_the_table_and_override_it(encoding):
    own_prices(
        f'["New-1.5"]\r\ninput = 0.1\r\noutput = 3\r\n[{OPUS}]\r\ninput = 1\r\noutput = 2\r\n', encoding
    )
    assert dollars("new-1.5-20270101", input=3) == Decimal("0.0000003")
    assert dollars(input=MILLION) == 1


def test_a_kind_that_the_user_gave_no_price_is_not_free():
    own_prices("[new]\ninput = 1\noutput = 2")
    assert dollars("new", input=1, cache_read=1) is None
    assert not is_priced("new")


@pytest.mark.parametrize(
    "text",
    ["[new]\ninput = $1", "[new]\ninput = 1", "[new]\ninput = -1\noutput = 1", "[new]\ninput = 1\nouput = 1"],
)
def test_a_mistake_in_the_users_prices_names_the_file(text):
    own_prices(text)
    with pytest.raises(InputError, match=r"prices\.toml"):
        is_priced(OPUS)


@pytest.mark.parametrize(
    ("model", "dollars"),
    [
        ("anthropic/claude-sonnet-5-6", "0.012"),
        ("anthropic/claude-sonnet-4.6", "0.018"),
        ("global.anthropic.claude-sonnet-4-6", "0.018"),
        ("us.anthropic.claude-sonnet-5-6", "0.0132"),
        ("bedrock/eu.anthropic.claude-haiku-4-5-20251001-v1:0", "0.0066"),
    ],
)
def test_a_gateways_and_bedrocks_ids_are_priced(model, dollars):
    assert price([Usage(model=model, input=1000, output=1000)]).cost_usd == Decimal(dollars)
