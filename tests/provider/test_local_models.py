import json

import pytest

from tests.loopback import Reply, call, usage
from xolo.provider import endpoint


@pytest.mark.parametrize(("model", "made"), [("smollm2", 3), ("gpt-5", 1)])
def test_only_a_model_that_this_machine_runs_is_left_out_of_the_budget(serve, xolo, model, made):
    serve(lambda request: Reply("Done.", usage=usage(2_000_000, 1000)))
    runs = json.loads(xolo("run", "--model", model, "--repeats", 3, "--json").stdout)["runs"]

    assert [(run["status"], run["cost_usd"]) for run in runs] == [("completed", None)] * made


def test_a_local_model_may_be_silent_for_longer(serve):
    serve()

    assert [endpoint.silence_within(1800, model) for model in ("smollm2", "claude-opus-5-6")] == [900, 180]


def test_a_name_that_may_be_a_paid_models_is_not_taken_for_a_local_one():
    local = ["qwen3:8b", "SmolLM2-1.7B-Instruct.gguf", "llama3.2", "gpt-oss:20b", "local-model", "mistral"]
    paid = ["gpt-5-mini", "o3", "gemini-2.5-pro", "sonnet", "smart", "deepseek-chat", "kimi-k2", "qwen3-max"]
    paid += ["claude-not-yet-priced[1m]", "openrouter/qwen/qwen3-32b", "gpt-oss:120b-cloud"]

    assert [name for name in local + paid if endpoint.is_local_model("localhost", name)] == local
    assert not endpoint.is_local_model("gateway.example", "qwen3:8b")


@pytest.mark.parametrize("agent", ["api", "claude-code"])
def test_input_that_a_server_never_counts_still_uses_up_the_budget(serve, xolo, tmp_path, agent):
    server = serve(lambda request: Reply(call("Bash", command="true"), usage={"output_tokens": 10}))
    (brief := tmp_path / "brief.md").write_text("Reconcile the books. " * 4000, encoding="utf-8")
    result = xolo("run", "--agent", agent, "--brief", brief, "--budget", "0.10", "--max-turns", 8, "--json")
    (run,) = json.loads(result.stdout)["runs"]

    assert (run["status"], run["input_tokens"], run["lower_bound"]) == ("interrupted", 0, True)
    assert len(server.requests) <= 3  # each has over 21,000 tokens, at $2 a million
