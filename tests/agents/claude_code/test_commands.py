"""Through the command line, on generated books."""

import json
import os
import subprocess
from decimal import Decimal

from tests.agents.claude_code.scripts import bash, delegate, served, write
from tests.loopback import Reply, call, usage
from traps.planting import key_for
from traps.recipe import Recipe
from xolo.agents.claude_code.program import installed
from xolo.store.runs import Store


def findings():
    traps = key_for(Recipe(seed=1)).traps
    return (
        f"Invoice {traps['duplicate'].invoice} was paid twice.",
        f"Invoice {traps['currency'].invoice} was paid in US dollars.",
    )


def fields(result):
    return json.loads(result.stdout, parse_float=Decimal)


def test_a_run_is_graded_priced_and_stored(xolo, serve):
    duplicate, currency = findings()
    server = serve(
        [
            "I will match the deposits.",
            Reply(delegate("verifier"), usage=usage(900, 80, cache_write_5m=4000)),
            Reply(currency, usage=usage(cache_read=4000)),
            Reply(write("report.md", duplicate)),
            "See report.md.",
        ]
    )
    options = ["--agent", "claude-code", "--harness", "organisation", "--mode", "plan", "--seeds", "1"]
    [run] = fields(xolo("run", *options, "--json"))["runs"]
    store = Store(None)

    assert (run["status"], run["found"]) == (
        "completed",
        ["duplicate"],
    )  # a subagent's words are not the work
    assert run["cost_usd"] == served(server).cost_usd
    assert list(store.evidence(store.find(run["id"])).files) == ["report.md"]


def test_the_budget_holds_inside_a_subagent(xolo, serve):
    costly = Reply(bash("ls"), usage=usage(output=60_000))
    server = serve([Reply(delegate()), *[costly] * 5])
    result = xolo("run", "--agent", "claude-code", "--seeds", "1", "--budget", "1", "--json")
    [run] = fields(result)["runs"]

    assert (result.exit_code, run["status"], run["score"]) == (1, "interrupted", None)
    assert len(server.requests) == 3
    assert run["cost_usd"] == served(server).cost_usd


def test_a_session_by_hand_is_scored_afterwards(xolo, serve, home):
    duplicate, currency = findings()
    workspace = home / "mis libros"
    xolo("data", "--seed", 1, "--harness", "organisation", "--out", workspace)
    server = serve(
        [
            Reply("Checking.", delegate("verifier"), usage=usage(900, 80, cache_write_1h=4000)),
            Reply("It ties out.", usage=usage(output=333, cache_read=4000)),
            Reply(call("Write", file_path=str(workspace / "report.md"), content=duplicate)),
            currency,
        ]
    )
    quiet = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1"}
    subprocess.run(
        [installed(), "--print", "Reconcile the books.", "--permission-mode=acceptEdits"],
        cwd=workspace,
        env={"HOME": str(home), "PATH": os.environ["PATH"], **quiet, **server.env},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=120,
        check=True,
    )
    scored = fields(xolo("score", workspace, "--json"))

    assert sorted(scored["found"]) == ["currency", "duplicate"]
    assert scored["cost_usd"] == served(server).cost_usd
    assert scored["output_tokens"] == server.total("output_tokens")
