"""A run keeps its harness, and says which kinds of trap its instructions named."""

import json
import zipfile

import pytest

from xolo.reporting.classroom import bundle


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
