"""Files that release 0.1.0 wrote. Never write them again: they stand for those that users already have.

The store holds the auditor's run, an outage, and a fake agent's run that handed in the auditor's report.
The bundle holds the last two. That release planted seven traps, however many there are today.
"""

import json
import shutil
from decimal import Decimal
from pathlib import Path

import msgspec
import pytest

from traps.key import load_key
from xolo.model.grade import GRADER_VERSION
from xolo.reporting.classroom.bundle import unpack
from xolo.store.build import graded
from xolo.store.runs import Store

RELEASE = Path(__file__).with_name("release-0.1.0")
CENT = Decimal("0.01")


def is_within(saved, read):
    """Whether every value that was saved is still there once read. Later versions may add fields."""
    if isinstance(saved, dict):
        return all(name in read and is_within(value, read[name]) for name, value in saved.items())
    if isinstance(saved, list):
        return len(saved) == len(read) and all(map(is_within, saved, read))
    return saved == read


def assert_read_whole(path, read):
    assert is_within(json.loads(path.read_bytes()), json.loads(msgspec.json.encode(read)))


def test_the_store_opens_whole_and_grades_as_it_did():
    store = Store(RELEASE / "store")
    runs = store.whole(store.runs())
    assert [(run.score, run.cost.cost_usd) for run in runs] == [(7, 0), (None, CENT), (7, CENT)]
    for run in runs:
        assert run.id.startswith(run.spec.identity)
        assert graded(run, store.evidence(run), store.key(run)).score == run.score
        assert_read_whole(store.folder_of(run) / "run.json", run)
        assert_read_whole(store.folder_of(run) / "key.json", store.key(run))


def test_a_finished_run_is_not_paid_for_again(sweeps):
    shutil.copytree(RELEASE / "store", sweeps.store.folder)
    paid = sweeps.store.find("latest")
    result = sweeps.run("pay").json
    assert ([run["id"] for run in result["runs"]], result["resumed"], sweeps.payments) == ([paid.id], 1, [])


def test_regrade_brings_its_runs_up_to_date_and_keeps_their_ids_and_costs(xolo):
    shutil.copytree(RELEASE / "store", (store := Store()).folder)
    before = [(run.id, run.score, run.cost) for run in store.runs()]
    assert xolo("regrade").exit_code == 0
    assert [(run.id, run.score, run.cost) for run in store.runs()] == before
    assert {run.grade.version for run in store.runs() if run.grade} == {GRADER_VERSION}


@pytest.mark.parametrize("content", [b"", bytes(500)])
def test_a_report_that_was_emptied_does_not_replace_its_score(xolo, content):
    shutil.copytree(RELEASE / "store", (store := Store()).folder)
    (store.folder / "3f97aa790c92/files/report.md").write_bytes(content)
    result = xolo("regrade")
    assert (result.exit_code, "report.md" in result.stderr, store.find("3f97").score) == (1, True, 7)


def test_an_arm_with_a_bundled_brief_keeps_its_id(xolo):
    options = "--brief thorough --mode plan --effort high --model claude-sonnet-5-6 --level hard --lang es"
    plan = xolo("run", "--dry-run", "--json", "--seeds", 2, *options.split())
    assert json.loads(plan.stdout)["runs"][0]["id"] == "63638218ef26"


def test_the_key_opens_whole_and_grades_a_report(xolo):
    assert_read_whole(RELEASE / "key.json", load_key(RELEASE / "key.json"))
    report = RELEASE / "store/3f97aa790c92/files/report.md"
    assert "7 out of 7" in xolo("grade", report, "--key", RELEASE / "key.json").stdout


def test_the_bundle_opens_whole_and_grades_as_it_did():
    store, bundle = Store(RELEASE / "store"), unpack(RELEASE / "bundle.zip")
    assert (bundle.student, len(bundle.runs)) == ("Student", 2)
    for handed_in in bundle.runs:
        run = store.load(handed_in.id)
        assert (handed_in.spec, handed_in.evidence) == (run.spec, store.evidence(run))
        assert graded(run, handed_in.evidence, store.key(run)).score == run.score
