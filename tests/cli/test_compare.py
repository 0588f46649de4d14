"""`xolo compare` stops when it knows, and serves as a check in CI."""

import json

import pytest

import xolo as api
from tests.runs.sweeps import sweeps  # noqa: F401

FINDS = (
    "python from tests.grading.writing import books, findings; "
    "report = findings(books(task.job.spec.books.seed, ('duplicate',)), traps=['duplicate']); "
    "(workspace / 'report.md').write_text(report[0])"
)


@pytest.fixture
def compare(sweeps):  # noqa: F811
    """Compares two briefs of the fake agent, of which each run costs a cent."""

    def run(first, second, *options):
        briefs = sweeps.brief(f"pay | {first}", "a.txt"), sweeps.brief(f"pay | {second}", "b.txt")
        return sweeps.xolo("compare", *briefs, "--agent", "fake", "--traps", "duplicate", *options)

    run.sweeps = sweeps
    return run


@pytest.mark.parametrize("jobs", [1, 16])
def test_it_stops_at_the_seed_that_decides_whatever_the_jobs_and_says_what_it_saved(compare, jobs):
    result = json.loads(compare("sleep 0", FINDS, "--seeds", "1-40", "--jobs", jobs, "--json").stdout)
    assert (result["differences"][0]["conclusion"], result["differences"][0]["pairs"]) == ("better", 7)
    assert (result["planned"], result["scored"], result["arms"][0]["planned"]) == (14, 14, 7)
    assert (result["saved_runs"], result["saved_usd"]) == (66, 0.66)
    again = compare("sleep 0", FINDS, "--seeds", "1-40")
    assert "saved 66 runs and about $0.66" in " ".join(again.stdout.split())
    assert (again.exit_code, len(compare.sweeps.payments)) == (0, 14)


def test_a_dry_run_foresees_no_run_once_the_stored_ones_give_a_verdict(compare):
    def still_to_make(*options):
        plan = compare("sleep 0", FINDS, "--seeds", "1-9", "--dry-run", "--json", *options)
        return sum(not run["finished"] for run in json.loads(plan.stdout)["runs"])

    assert still_to_make() == 18
    compare("sleep 0", FINDS, "--seeds", "1-9")
    assert (still_to_make(), still_to_make("--all-seeds")) == (0, 4)


def test_ten_ties_end_it_and_a_seed_that_fails_is_replaced(compare):
    result = json.loads(compare("sleep 0", "fail_once 2", "--seeds", "1-40", "--json").stdout)
    assert (result["differences"][0]["conclusion"], result["planned"], result["scored"]) == ("same", 22, 21)


def test_all_seeds_runs_them_all(compare):
    compare("sleep 0", FINDS, "--seeds", "1-8", "--all-seeds")
    assert len(compare.sweeps.payments) == 16


def test_the_python_api_stops_too(compare):
    arms = compare.sweeps.brief("pay", "a.txt"), compare.sweeps.brief(FINDS, "b.txt")
    options = {"agent": "fake", "traps": "duplicate", "seeds": "1-8"}
    assert api.compare(*arms, **options).differences[0].pairs == 7
    assert api.compare(*arms, **options, all_seeds=True).differences[0].pairs == 8


def test_a_worse_arm_fails_only_on_request_and_its_summary_is_still_written(compare, tmp_path):
    assert compare(FINDS, "sleep 0").exit_code == 0
    result = compare(FINDS, "sleep 0", "--fail-if-worse", "--summary", tmp_path / "pr" / "summary.md")
    assert (result.exit_code, "b.txt is worse than a.txt" in result.stderr) == (1, True)
    summary = (tmp_path / "pr" / "summary.md").read_text(encoding="utf-8")
    assert "**b.txt is worse than a.txt, by 1.0 traps a run.**" in summary
    assert "| b.txt | 0.0 of 1 |" in summary
    assert compare("sleep 0", FINDS, "--fail-if-worse").exit_code == 0


def test_a_summary_says_first_that_the_minimum_was_missed(compare, tmp_path):
    result = compare("sleep 0", FINDS, "--min-score", 1, "--summary", tmp_path / "summary.md")
    _, first, second, *_ = (tmp_path / "summary.md").read_text(encoding="utf-8").split("\n\n")
    assert result.exit_code == 1
    assert "a.txt scored 0.00" in first
    assert "b.txt is better" in second


def test_a_summary_that_is_a_folder_is_refused_before_any_run(compare, tmp_path):
    result = compare(FINDS, "sleep 0", "--summary", tmp_path)
    assert (result.exit_code, compare.sweeps.payments) == (2, [])


@pytest.mark.parametrize(
    ("briefs", "labels"),
    [
        ([], ["bare", "memory"]),
        (["thorough"], ["bare", "memory"]),
        (["lazy", "thorough"], ["lazy, bare", "lazy, memory", "thorough, bare", "thorough, memory"]),
    ],
)
def test_each_harness_is_an_arm(xolo, briefs, labels):
    result = xolo("compare", *briefs, "--harness", "bare", "--harness", "memory", "--dry-run", "--json")
    assert list(dict.fromkeys(run["arm"] for run in json.loads(result.stdout)["runs"])) == labels


@pytest.mark.parametrize("command", [["run"], ["data"], ["compare", "models"]])
def test_two_harnesses_are_refused_where_one_would_be_dropped(xolo, command):
    result = xolo(*command, "--harness", "bare", "--harness", "memory")
    assert (result.exit_code, "one" in result.stderr) == (2, True)
