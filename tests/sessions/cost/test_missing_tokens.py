"""A session's cost is exact, or is marked as a lower bound: never low in silence."""

import itertools
import json
from decimal import Decimal

import pytest

from tests.loopback import usage
from tests.sessions.writing import OPUS, response, write_lines

_numbers = itertools.count()
CONSTANT_IDS = ["relay", "", "msg_01RelayGivesThisIdToAll0000"]


def stamped(line, session="s"):
    n = next(_numbers)
    return {"uuid": f"u{n}", "sessionId": session, "timestamp": f"2027-01-02T10:00:00.{n:06}Z", **line}


def answer(id="a", input=100, output=10, stop="end_turn", session="s", **fields):
    return stamped(response(id, usage(input, output), stop_reason=stop, **fields), session)


def user(session="s", **fields):
    return stamped({"type": "user", "message": {"role": "user", "content": "Go on."}, **fields}, session)


def closing(input, output):
    totals = {OPUS: {"inputTokens": input, "outputTokens": output}}
    return {"type": "cost-state", "sessionId": "s", "modelUsage": totals}


def encoded(line):
    return json.dumps(line, separators=(",", ":")).encode()


@pytest.fixture
def counted(xolo, tmp_path):
    """The output tokens in these files, and whether their cost is a lower bound."""

    def counted(*files):
        for number, content in enumerate(files):
            path = tmp_path / f"in/{number}.jsonl"
            write_lines(path, [] if isinstance(content, bytes) else content)
            if isinstance(content, bytes):
                path.write_bytes(content)
        bill = json.loads(xolo("cost", tmp_path / "in", "--json").stdout, parse_float=Decimal)
        assert bool(bill["notes"]) == bill["lower_bound"]
        return bill["output_tokens"], bill["lower_bound"]

    return counted


@pytest.mark.parametrize("id", CONSTANT_IDS)
class TestOneIdForAll:
    def test_each_turn_counts(self, counted, id):
        assert counted([answer(id), user(), answer(id), user(), answer(id)]) == (30, False)

    @pytest.mark.parametrize("growth", [0, 50])
    def test_each_round_of_tools_counts(self, counted, id, growth):
        calls = [line for n in range(3) for line in (answer(id, 100 + n * growth, stop="tool_use"), user())]
        assert counted([*calls, answer(id, 100 + 3 * growth)]) == (40, False)

    def test_the_blocks_of_a_response_count_once_with_a_result_among_them(self, counted, id):
        first = [
            answer(id, stop="tool_use"),
            answer(id, stop="tool_use"),
            user(),
            answer(id, stop="tool_use"),
        ]
        assert counted([*first, user(), answer(id, 200)]) == (20, False)

    def test_a_request_id_tells_responses_apart(self, counted, id):
        assert counted([answer(id, requestId=request) for request in "xxy"]) == (20, False)

    def test_other_sessions_count_and_copies_do_not(self, counted, id):
        first = [answer(id), user(), answer(id, 200)]
        fork = [line | {"sessionId": "fork", "uuid": f"new {line['uuid']}"} for line in first]
        assert counted(first + first, fork, [answer(id, 300, session="other")]) == (30, False)


def test_a_response_with_no_id_is_known_by_its_request(counted):
    assert counted([answer(None, requestId=request) for request in "xxy"]) == (20, False)


def test_a_response_that_a_subagents_file_repeats_counts_once(counted):
    repeated = answer(isSidechain=True, requestId="y")
    assert counted([answer(requestId="x")], [repeated, user(), answer("b")]) == (20, False)


@pytest.mark.parametrize(
    ("before", "lost"),
    [
        (b'{"type":"queue-operation","oper', False),
        (b'{"parentUuid":"x","type":"user","message":{"role":"user","content":"Go', False),
        (encoded(user()), False),
        (encoded(answer("cut", content=[{"type": "text", "text": "Half"}]))[:-9], True),
        (b'{"parentUuid":"x","mess', True),
        (b"\0" * 3, True),
        (b"\0" * 700, True),
        (b'{"type":"user","mess' + b"\0" * 99, True),
    ],
)
@pytest.mark.parametrize("first", [True, False])
def test_a_whole_record_is_read_whatever_comes_before_it_on_its_line(counted, before, lost, first):
    lines = [encoded(answer("a")), before + encoded(answer("b"))]
    assert counted(b"\n".join(lines[::-1] if first else lines)) == (20, lost)


def test_a_last_line_that_is_half_written_may_be_a_response(counted):
    assert counted(encoded(answer()) + b"\n" + encoded(answer("b"))[:-20]) == (10, True)


def test_a_file_that_a_crash_filled_with_nuls_is_damage(counted):
    assert counted([answer()], b"\0" * 99) == (10, True)


@pytest.mark.parametrize(
    ("lines", "output"),
    [
        ([answer(output=1, stop=None), answer(output=1, stop=None)], 1),
        ([answer(output=1, content=[{"type": "text", "text": "Long. " * 999}])], 1),
        ([answer(input=0, output=0)], 0),
        ([answer(input=0)], 10),
        ([answer(), stamped(response("b", None))], 10),
        ([answer(output=1, stop=None), closing(150, 5)], 5),
    ],
)
def test_a_response_without_its_final_counts_makes_a_lower_bound(counted, lines, output):
    assert counted(lines) == (output, True)


@pytest.mark.parametrize("stop", ["end_turn", None])
def test_a_later_line_may_give_the_final_count(counted, stop):
    assert counted([answer(output=1, stop=None), answer(output=90, stop=stop)]) == (90, False)


def test_the_totals_make_up_a_subagents_count_unless_it_was_interrupted(counted):
    subagent = [answer("b", output=1, stop=None, isSidechain=True)]
    assert counted([answer()], subagent) == (11, True)
    assert counted([answer(), closing(200, 100)], subagent) == (100, False)
    assert counted([answer(), closing(200, 100)], [*subagent, user(interruptedMessageId="b")]) == (100, True)


@pytest.mark.parametrize(
    "sign",
    [
        stamped({"type": "system", "subtype": "compact_boundary"}),
        {"type": "ai-title", "sessionId": "s"},
        user(toolUseResult={"query": "IVA", "results": [], "durationSeconds": 1}),
        user(toolUseResult={"status": "completed", "agentId": "a1"}),
    ],
)
def test_a_request_that_is_in_no_file_makes_a_lower_bound_until_the_totals_count_it(counted, sign):
    assert counted([answer(), sign]) == (10, True)
    assert counted([answer(), sign, closing(150, 15)]) == (15, False)


def test_totals_under_another_models_name_still_show_that_tokens_are_missing(counted):
    assert counted([answer(model="claude-haiku-5-5"), closing(150, 15)]) == (10, True)


def test_the_table_says_at_least(xolo, tmp_path):
    path = write_lines(tmp_path / "s.jsonl", [answer(output=1, stop=None)])
    assert "at least $0.000420" in xolo("cost", path).stdout
