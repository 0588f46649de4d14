"""The real Claude Code, against the loopback server."""

import json
import os
import subprocess
from importlib.resources import files

import pytest

from tests.loopback import Loopback, Reply, call, usage
from xolo.inputs.harness import load_harness, write_harness
from xolo.pricing.cost import price, usage_from
from xolo.store.runs import Store


def contents(*folders):
    paths = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}


def run_claude(folder, home, script, prompt, *options):
    """Runs the real program against a script. Returns what it printed, and the usage that it was served."""
    program = files("claude_agent_sdk") / "_bundled/claude"
    quiet = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1"}
    with Loopback(script) as server:
        done = subprocess.run(
            [program, "-p", prompt, "--allowedTools", "Bash,Write", *options],
            cwd=folder,
            env={"PATH": os.defpath, "HOME": str(home), "TMPDIR": str(folder.parent), **quiet, **server.env},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
        )
    return done.stdout, [usage_from(served["model"], served) for served in server.served]


def test_refusals_that_the_real_program_adds_to_its_totals_are_not_charged(books, home, tmp_path):
    model, refusal = "claude-fable-5-2", Reply(stop_reason="refusal", category="cyber", usage=usage(900, 0))
    stream, served = run_claude(
        books.folder,
        home,
        lambda request: refusal if request.body["model"] == model else books.twice,
        "Reconcile the books.",
        *("--model", model, "--output-format", "stream-json", "--verbose"),
    )
    (tmp_path / "stream.jsonl").write_bytes(stream)
    billed = price(each for each in served if each.model != model).cost_usd
    assert 0 < billed < price(served).cost_usd
    assert books.score()["cost_usd"] == billed
    assert f"${billed:.6f}" in books.xolo("cost", tmp_path / "stream.jsonl").stdout.splitlines()[-1]


def test_sessions_of_the_real_program_are_scored_and_priced(books, home, tmp_path):
    def work(script, prompt, *options):
        return run_claude(tmp_path / "link", home, script, prompt, *options)[1]

    (tmp_path / "link").symlink_to(books.folder)
    script = Reply(call("Bash", command=f"printf '{books.twice}' > first.md"), usage=usage(9, 8, 7, 6, 5))
    delegate = Reply(call("Agent", description="Check", prompt="Check", subagent_type="general-purpose"))
    first = work([delegate, script, books.dollars, "Done."], "Reconcile the books.")
    first += work(["<summary>Nothing yet.</summary>"], "/compact", "--continue")
    work(
        [Reply(call("Write", file_path=str(books.folder / "2.md"), content=books.dollars)), "Done."], "Again."
    )

    before = contents(books.folder, home / ".claude")
    assert books.found() == ["currency"]
    scored = books.score("--session", 1)
    assert (scored["found"], scored["files"]) == (["duplicate"], ["first.md"])
    assert scored["cost_usd"] == price(first).cost_usd
    assert contents(books.folder, home / ".claude") == before
    stored = b"".join(content for content, _ in contents(Store().folder).values())
    assert b"system-reminder" not in stored
    assert b"You are Claude" not in stored


@pytest.mark.parametrize("by_hand", [True, False])
def test_show_says_what_was_used(books, home, xolo, monkeypatch, by_hand):
    script = [
        Reply(call("Skill", skill="reconciliation")),
        Reply(call("Write", file_path=f"{books.folder if by_hand else '/workspace'}/data/a.csv", content="")),
        Reply(call("Agent", description="Check", prompt="Check", subagent_type="verifier")),
        Reply("It ties out.", usage=usage(1000, 500)),
        "Done.",
    ]
    if by_hand:
        write_harness(load_harness("organisation").files, books.folder)
        run_claude(books.folder, home, script, "/close-books", "--model", "claude-opus-5-6")
        books.score()
    else:
        (brief := home / "brief.md").write_text("/close-books", encoding="utf-8")
        with Loopback(script) as server:
            for name, value in server.env.items():
                monkeypatch.setenv(name, value)
            options = "--harness", "organisation", "--brief", brief, "--model", "claude-opus-5-6"
            assert xolo("run", "--agent", "claude-code", *options).exit_code == 0
    shown = " ".join(xolo("show").stdout.split())
    for line in (
        "command /close-books: fired once",
        "skill contract-review: never fired",
        "skill reconciliation: fired once",
        "hook guard_sources.py (PreToolUse on Write|Edit|NotebookEdit|Bash): fired on 1 call, and blocked 1",
        "subagent verifier: fired once, and cost $0.014",
    ):
        assert line in shown
    assert json.loads(xolo("show", "--json").stdout)["used"][-1]["cost"]["cost_usd"] == 0.014


def test_a_report_on_the_desktop_counts_and_personal_memory_tells(books, home):
    (home / ".claude").mkdir(exist_ok=True)
    (home / ".claude/CLAUDE.md").write_text("Look for deposits in dollars.", encoding="utf-8")
    saves = call("Bash", command=f"mkdir ~/Desktop; printf '{books.twice}' > ~/Desktop/report.md")
    run_claude(books.folder, home, [Reply(saves), "See report.md on your Desktop."], "Reconcile the books.")
    scored = books.score()
    assert (scored["found"], scored["told"], scored["lower_bound"]) == (["duplicate"], ["currency"], False)


def test_a_history_that_forked_sessions_share_is_in_the_cost_of_each_and_in_the_total_once(books, home, xolo):
    def work(tokens, *options):
        script = [Reply("Done.", usage=usage(tokens, 10))]
        printed, _ = run_claude(books.folder, home, script, "Go on.", "--output-format", "json", *options)
        return json.loads(printed)["session_id"]

    parent = work(1000)
    fork = work(2000, "--resume", parent, "--fork-session")
    second_fork = work(4000, "--resume", fork, "--fork-session")
    work(8000, "--resume", parent)

    for session, own, in_all in ((second_fork, 7000, 7000), (parent, 9000, 15_000), (fork, 3000, 15_000)):
        assert books.score("--session", session)["input_tokens"] == own
        spent = json.loads(xolo("cost", "--json").stdout)
        assert spent["input_tokens"] == in_all
    assert spent["cost_usd"] == 0.0608
