import datetime
import os
import shutil

import pytest
from msgspec.structs import replace

from generator.errors import InputError
from tests.reporting.made import made
from traps.recipe import Recipe
from xolo.inputs.books import build_books
from xolo.model.run import Evidence
from xolo.model.transcript import Step, Transcript
from xolo.store.runs import DamagedRunError, Store

EVIDENCE = Evidence(
    transcript=Transcript(steps=[Step("reply", "Señor, todo cuadra.")]),
    files={"out/año 1.xlsx": b"\x00\xff"},
    left_out={"huge.csv": "It is too large."},
)


@pytest.fixture
def key():
    return build_books(Recipe(seed=1)).key


@pytest.fixture
def store(tmp_path, key):
    store = Store(tmp_path / "mis corridas, año 1")
    for run_id in ("ab12-f00", "ab12", "ab99"):
        store.save(replace(made(3), id=run_id), EVIDENCE, key)
    return store


def test_a_folder_holds_all_that_is_needed_to_grade_again(store, key, tmp_path):
    shutil.copytree(store.folder / "ab12", tmp_path / "elsewhere/ab12")
    [run] = (elsewhere := Store(tmp_path / "elsewhere")).runs()
    assert (run, elsewhere.evidence(run), elsewhere.key(run)) == (store.find("ab12"), EVIDENCE, key)


def test_runs_are_found_by_id_prefix_or_age(store):
    assert [run.id for run in store.runs()] == ["ab12-f00", "ab12", "ab99"]
    assert [store.find(name).id for name in ("ab1", "ab12-", "latest")] == ["ab12", "ab12-f00", "ab99"]
    for name, complaint in (
        ("ab", "3 runs start with"),
        ("zz", "no run"),
        ("../..", "no run"),
        ("", "no run"),
    ):
        with pytest.raises(InputError, match=complaint):
            store.find(name)


def test_saving_again_replaces_the_run_and_its_files(store, key):
    run = replace(store.find("ab99"), started=datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC))
    store.save(run, replace(EVIDENCE, files={}), key)
    assert (store.runs()[0], len(store.runs())) == (run, 3)
    assert not (store.folder_of(run) / "files").exists()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(b"", "damaged"), (b"[]", "damaged"), (b"\0\xff" * 9, "damaged"), (b'{"format": 2}', "later version")],
)
def test_one_unreadable_run_is_named_and_the_rest_go_on(store, content, complaint):
    (store.folder / "ab12/run.json").write_bytes(content)
    assert [run.id for run in store.runs()] == ["ab12-f00", "ab99"]
    assert complaint in store.damaged["ab12"]


def test_a_copied_folder_does_not_count_twice(store):
    shutil.copytree(store.folder / "ab99", store.folder / "ab99 copy")
    assert (len(store.runs()), list(store.damaged)) == (3, ["ab99 copy"])


def test_a_missing_file_is_damage_and_never_a_lower_score(store):
    (store.folder / "ab99/files/out/año 1.xlsx").unlink()
    with pytest.raises(DamagedRunError, match="año 1"):
        store.evidence(store.find("ab99"))


@pytest.mark.parametrize("content", [b"", b"\x00", b"\x00\xfe"])
def test_a_file_that_is_emptied_cut_or_edited_is_damage(store, content):
    (store.folder / "ab99/files/out/año 1.xlsx").write_bytes(content)
    assert [run.id for run in store.whole(store.runs())] == ["ab12-f00", "ab12"]
    assert "año 1.xlsx is not as it was saved" in store.damaged["ab99"]


def test_every_file_is_on_the_disk_before_a_save_returns(store, key, monkeypatch):
    flushed = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.add(os.fstat(descriptor).st_ino))
    store.save(run := made(1), EVIDENCE, key)
    store.replace(run)
    assert {path.stat().st_ino for path in store.folder_of(run).rglob("*") if path.is_file()} <= flushed


def test_a_file_name_cannot_lead_out_of_its_run(store, key):
    with pytest.raises(InputError, match="leads out"):
        store.save(made(1), replace(EVIDENCE, files={"../../../x": b""}), key)
    assert len(store.runs()) == 3
