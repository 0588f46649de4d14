import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from generator.errors import InputError
from traps.key import load_key
from xolo.inputs.harness import harness_in
from xolo.inputs.workspace import key_of, made_at

pytestmark = pytest.mark.usefixtures("sweeps")


def test_by_default_each_workspace_is_new_in_the_home_folder_and_keeps_its_seed_to_itself(xolo, home):
    one, other = (json.loads(xolo("data", "--json").stdout) for _ in range(2))
    folder, seed = Path(one["workspace"]), str(one["seed"])
    assert (one["seed"], one["workspace"]) != (other["seed"], other["workspace"])
    assert folder.parent == home.resolve() / "xolo-workspaces"
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert not any(seed in str(path) or seed.encode() in path.read_bytes() for path in files)
    assert not list(folder.parent.rglob("*.json"))
    assert key_of(folder) == load_key(Path(one["key"]))


def test_it_says_where_the_books_are_and_what_to_do_next(xolo, tmp_path):
    result = xolo("data", "--seed", 1, "--out", tmp_path / "mis libros", "--harness", "memory")
    assert f"'{tmp_path / 'mis libros'}'" in result.stdout
    assert "xolo score" in result.stdout
    assert (tmp_path / "mis libros/CLAUDE.md").is_file()


def test_the_key_is_found_after_a_move_and_from_a_subfolder(xolo, tmp_path):
    xolo("data", "--seed", 1, "--out", tmp_path / "a/books", "--key", tmp_path / "keys/one.json")
    moved = (tmp_path / "a/books").rename(tmp_path / "año 1")
    assert key_of(moved / "contracts") == load_key(tmp_path / "keys/one.json")
    assert made_at(moved) == tmp_path / "a/books"
    with pytest.raises(InputError, match="not in a workspace"):
        key_of(tmp_path / "a")


@pytest.mark.parametrize("option", ["--out", "--key"])
def test_nobodys_work_is_overwritten(xolo, tmp_path, option):
    (mine := tmp_path / "mine").mkdir()
    (mine / "notes.txt").write_text("Mine.")
    result = xolo("data", option, mine if option == "--out" else mine / "notes.txt")
    assert (result.exit_code, "left as it is" in result.stderr) == (2, True)
    assert [path.read_text() for path in mine.iterdir()] == ["Mine."]


@pytest.mark.parametrize("option", ["--key", "--runs"])
def test_a_key_or_store_in_the_workspace_is_refused(xolo, tmp_path, option):
    result = xolo("data", "--out", tmp_path / "books", option, tmp_path / "books/answers")
    assert (result.exit_code, "in the workspace" in result.stderr) == (2, True)
    assert not (tmp_path / "books").exists()


def test_above_the_workspace_a_chosen_key_gets_a_warning_and_the_data_folder_is_refused(xolo, tmp_path, home):
    result = xolo("data", "--seed", 1, "--out", tmp_path / "books", "--key", tmp_path / "key.json")
    assert (result.exit_code, "the key is in" in result.stderr) == (0, True)
    assert xolo("data", "--out", home / ".local/share/xolo/books").exit_code == 2


def test_no_command_keeps_its_store_in_a_workspace(xolo, tmp_path):
    xolo("data", "--seed", 1, "--out", tmp_path / "books")
    result = xolo("run", "--agent", "nothing", "--runs", tmp_path / "books/runs")
    assert (result.exit_code, (tmp_path / "books/runs").exists()) == (2, False)


def test_a_key_that_is_replaced_or_is_of_other_books_is_named_as_such(xolo, tmp_path):
    key = tmp_path / "key.json"
    made = [
        xolo("data", "--seed", n, "--out", tmp_path / f"ws{i}", "--key", key) for i, n in enumerate((1, 1, 2))
    ]
    assert ["key of other books" in result.stderr for result in made] == [False, False, True]
    verified = xolo("verify", tmp_path / "ws0", "--key", key)
    assert (verified.exit_code, "of other books" in verified.stderr) == (2, True)
    for folder, warned in (("ws0", True), ("ws2", False)):
        (report := tmp_path / folder / "report.md").write_text("All is well.", encoding="utf-8")
        assert ("of other books" in xolo("grade", report, "--key", key).stderr) == warned


@pytest.mark.parametrize(("out", "key"), [("second", "first/data/key.json"), ("first/second", "key.json")])
def test_nothing_is_put_in_another_workspace(xolo, tmp_path, out, key):
    xolo("data", "--seed", 1, "--out", tmp_path / "first")
    result = xolo("data", "--seed", 1, "--out", tmp_path / out, "--key", tmp_path / key)
    assert (result.exit_code, f"in the workspace {tmp_path / 'first'}" in result.stderr) == (2, True)
    assert not (tmp_path / out).exists() and not (tmp_path / key).exists()


@pytest.mark.parametrize("traps", ["all", "none", "scan,name"])
def test_an_edited_harness_is_carried_to_fresh_books_of_the_same_kind(xolo, tmp_path, traps):
    first, second = tmp_path / "first", tmp_path / "second"
    xolo("data", "--seed", 1, "--lang", "es", "--traps", traps, "--harness", "memory", "--out", first)
    (first / "CLAUDE.md").write_text("Write report.md, and keep notes.md.\n", encoding="utf-8")
    (first / "report.md").write_text("F-12 is unpaid.", encoding="utf-8")
    assert "CLAUDE.md" in xolo("data", "--from", first / ".claude", "--out", second).stderr
    assert harness_in(second).files == harness_in(first).files
    assert not (second / "report.md").exists()
    old, new = key_of(first).recipe, key_of(second).recipe
    assert old != new == replace(old, seed=new.seed)


def test_from_takes_a_workspace_and_no_other_harness(xolo, tmp_path):
    assert "not in a workspace" in xolo("data", "--from", tmp_path).stderr
    assert "Leave one out" in xolo("data", "--from", tmp_path, "--harness", "memory").stderr
