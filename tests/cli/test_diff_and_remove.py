import json
import shutil

import pytest

from tests.reporting.stored import stored
from tests.store.test_release import RELEASE
from xolo.store.runs import Store


@pytest.fixture
def store():
    return Store()


def test_diff_shows_the_changed_lines_beside_the_score(xolo, store, tmp_path):
    for agent, rule in (("nothing", "Be quick."), ("naive", "Read [bold]every\x1b[2J page.")):
        (tmp_path / "CLAUDE.md").write_text(f"# Rules\n\nOne.\nTwo.\n{rule}\n", encoding="utf-8")
        xolo("run", "--agent", agent, "--harness", tmp_path)
    first, second = store.runs()
    shown = xolo("diff", first.id[:6], "latest").stdout
    assert "CLAUDE.md\n  Two.\n- Be quick.\n+ Read [bold]every" in shown and "\x1b" not in shown
    assert f"score 0 of 7 {second.score} of 7" in " ".join(shown.split())
    assert xolo("diff").stdout == shown
    fields = json.loads(xolo("diff", "--json").stdout)
    assert (fields["before"]["id"], fields["changes"][0]["name"]) == (first.id, "CLAUDE.md")


def test_diff_shows_a_changed_brief_and_the_trap_that_was_gained(xolo, store):
    stored(store, ["duplicate"], brief="Reconcile.")
    stored(store, ["duplicate", "currency"], brief="Reconcile.\nCheck twice.")
    shown = xolo("diff").stdout
    assert "brief\n  Reconcile.\n+ Check twice." in shown
    assert "currency missed found" in " ".join(shown.split()) and "duplicate" not in shown


def test_diff_says_so_if_an_older_runs_harness_was_not_kept(xolo, store):
    shutil.copytree(RELEASE / "store", store.folder)
    xolo("run", "--agent", "nothing", "--harness", "memory")
    shown = xolo("diff", "3f97", "latest").stdout
    assert "was not kept" in " ".join(shown.split()) and "CLAUDE.md" not in shown


def test_diff_needs_two_runs(xolo, store):
    stored(store)
    assert "takes two runs" in xolo("diff").stderr


@pytest.mark.parametrize(("answer", "status"), [("y\n", 0), ("n\n", 1), ("\n", 1), ("", 2)])
def test_remove_asks_first(xolo, store, answer, status):
    kept, run = stored(store, seed=1), stored(store, repeat=2)
    store.opinions_of(run).mkdir(parents=True)
    result = xolo("remove", run.id[:8], input=answer)
    assert (result.exit_code, "2 of 7" in result.stderr) == (status, True)
    assert store.runs() == ([kept, run] if status else [kept])
    assert store.opinions_of(run).exists() == bool(status)


def test_remove_takes_a_damaged_run_and_removes_nothing_if_a_name_is_wrong(xolo, store):
    run = stored(store)
    (store.folder_of(run) / "run.json").write_text("{", encoding="utf-8")
    assert (xolo("remove", "--yes", run.id, "..").exit_code, store.ids()) == (2, [run.id])
    assert json.loads(xolo("remove", "--yes", "--json", run.id).stdout) == {"removed": [run.id]}
    assert store.ids() == []
