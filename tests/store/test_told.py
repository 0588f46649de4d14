"""A run keeps its harness, and says which kinds of trap its instructions named."""

import json
import shutil
import zipfile

import pytest
from msgspec.structs import replace

from tests.reporting.stored import key_of
from tests.store.test_release import RELEASE
from xolo.model.run import Evidence
from xolo.model.transcript import Step, Transcript
from xolo.reporting.classroom import bundle
from xolo.store.build import graded
from xolo.store.runs import Store
from xolo.store.told import told_in

CHECKS = [
    "Check for duplicate payments.",
    "Look for deposits in dollars.",
    "Look for transposed digits.",
    "Find the invoices that were never paid.",
    "One contract is a scanned image.",
]


@pytest.fixture
def harness(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    (folder / "CLAUDE.md").write_text("Look for deposits in dollars.\n", encoding="utf-8")
    return folder


def test_the_harness_is_kept_with_the_run_and_in_the_bundle(sweeps, harness, home, tmp_path):
    (harness / "CLAUDE.md").write_text(f"Save the report in {home}/Desktop.\n", encoding="utf-8")
    sweeps.run("pay", "--harness", harness)
    run = sweeps.store.find("latest")
    assert sweeps.store.evidence(run).harness == {"CLAUDE.md": f"Save the report in {home}/Desktop.\n"}
    sweeps.xolo("export", "bundle", "--runs", sweeps.store.folder, "--out", tmp_path / "ana.zip")
    (bundled,) = json.loads(zipfile.ZipFile(tmp_path / "ana.zip").read(bundle.MEMBER))["runs"]
    assert bundled["evidence"]["harness"] == {"CLAUDE.md": "Save the report in ~/Desktop.\n"}


def told(xolo, *options):
    (run,) = json.loads(xolo("run", "--agent", "nothing", "--json", *options).stdout)["runs"]
    return run["told"], run["given_the_list"]


def test_the_brief_the_correction_and_the_harness_each_tell(sweeps, harness):
    brief = "python task.recorder.add(Step('prompt', task.owner.review('')))  # Check for duplicate payments."
    correction = ["--mode", "plan", "--correction", "Look for transposed digits too."]
    (run,) = sweeps.run(brief, "--harness", harness, *correction).json["runs"]
    assert (run["told"], run["given_the_list"]) == (["transposed", "currency", "duplicate"], False)


def test_five_kinds_are_the_list(xolo, tmp_path):
    for kinds, given in ((4, False), (5, True)):
        (brief := tmp_path / "brief.txt").write_text("\n".join(CHECKS[:kinds]), encoding="utf-8")
        named, given_the_list = told(xolo, "--brief", brief)
        assert (len(named), given_the_list) == (kinds, given)


@pytest.mark.parametrize("lang", ["en", "es"])
def test_the_fullest_bundled_instructions_are_not_the_list(xolo, lang):
    assert not told(xolo, "--brief", "thorough", "--harness", "organisation", "--lang", lang)[1]


@pytest.mark.parametrize(("reply", "kinds"), [("Done.", ("duplicate",)), ("{} was paid twice.", ())])
def test_a_kind_that_the_agent_had_reported_is_not_told(reply, kinds):
    reply = reply.format(key_of().traps["duplicate"].invoice)
    steps = [Step("prompt", "Go."), Step("reply", reply), Step("prompt", "Check for duplicate payments.")]
    assert told_in(Evidence(transcript=Transcript(steps=steps), files={}, harness={}), key_of()) == kinds


def test_it_is_worked_out_again_from_the_texts_of_a_store_or_a_bundle(xolo, harness, tmp_path):
    told(xolo, "--harness", harness)
    store = Store()
    store.replace(replace(store.find("latest"), told=()))
    xolo("export", "bundle", "--out", tmp_path / "ana.zip")
    xolo("regrade")
    run = store.find("latest")
    (bundled,) = bundle.unpack(tmp_path / "ana.zip").runs
    assert run.told == graded(replace(run, told=()), bundled.evidence, store.key(run)).told == ("currency",)


def test_it_is_unknown_where_the_harness_was_not_kept(xolo, tmp_path):
    shutil.copytree(RELEASE / "store", tmp_path / "old")
    xolo("regrade", "--runs", tmp_path / "old")
    shown = json.loads(xolo("show", "--runs", tmp_path / "old", "--json").stdout)
    assert (shown["told"], shown["given_the_list"]) == (None, False)
