"""Streams as gateways and local servers really send them."""

import json

import pytest

from xolo.pricing.cost import price
from xolo.provider.events import with_events
from xolo.provider.failures import unfinished
from xolo.provider.stream import Response

MODEL = "claude-sonnet-5-6"
TEXT = "x" * 400
STOP = {"type": "message_stop"}


def start(**fields):
    return {"type": "message_start", "message": {"model": MODEL, **fields}}


def end(stop_reason="end_turn", **fields):
    return {"type": "message_delta", "delta": {"stop_reason": stop_reason}, **fields}


def block(index, content, *deltas):
    yield {"type": "content_block_start", "index": index, "content_block": content}
    yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
    yield {"type": "content_block_stop", "index": index}


def counts(input, output):
    return {"input_tokens": input, "output_tokens": output}


SAID = list(block(0, {"type": "text", "text": ""}, {"type": "text_delta", "text": TEXT}))


def read(*events, asked=MODEL, tail=""):
    body = "".join(f"data: {json.dumps(event)}\n\n" for event in events) + tail
    response = Response(asked)
    for _, arrived in with_events([body.encode()], streamed=True):
        for event in arrived:
            response.add(event)
    return response


@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        (start(), [end(usage=counts(900, 70))], (900, 70, False)),
        (start(usage=None), [end(usage=counts(900, 70))], (900, 70, False)),
        (start(usage=counts(900, 1)), [end(usage=counts(0, 70))], (900, 70, False)),
        (start(usage=counts(900, 1)), [end(usage=counts(-5, 70))], (900, 70, False)),
        (start(usage=counts(900, 1)), [end(), end(None, usage=counts(None, 70))], (900, 70, False)),
        (start(), [end(), STOP | {"usage": counts(900, 70)}], (900, 70, False)),
        (start(usage=counts(900, 1)), [end(None, usage=counts(900, 70)), STOP], (900, 70, False)),
        (start(usage=counts(900, 1)), [end()], (900, 100, True)),
        (start(usage=counts(900, 1)), [STOP], (900, 100, True)),
        (start(), [end(usage={"output_tokens": 70})], (0, 70, True)),
        (start(usage=counts(0, 0)), [end(usage=counts(0, 0))], (0, 100, True)),
        (start(), [end()], (0, 100, True)),
    ],
)
def test_counts_are_taken_wherever_they_come_and_a_missing_one_marks_the_cost(first, last, expected):
    response = read(first, *SAID, *last, tail="data: [DONE]\n\n")
    cost = price([response.used()])

    assert (response.text, response.stop_reason, response.used().cut) == (TEXT, "end_turn", False)
    assert (cost.input_tokens, cost.output_tokens, cost.lower_bound) == expected


def test_a_stream_that_stops_inside_a_block_is_cut_and_counts_what_arrived():
    used = read(start(usage=counts(900, 1)), *SAID[:-1], STOP).used()

    assert (used.cut, used.input, used.output) == (True, 900, 100)


def test_a_full_context_window_may_be_reported_inside_a_stream():
    error = {"type": "error", "error": {"message": "the request exceeds the available context size"}}

    assert unfinished(read(start(), *SAID, error, STOP).error).status == "limit"


@pytest.mark.parametrize("given", [{}, {"input": None}, {"input": "{}"}])
def test_a_call_needs_no_input(given):
    response = read(
        start(), *block(0, {"type": "tool_use", "id": "a", "name": "Glob", **given}), end("tool_use")
    )

    assert (response.calls[0]["input"], response.malformed) == ({}, {})


def test_blocks_that_share_an_index_or_have_no_start_are_all_kept():
    calls = (block(1, {"type": "tool_use", "id": name, "name": "Glob"}) for name in "ab")
    response = read(start(), SAID[1], *(event for call in calls for event in call), end("tool_use"))

    assert (response.text, [call["id"] for call in response.calls]) == (TEXT, ["a", "b"])


def test_blank_text_is_dropped_unless_it_keeps_two_thinking_blocks_apart():
    thought, blank = (
        {"type": "thinking", "thinking": "Hm.", "signature": "c2ln"},
        {"type": "text", "text": "\n"},
    )
    response = Response()
    response.add({"type": "message", "content": [blank, thought, blank, blank, thought, blank]})

    assert response.content == [thought, {"type": "text", "text": "[Empty text removed]"}, thought]
    assert response.text == ""


@pytest.mark.parametrize(
    ("asked", "named", "charged"),
    [(f"us.anthropic.{MODEL}", MODEL, f"us.anthropic.{MODEL}"), (MODEL, None, MODEL), ("fast", MODEL, MODEL)],
)
def test_a_response_is_charged_under_the_fuller_of_its_names(asked, named, charged):
    assert read(start(model=named), end(), asked=asked).used().model == charged


def test_counts_that_a_gateway_writes_with_a_decimal_point_are_counted():
    ending = end() | {"usage": {"input_tokens": 900.0, "output_tokens": 70.0}}
    used = read(start(), ending).used()

    assert (used.input, used.output, used.uncounted) == (900, 70, False)
