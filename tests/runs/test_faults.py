"""No finished run is lost or paid for twice, and no score is wrong, whatever befalls a sweep."""

import base64
import errno
import json
import os
import random
import signal
import sys
import time
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest

from generator.errors import XoloError
from tests.runs.fake_agent import CENT
from tests.runs.sweeps import until
from xolo import doctor
from xolo.reporting.classroom.bundle import unpack
from xolo.store.journal import recover

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and links")


def test_kill_9_at_random_moments(sweeps):
    script, options = "pay | sleep 0.03 | pay | sleep 0.03", ("--repeats", 48, "--jobs", 3)
    chance, kills, settled = random.Random(1), 4, {}
    for _ in range(kills):
        enough = len(sweeps.payments) + chance.randint(2, 14)
        with sweeps.start(script, *options) as process:
            until(lambda enough=enough: len(sweeps.payments) >= enough)
            time.sleep(chance.uniform(0, 0.05))
            process.kill()
        payments = Counter(sweeps.payments)
        settled = {
            run.id: payments[run.id] for run in sweeps.store.runs() if run.status == "completed"
        } | settled
        assert sweeps.store.damaged == {}

    result = sweeps.run(script, *options)
    assert (result.exit_code, result.json["scored"]) == (0, 48)
    assert {run_id: sweeps.payments.count(run_id) for run_id in settled} == settled
    # A kill may fall between the payment log and the journal.
    assert 0 <= len(sweeps.payments) * CENT - sweeps.stored_cost <= kills * 3 * CENT
    assert [path.name for path in sweeps.store.pending.iterdir() if path.is_file()] == []


def test_what_a_killed_run_spent_shows_without_another_sweep(sweeps):
    paid = sweeps.folder / "paid"
    with sweeps.start(f"pay | pay | python open({str(paid)!r}, 'w') | wait_for /never") as process:
        until(paid.exists)
        recover(sweeps.store)
        assert sweeps.store.runs() == []  # it is alive, so it is left alone
        process.kill()
    with next(sweeps.store.pending.glob("*.journal")).open("ab") as journal:
        journal.write(b'{"usage":{"mod')

    [row] = json.loads(sweeps.xolo("board", "--list", "--json", "--runs", sweeps.store.folder).stdout)["runs"]
    assert (row["status"], row["score"], row["cost_usd"]) == ("interrupted", None, 0.02)
    assert (row["turns"], row["lower_bound"]) == (2, True)


@posix_only
def test_ctrl_c_exits_130_and_keeps_what_was_paid_for_even_if_the_agent_is_stuck(sweeps):
    paid = sweeps.folder / "paid"
    hang = f"python if task.job.spec.repeat == 2: open({str(paid)!r}, 'w'); __import__('time').sleep(600)"
    with sweeps.start(f"pay | {hang}", "--repeats", 3, "--jobs", 1) as process:
        until(paid.exists)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    recover(sweeps.store)
    assert (process.returncode, "Traceback" in errors) == (130, False)
    assert [run.status for run in sweeps.store.runs()] == ["completed", "interrupted"]
    assert sweeps.stored_cost == 2 * CENT


@posix_only
def test_ctrl_z_takes_none_of_a_runs_time(sweeps):
    go = sweeps.folder / "go"
    with sweeps.start(f"pay | wait_for {go} | pay", "--timeout", 2) as process:
        until(lambda: sweeps.payments)
        process.send_signal(signal.SIGSTOP)
        time.sleep(2.1)
        go.touch()
        process.send_signal(signal.SIGCONT)
        [run] = json.loads(process.communicate(timeout=60)[0])["runs"]
    assert (run["status"], run["seconds"] < 2) == ("completed", True)


def test_the_next_sweep_removes_a_killed_ones_folders_and_no_others(sweeps):
    (users := sweeps.folder / "tmp/xolo-notes").mkdir()
    with sweeps.start("python os.chmod(workspace / 'data', 0o500) | pay | wait_for /never") as process:
        until(lambda: sweeps.payments)
        sweeps.xolo("run", "--agent", "nothing")
        assert list(users.parent.rglob("README.md"))
        process.kill()
    sweeps.xolo("run", "--agent", "nothing")
    assert list(users.parent.iterdir()) == [users]


