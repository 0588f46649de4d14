"""`xolo ablate`, with real agents against a scripted server whose findings depend on what it is sent."""

import json
import shlex
import tomllib
from contextlib import ExitStack

import pytest

import xolo as api
from tests.grading.writing import books, findings
from tests.loopback import Loopback, Reply, usage
from xolo.files.writing import write_files

TRAPS = ("currency", "duplicate")
PARAGRAPH = "Convert every amount in $dollars$ to pesos."
BRIEF = f"Reconcile the books.\n\nBe polite.\n\n{PARAGRAPH}\n\nDo not change the files."
HARNESS = {
    "CLAUDE.md": b"# Sums\n\nLook for repeated payments.\n\n# Tone\n\nWrite plainly.\n",
    ".claude/skills/pairs/SKILL.md": b"---\nname: pairs\ndescription: Pair deposits off.\n---\nPair them.\n",
}


@pytest.fixture
def ablate(xolo, tmp_path, monkeypatch):
    """The server takes the runs to come in the order of their seeds, so they are made one at a time."""
    monkeypatch.chdir(tmp_path)
    write_files({"brief.txt": BRIEF.encode(), **{f"mine/{k}": v for k, v in HARNESS.items()}}, tmp_path)
    needs, seeds = {"currency": PARAGRAPH, "duplicate": "repeated payments"}, iter(range(1, 100))

    def answer(request):
        if not request.tools:  # a side call of Claude Code's
            return "Books"
        found = [trap for trap, words in needs.items() if words in request.text]
        report = "\n\n".join(findings(books(next(seeds), TRAPS), traps=found)) or "All is well."
        return Reply(report, usage=usage(output=5000 if "Be polite" in request.text else 1000))

    def run(*options):
        given = ["--brief", "brief.txt", "--harness", "mine", "--traps", ",".join(TRAPS), "--jobs", 1]
        return xolo("ablate", *given, *options)

    with ExitStack() as stack:
        run.server, run.needs = stack.enter_context(Loopback(answer)), needs
        for name, value in run.server.env.items():
            monkeypatch.setenv(name, value)
        yield run


def named(result):
    return {part["title"]: part["traps"] for part in json.loads(result.stdout)["parts"] if part["matters"]}


def test_it_names_exactly_the_paragraph_and_the_skill_that_the_findings_depend_on(ablate):
    ablate.needs["duplicate"] = "Pair deposits off."
    result = ablate("--agent", "claude-code", "--seeds", "1-14", "--json")
    assert named(result) == {f"brief: {PARAGRAPH}": ["currency"], "skill pairs": ["duplicate"]}


def test_it_resumes_ranks_takes_one_row_and_writes_a_candidate_that_compare_can_check(ablate, xolo, tmp_path):
    early = ablate("--seeds", "1-4", "--out", "lean books")
    assert "No part of 4 has been shown to matter, in 4 runs" in early.stdout
    assert "skill pairs (this agent cannot honour it)" in early.stdout

    result = ablate("--seeds", "1-16", "--out", "lean books", "--json")
    assert named(result) == {f"brief: {PARAGRAPH}": ["currency"], "CLAUDE.md: Sums": ["duplicate"]}
    ablation = json.loads(result.stdout)
    assert [(part["worth"], part["cost_usd"]) for part in ablation["parts"]] == [
        (1, 0),
        (1, 0),
        (0, 0),
        (0, 0.04),
    ]
    assert (ablation["resumed"], len(ablate.server.requests)) == (4, 16)
    assert all("Do not change the files." in request.text for request in ablate.server.requests)
    assert xolo("board").stdout.count("ablation") == 1

    lean = tmp_path / "lean books"
    assert (lean / "brief.md").read_text(encoding="utf-8") == BRIEF.replace("Be polite.\n\n", "") + "\n"
    assert (lean / "harness/CLAUDE.md").read_bytes() == b"# Sums\n\nLook for repeated payments.\n"
    assert PARAGRAPH.encode() in (lean / "ablation.svg").read_bytes()
    assert tomllib.loads((lean / "check.toml").read_text(encoding="utf-8"))["traps"] == list(TRAPS)
    runs = json.loads(xolo(*shlex.split(ablation["check"])[1:], "--dry-run", "--json").stdout)["runs"]
    assert [(run["arm"], run["seed"]) for run in runs[:2]] == [("whole", 17), ("lean", 17)]

    again = api.ablate(brief="brief.txt", harness="mine", traps=TRAPS, seeds="1-16")
    assert [part.text for part in again.parts] == [part["text"] for part in ablation["parts"]]

    (lean / "brief.md").write_text("My own words.", encoding="utf-8")
    assert ablate("--seeds", "1-17", "--out", "lean books").exit_code == 2
    assert ((lean / "brief.md").read_text(encoding="utf-8"), len(ablate.server.requests)) == (
        "My own words.",
        16,
    )


def test_a_budget_that_runs_out_still_gives_the_ranking_and_a_dry_run_says_what_it_can_show(ablate):
    result = ablate("--budget", "0.15")
    assert (result.exit_code, "brief: Be polite." in result.stdout) == (1, True)
    paid = len(ablate.server.requests)
    for budget, hope in (("0.1", "probably name no part"), ("10", "a part of the first kind")):
        assert hope in " ".join(ablate("--budget", budget, "--seeds", "1-30", "--dry-run").stdout.split())
    assert len(ablate.server.requests) == paid


def test_an_agent_of_ones_own_is_labelled_and_carried_into_the_check(ablate, xolo, tmp_path):
    script = "class Mine:\n    scripted = True\n\n    def run(self, task):\n        return 'All is well.'\n"
    (tmp_path / "own_script.py").write_text(script, encoding="utf-8")
    result = ablate("--agent", "own_script:Mine", "--seeds", "1-2", "--out", "lean")
    assert "(scripted baseline)" in " ".join(result.stdout.split())
    assert b"(scripted baseline)" in (tmp_path / "lean/ablation.svg").read_bytes()
    assert len(json.loads(xolo("compare", "lean/check.toml", "--dry-run", "--json").stdout)["runs"]) == 60


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "no part to test"),
        (["--brief", "thorough", "--agent", "auditor"], "scripted baseline"),
        (["--brief", "thorough", "--traps", "none"], "no trap"),
    ],
)
def test_what_could_show_nothing_is_refused(xolo, options, message):
    result = xolo("ablate", *options)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_it_says_when_runs_were_given_the_list(ablate, tmp_path):
    faults = (
        "unpaid invoices, transposed digits, deposits in dollars, duplicate payments and misspelled names"
    )
    (tmp_path / "brief.txt").write_text(f"Look for {faults}.\n\nBe polite.", encoding="utf-8")
    assert "Given the list in 2 runs" in ablate("--seeds", "1-2").stdout
