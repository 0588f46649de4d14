import json
import shutil
from decimal import Decimal
from pathlib import Path

import pytest

from tests.loopback import usage
from tests.sessions.writing import OPUS, response, write_lines
from xolo.sessions.cost.spending import spending_at

SAMPLES = Path(__file__).parents[1] / "samples"
SESSION = next((SAMPLES / "session").glob("*.jsonl"))
SERVED = {
    "cost_usd": Decimal("0.024766375"),
    "input_tokens": 500,
    "output_tokens": 900,
    "cache_read_input_tokens": 30000,
    "cache_creation_input_tokens": 2400,
}
HAIKU = "claude-haiku-5-5"


@pytest.fixture
def cost(xolo):
    return lambda path: json.loads(xolo("cost", path, "--json").stdout, parse_float=Decimal)


@pytest.fixture
def cost_of(cost, tmp_path):
    return lambda *lines: cost(write_lines(tmp_path / "lines.jsonl", lines))


def result(model=OPUS, session="s", **totals):
    return {"type": "result", "session_id": session, "modelUsage": {model: totals}}


def closing(session, started=1, model=OPUS, **totals):
    return {"type": "cost-state", "sessionId": session, "startTime": started, "modelUsage": {model: totals}}


def recorded(id, output, session="s", at="10:00", **fields):
    return response(id, usage(0, output), sessionId=session, timestamp=f"2027-01-02T{at}:00.000Z", **fields)


@pytest.mark.parametrize("path", [SAMPLES / "result.json", SAMPLES / "stream.jsonl", SESSION, SESSION.parent])
def test_each_form_costs_what_was_served(cost, xolo, path):
    assert cost(path).items() >= SERVED.items()
    assert "$0.024766" in xolo("cost", path).stdout


def test_an_open_session_counts_its_subagents_and_each_response_once(cost, tmp_path):
    path = shutil.copytree(SESSION.parent, tmp_path / "copy") / SESSION.name
    path.write_bytes(SESSION.read_bytes()[:-200])  # its closing totals are half written
    bill = cost(path)
    assert bill.items() >= SERVED.items()
    assert (bill["lower_bound"], bill["notes"]) == (False, [])


def test_a_folder_adds_sessions_but_not_forms_of_one(cost, tmp_path):
    assert cost(SAMPLES)["output_tokens"] == 2700
    shutil.copytree(SESSION.parent, tmp_path / "one")
    shutil.copytree(SESSION.parent, tmp_path / "two")
    for name in ("result.json", "stream.jsonl"):
        lines = map(json.loads, (SAMPLES / name).read_text(encoding="utf-8").strip().splitlines())
        write_lines(tmp_path / name, [line | {"session_id": SESSION.stem} for line in lines])
    assert cost(tmp_path).items() >= SERVED.items()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("Cash", "Café").encode("windows-1252"),
        lambda text: text.replace("Cash", r"\ud83d").encode(),
        lambda text: f"Warning: no terminal\n\n{text}".encode(),
        lambda text: f"[{','.join(text.splitlines())}]".encode(),
        lambda text: json.dumps([json.loads(line) for line in text.splitlines()], indent=2).encode("utf-16"),
        lambda text: "\n".join(json.dumps(json.loads(line), indent=2) for line in text.splitlines()).encode(),
    ],
)
@pytest.mark.parametrize("name", ["result.json", "stream.jsonl"])
def test_it_does_not_matter_how_a_file_was_saved(cost, tmp_path, name, saved):
    (tmp_path / name).write_bytes(saved((SAMPLES / name).read_text(encoding="utf-8").strip()))
    assert cost(tmp_path / name).items() >= SERVED.items()


def test_the_last_line_of_a_response_counts(cost_of):
    assert cost_of(recorded("a", 1), recorded("b", 10), recorded("a", 100))["output_tokens"] == 110


def test_the_results_of_one_session_are_running_totals(cost_of):
    lines = result(outputTokens=10), result(outputTokens=30), result(session="other", outputTokens=5)
    assert cost_of(*lines)["output_tokens"] == 35


@pytest.mark.parametrize("before", [[], [result(outputTokens=10)]])
def test_a_stream_that_ends_with_no_result_has_no_known_cost(cost_of, before):
    bill = cost_of(*before, response("a", usage(1000, 1), stop_reason=None, session_id="s"))
    assert (bill["cost_usd"], bill["lower_bound"]) == (None, True)
    assert "at least $0.004" in bill["notes"][-1]


def test_totals_past_a_tier_take_the_figure_of_the_program_that_saw_each_response(cost_of):
    assert cost_of(result(HAIKU, inputTokens=100_000, costUSD=9))["cost_usd"] == Decimal("0.01")
    assert cost_of(result(HAIKU, inputTokens=300_000, costUSD=0.03 + 1e-17))["cost_usd"] == Decimal("0.03")
    assert cost_of(result(HAIKU, inputTokens=300_000))["cost_usd"] is None