def test_two_processes_share_a_store_and_pay_once(sweeps):
    script = f"pay | wait_for {sweeps.folder / 'go'}"
    options = "--repeats", 8, "--jobs", 2, "--max-cost", 1
    with sweeps.start(script, *options) as one:
        until(lambda: len(sweeps.payments) == 2)
        with sweeps.start(script, *options) as other:
            until(lambda: len(sweeps.payments) == 4)
            (sweeps.folder / "go").touch()
            results = [json.loads(process.communicate()[0]) for process in (one, other)]
    assert len(set(sweeps.payments)) == len(sweeps.payments) == 8
    assert results[0]["runs"] == results[1]["runs"]
    assert [result["scored"] for result in results] == [8, 8]


@pytest.fixture
def disk(sweeps, monkeypatch):
    """Makes the store's disk refuse the files whose names end so, until the list is cleared."""
    refused, open_file = [], Path.open

    def open_unless_full(path, mode="r", *args, **options):
        if "w" in mode and path.is_relative_to(sweeps.store.folder) and path.name.endswith(tuple(refused)):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))
        return open_file(path, mode, *args, **options)

    monkeypatch.setattr(Path, "open", open_unless_full)
    return refused


def test_a_disk_that_is_full_at_the_start_costs_nothing(sweeps, disk):
    disk.append("")
    result = sweeps.run("pay", "--repeats", 3)
    assert (result.exit_code, sweeps.payments) == (1, [])
    assert "No space left" in result.stderr


def test_a_run_that_the_store_cannot_take_waits_in_its_journal_and_is_paid_for_once(sweeps, disk):
    script = "pay | python (workspace / 'report.md').write_text('Fine. sk-ant-' + 'x' * 20)"
    disk.append("run.json")
    for _ in range(2):
        result = sweeps.run(script, "--repeats", 3, "--jobs", 1)
        assert (result.exit_code, len(sweeps.payments), "No space left" in result.stderr) == (1, 1, True)
    [journal] = sweeps.store.pending.glob("*.journal")
    assert base64.b64encode(b"Fine. [credential]") in journal.read_bytes()
    assert journal.read_bytes().endswith(b"\0")  # it needed no more room than it began with

    disk.clear()
    recover(sweeps.store)
    [run] = sweeps.store.runs()
    assert (run.status, run.score) == ("completed", 0)
    assert sweeps.store.evidence(run).files == {"report.md": b"Fine. [credential]"}
    assert sweeps.run(script, "--repeats", 3, "--jobs", 1).json["scored"] == 3
    assert sweeps.stored_cost == len(sweeps.payments) * CENT == 3 * CENT


@pytest.mark.parametrize(
    ("script", "status"),
    [("pay | use_tool | pay", "failed"), ("pay | use_tool", "failed"), ("use_tool | pay", "completed")],
)
def test_a_run_is_scored_only_if_its_tools_had_room(sweeps, monkeypatch, script, status):
    """The disk fills at the first payment."""
    monkeypatch.setattr(
        "shutil.disk_usage", lambda _: SimpleNamespace(free=0 if sweeps.payments else 1 << 40)
    )
    result = sweeps.run(script, "--repeats", 2, "--jobs", 1)
    run = sweeps.store.runs()[0]
    assert (run.status, run.score is None) == (status, status == "failed")
    assert (result.exit_code, len(sweeps.payments), "is full" in result.stderr) == (1, 1, True)
    assert sweeps.stored_cost == CENT


def test_a_damaged_run_is_set_aside_and_made_again_and_the_rest_stand(sweeps):
    damaged = sweeps.run("pay", "--repeats", 3).json["runs"][1]["id"]
    for name in ("run.json", "evidence.json"):
        (sweeps.store.folder / damaged / name).write_bytes(b'{"format": 1, "id"')
    result = sweeps.run("pay", "--repeats", 3)
    assert (result.json["scored"], result.json["resumed"], sweeps.payments[3:]) == (3, 2, [damaged])
    assert f"Run {damaged} is damaged" in result.stderr


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"{")])
def test_a_damaged_record_is_restored_from_the_evidence_and_nothing_is_paid(sweeps, damage):
    record = sweeps.store.folder / sweeps.run("pay").json["runs"][0]["id"] / "run.json"
    sound = sweeps.store.runs()
    damage(record)
    assert (sweeps.run("pay").json["resumed"], len(sweeps.payments), sweeps.store.runs()) == (1, 1, sound)


