import csv
import json
from pathlib import Path

import pytest

from tests.reporting.made import ALL
from tests.reporting.stored import key_of, stored
from xolo.model.transcript import Step


def rows(xolo):
    xolo("export", "csv")
    with Path("reports/runs.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_csv_has_exact_figures_and_leaves_the_unknown_empty(xolo, store):
    stored(store, pointed=["duplicate", "scan"])
    stored(store, status="api_error", arm={"model": "mystery-1"})
    scored, outage = rows(xolo)
    assert (scored["score"], scored["out_of"], scored["cost_usd"]) == ("1", str(ALL), "0.019")
    assert (scored["trap_duplicate"], scored["trap_scan"]) == ("pointed", "missed")
    assert (outage["score"], outage["false_alarms"], outage["cost_usd"]) == ("", "", "")


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1"])
def test_a_cell_is_never_a_formula(xolo, store, formula):
    stored(store, arm={"name": formula})
    assert rows(xolo)[0]["arm"] == f"'{formula}"


@pytest.mark.parametrize("kind", ["json", "atif"])
def test_exports_follow_reveal(xolo, store, kind):
    partly = key_of().traps["uncollected"].invoices[0]
    stored(store, ["duplicate"], says=f"Invoice {partly} is overdue and unpaid.")
    stored(store, ["uncollected"], arm={"agent": "auditor", "model": None})
    for options, shown in (((), False), (("--reveal",), True)):
        xolo("export", kind, *options)
        texts = [path.read_text(encoding="utf-8") for path in Path("reports").rglob("*.json")]
        assert {partly in text for text in texts} == {shown}


def test_json_has_the_fields_of_a_grade_and_a_cost(xolo, store):
    stored(store)
    xolo("export", "json", "--out", "mis datos/corridas.json")
    (run,) = json.loads(Path("mis datos/corridas.json").read_bytes())["runs"]
    assert (run["found"], run["false_alarms"], run["cost_usd"]) == (["uncollected", "duplicate"], [], 0.019)


def test_a_file_of_another_kind_is_not_overwritten(xolo, store):
    stored(store)
    Path("essay.docx").write_bytes(b"mine")
    assert xolo("export", "csv", "--out", "essay.docx").exit_code == 2
    assert Path("essay.docx").read_bytes() == b"mine"


def test_a_trajectory_ties_results_to_calls_and_embeds_subagents(xolo, store):
    steps = [
        Step("call", tool="Agent", call="a", arguments={"prompt": "Check."}),
        Step("call", tool="Bash", call="b", arguments={"command": "rm x"}),
        Step("remark", "Checked.", subagent="verifier"),
        Step("denial", "No.", call="b"),
        Step("result", "Checked.", call="a"),
        Step("result", "Of a call that was lost.", call="c"),
    ]
    run = stored(store, steps=steps)
    xolo("export", "atif")
    trajectory = json.loads(Path("reports/trajectories", f"{run.id}.json").read_bytes())
    turns = trajectory["steps"]
    assert [(t["step_id"], t["source"]) for t in turns] == list(
        enumerate(["user", "agent", "agent", "system", "agent"], 1)
    )
    assert [call["tool_call_id"] for call in turns[2]["tool_calls"]] == ["a", "b"]
    assert [result["source_call_id"] for result in turns[2]["observation"]["results"]] == ["b", "a"]
    assert trajectory["subagent_trajectories"][0]["steps"][0]["message"] == "Checked."
    totals = trajectory["final_metrics"]
    assert (totals["total_prompt_tokens"], totals["total_cost_usd"]) == (32_900, 0.019)


@pytest.mark.parametrize(
    "command",
    [("report",), ("export", "json"), ("export", "atif"), ("show", "--transcript"), ("show", "--json")],
)
def test_naming_a_baseline_does_not_give_away_what_a_run_of_ones_own_missed(xolo, store, command):
    stored(store, ["duplicate"])
    baseline = stored(store, ["uncollected"], arm={"agent": "auditor", "model": None})
    for options, shown in (((), False), (("--reveal",), True)):
        printed = xolo(*command, baseline.id, *options).stdout
        written = [path.read_text(encoding="utf-8") for path in Path("reports").rglob("*.*")]
        assert (key_of().traps["uncollected"].invoices[0] in "".join([printed, *written])) == shown