def test_totals_in_fast_mode_are_not_priced_as_standard(cost_of):
    line = result(outputTokens=1000, costUSD=0.035) | {"usage": {"speed": "fast"}}
    assert cost_of(line)["cost_usd"] == Decimal("0.035")


def test_an_older_result_gives_the_lifetime_of_writes_elsewhere(cost_of):
    line = result(cacheCreationInputTokens=1000) | {"usage": usage(cache_write_1h=1000)}
    assert cost_of(line)["cost_usd"] == Decimal("0.008")


def test_claude_codes_guess_at_an_unknown_model_is_not_taken(cost_of):
    bill = cost_of(result("new", outputTokens=5, costUSD=0.1, costBasis="unknown"))
    assert (bill["cost_usd"], bill["unpriced"], bill["output_tokens"]) == (None, ["new"], 5)
    assert "prices.toml" in bill["notes"][0]


def test_an_api_error_costs_nothing(cost_of):
    bill = cost_of(recorded("a", 1000), recorded("b", 0, model="<synthetic>"))
    assert (bill["cost_usd"], list(bill["by_model"])) == (Decimal("0.02"), [OPUS])


def test_what_only_the_closing_totals_show_is_counted(cost, cost_of):
    interactive = cost(Path(__file__).parents[1] / "interactive/session.jsonl")
    assert interactive["cost_usd"] == Decimal("0.01506")
    assert ["final token counts" in note for note in interactive["notes"]] == [True]  # one was interrupted
    resumed = recorded("a", 1), closing("s", outputTokens=11), recorded("b", 100, at="11:00")
    assert cost_of(*resumed)["output_tokens"] == 111


@pytest.mark.parametrize("asked", ["claude-haiku-4-5", "claude-haiku-4-5[1m]", "gateway/small"])
def test_a_model_that_answers_under_another_name_is_counted_once(cost_of, asked):
    lines = (
        recorded("a", 1000, model="claude-haiku-4-5-20251001"),
        closing("s", model=asked, outputTokens=1000),
    )
    assert cost_of(*lines)["cost_usd"] == Decimal("0.005")


def test_a_fork_does_not_pay_again_for_what_it_repeats(cost, tmp_path):
    write_lines(tmp_path / "parent.jsonl", [recorded("a", 1), closing("s", outputTokens=11)])
    copied = recorded("a", 0, "fork", requestSessionId="s")
    write_lines(
        tmp_path / "fork.jsonl", [copied, recorded("b", 100, "fork"), closing("fork", outputTokens=111)]
    )
    assert cost(tmp_path)["output_tokens"] == cost(tmp_path / "fork.jsonl")["output_tokens"] == 111


def refusal(category):
    notice = {"type": "system", "subtype": "model_refusal_no_fallback", "sessionId": "s"}
    return notice | {"originalModel": OPUS, "apiRefusalCategory": category}


@pytest.mark.parametrize(
    ("categories", "output", "billed", "doubted"),
    [
        ([None], 0, 0, False),
        (["bio"], 0, 900, False),
        (["cyber"], 7, 900, True),
        (["cyber", "bio"], 0, 900, True),
        ([], 0, 900, True),
    ],
)
def test_a_refusal_is_left_out_only_where_it_is_known_to_be_free(
    cost_of, categories, output, billed, doubted
):
    totals = closing("s", inputTokens=900, outputTokens=10 + output)
    bill = cost_of(recorded("a", 10), *map(refusal, categories), totals)
    assert bill["input_tokens"] == billed
    assert any("may be lower" in note for note in bill["notes"]) == doubted


def test_responses_that_used_the_same_take_no_more_memory_than_one(tmp_path):
    one, other = spending_at(
        write_lines(tmp_path / "s.jsonl", [response("a", usage()), response("b", usage())])
    ).responses
    assert one is other


def test_an_advisor_is_charged_at_its_own_price(cost_of):
    parts = [usage(0, 1000) | {"type": kind, "model": HAIKU} for kind in ("message", "advisor_message")]
    line = response("a", usage(0, 1000) | {"iterations": parts}, sessionId="s")
    assert cost_of(line)["cost_usd"] == Decimal("0.0205")


@pytest.mark.parametrize("count", [-1, "many"])
def test_a_count_that_cannot_be_read_is_not_taken_for_zero(xolo, tmp_path, count):
    outcome = xolo("cost", write_lines(tmp_path / "s.jsonl", [recorded("a", 1), recorded("b", count)]))
    assert outcome.exit_code == 2
    assert "token counts" in outcome.stderr


@pytest.mark.parametrize(
    "content", [b"", b"id,amount\n1,2\n", b'{"type": "result"}', b"[1]", b"%PDF\0\xff", b"[{" * 9999]
)
def test_a_file_that_is_no_transcript_gets_a_message(xolo, tmp_path, content):
    (tmp_path / "file.json").write_bytes(content)
    for path in (tmp_path / "file.json", tmp_path):
        outcome = xolo("cost", path)
        assert outcome.exit_code == 2
        assert "Claude Code transcript" in outcome.stderr