def test_a_run_of_a_newer_format_is_neither_touched_nor_paid_for_again(sweeps):
    record = sweeps.store.folder / sweeps.run("pay").json["runs"][0]["id"] / "run.json"
    record.write_bytes(b'{"format": 99}')
    result = sweeps.run("pay")
    assert (result.exit_code, len(sweeps.payments), record.read_bytes()) == (1, 1, b'{"format": 99}')
    assert "Upgrade" in result.stderr


@posix_only
def test_huge_files_and_links_are_named_and_the_rest_is_graded(sweeps):
    (secret := sweeps.folder / "secret.md").write_text("Not for agents.", encoding="utf-8")
    script = (
        f"python os.symlink({str(secret)!r}, workspace / 'link.md'); os.mkfifo(workspace / 'pipe.md'); "
        "open(workspace / 'huge.csv', 'w').truncate(1 << 33); (workspace / 'año 1.md').write_text('Fine.')"
    )
    sweeps.run(script)
    [run] = sweeps.store.runs()
    assert sweeps.store.evidence(run).files == {"año 1.md": b"Fine."}
    assert {unread.source for unread in run.grade.unread} == {"link.md", "pipe.md", "huge.csv"}


def test_no_credential_is_stored_or_printed(sweeps, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", secret := "a-gateway's-secret-0123456789")
    leak = (
        "python text = os.environ['ANTHROPIC_API_KEY'] + ' sk-ant-' + 'x' * 20; "
        "task.recorder.add(Step('result', text)); (workspace / 'notes.md').write_text(text); "
        "journal = next(workspace.parents[3].glob('*/.pending/*.journal')); "
        "journal.parents[1].joinpath('journal-so-far').write_bytes(journal.read_bytes()); "
        "raise Stop('api_error', text)"
    )
    result = sweeps.run(leak)
    stored = "".join(path.read_text("utf-8") for path in sweeps.store.folder.rglob("*") if path.is_file())
    assert result.json["runs"][0]["detail"] == "[credential] [credential]"
    assert not any(text in stored + result.output for text in (secret, "sk-ant-xxx"))


def test_text_that_is_not_valid_unicode_does_not_lose_the_run(sweeps):
    assert sweeps.run(r"pay | python task.recorder.add(Step('result', 'half \ud83d'))").exit_code == 0
    assert sweeps.store.evidence(sweeps.store.runs()[0]).transcript.steps[1].text == "half ?"


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"{")])
def test_a_damaged_key_is_made_again_from_the_seed_and_nothing_is_paid(sweeps, damage):
    key = sweeps.store.folder / sweeps.run("pay").json["runs"][0]["id"] / "key.json"
    sound = key.read_bytes()
    damage(key)
    assert (sweeps.run("pay").json["resumed"], len(sweeps.payments), key.read_bytes()) == (1, 1, sound)


@pytest.mark.parametrize("name", ["evidence.json", "files/report.md"])
def test_a_run_that_lost_its_evidence_is_named_left_out_of_a_bundle_and_made_again(sweeps, name):
    script = "pay | python (workspace / 'report.md').write_text('Fine.')"
    sweeps.run(script, "--seeds", "1-2", "--jobs", 1)
    damaged, sound = sweeps.store.runs()
    (sweeps.store.folder_of(damaged) / name).write_bytes(b"{")
    with pytest.raises(XoloError, match=name):
        doctor._store(sweeps.store)

    bundle = sweeps.folder / "bundle.zip"
    result = sweeps.xolo("export", "bundle", "--out", bundle, "--runs", sweeps.store.folder)
    assert (result.exit_code, f"{damaged.id} is damaged" in result.stderr) == (0, True)
    assert [run.id for run in unpack(bundle).runs] == [sound.id]

    plan = sweeps.run(script, "--seeds", "1-2", "--dry-run").json
    assert [run["finished"] for run in plan["runs"]] == [False, True]
    assert (sweeps.run(script, "--seeds", "1-2").json["resumed"], len(sweeps.payments)) == (1, 3)
    assert len(sweeps.store.whole(sweeps.store.runs())) == 2
