"""No finished run is lost or paid for twice, and no score is wrong, whatever befalls a sweep."""

import errno
import json
import os
import random
import signal
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from generator.errors import XoloError
from tests.runs.shop import until
from tests.runs.spender import CENT
from xolo import doctor
from xolo.reporting.classroom.bundle import unpack
from xolo.store.journal import recover

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and links")


def test_kill_9_at_random_moments(shop):
    script, options = "pay | sleep 0.03 | pay | sleep 0.03", ("--repeats", 48, "--jobs", 3)
    chance, kills, settled = random.Random(1), 4, {}
    for _ in range(kills):
        enough = len(shop.sales) + chance.randint(2, 14)
        with shop.start(script, *options) as process:
            until(lambda enough=enough: len(shop.sales) >= enough)
            time.sleep(chance.uniform(0, 0.05))
            process.kill()
        sales = Counter(shop.sales)
        settled = {run.id: sales[run.id] for run in shop.store.runs() if run.status == "completed"} | settled
        assert shop.store.damaged == {}

    result = shop.run(script, *options)
    assert (result.exit_code, result.json["scored"]) == (0, 48)
    assert {run_id: shop.sales.count(run_id) for run_id in settled} == settled
    # A kill may fall between the seller's record of a response and ours.
    assert 0 <= len(shop.sales) * CENT - shop.stored_cost <= kills * 3 * CENT
    assert [path.name for path in shop.store.pending.iterdir() if path.is_file()] == []


def test_what_a_killed_run_spent_shows_without_another_sweep(shop):
    paid = shop.folder / "paid"
    with shop.start(f"pay | pay | python open({str(paid)!r}, 'w') | wait_for /never") as process:
        until(paid.exists)
        recover(shop.store)
        assert shop.store.runs() == []  # it is alive, so it is left alone
        process.kill()
    with next(shop.store.pending.glob("*.journal")).open("ab") as journal:
        journal.write(b'{"usage":{"mod')

    [row] = json.loads(shop.xolo("board", "--list", "--json", "--runs", shop.store.folder).stdout)["runs"]
    assert (row["status"], row["score"], row["cost_usd"]) == ("interrupted", None, 0.02)
    assert (row["turns"], row["lower_bound"]) == (2, True)


@posix_only
def test_ctrl_c_exits_130_and_keeps_what_was_paid_for_even_if_the_agent_is_stuck(shop):
    paid = shop.folder / "paid"
    hang = f"python if task.job.spec.repeat == 2: open({str(paid)!r}, 'w'); __import__('time').sleep(600)"
    with shop.start(f"pay | {hang}", "--repeats", 3, "--jobs", 1) as process:
        until(paid.exists)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    recover(shop.store)
    assert (process.returncode, "Traceback" in errors) == (130, False)
    assert [run.status for run in shop.store.runs()] == ["completed", "interrupted"]
    assert shop.stored_cost == 2 * CENT


def test_two_processes_share_a_store_and_pay_once(shop):
    script = f"pay | wait_for {shop.folder / 'go'}"
    with shop.start(script, "--repeats", 8, "--jobs", 2) as one:
        until(lambda: len(shop.sales) == 2)
        with shop.start(script, "--repeats", 8, "--jobs", 2) as other:
            until(lambda: len(shop.sales) == 4)
            (shop.folder / "go").touch()
            results = [json.loads(process.communicate()[0]) for process in (one, other)]
    assert len(set(shop.sales)) == len(shop.sales) == 8
    assert results[0]["runs"] == results[1]["runs"]
    assert [result["scored"] for result in results] == [8, 8]


@pytest.fixture
def disk(shop, monkeypatch):
    """Makes the store's disk refuse the files whose names end so, until the list is cleared."""
    refused, write = [], Path.write_bytes

    def write_unless_full(path, data):
        if path.is_relative_to(shop.store.folder) and path.name.endswith(tuple(refused)):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_unless_full)
    return refused


def test_a_disk_that_is_full_at_the_start_costs_nothing(shop, disk):
    disk.append("")
    result = shop.run("pay", "--repeats", 3)
    assert (result.exit_code, shop.sales) == (1, [])
    assert "No space left" in result.stderr


def test_a_disk_that_fills_during_a_run_has_room_for_it_and_no_more_are_started(shop, monkeypatch):
    write = Path.write_bytes

    def write_unless_full(path, data):
        """After the first payment, the only room is what the reserve gives back. It cannot be taken again."""
        reserved = path.suffix == ".ballast" or any(shop.store.pending.glob("*.ballast"))
        if shop.sales and reserved and path.is_relative_to(shop.store.folder):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))
        return write(path, data)

    with monkeypatch.context() as full:
        full.setattr(Path, "write_bytes", write_unless_full)
        result = shop.run("pay", "--repeats", 3, "--jobs", 1)
    assert (result.exit_code, [run.status for run in shop.store.runs()]) == (1, ["completed"])

    assert shop.run("pay", "--repeats", 3, "--jobs", 1).json["scored"] == 3
    assert shop.stored_cost == len(shop.sales) * CENT == 3 * CENT


def test_a_run_that_cannot_be_saved_at_all_keeps_its_cost(shop, disk):
    disk.append("run.json")
    result = shop.run("pay", "--repeats", 3, "--jobs", 1)
    assert (result.exit_code, len(shop.sales), "No space left" in result.stderr) == (1, 1, True)

    disk.clear()
    assert shop.run("pay", "--repeats", 3, "--jobs", 1).json["scored"] == 3
    assert shop.stored_cost == len(shop.sales) * CENT


def test_a_damaged_run_is_set_aside_and_made_again_and_the_rest_stand(shop):
    damaged = shop.run("pay", "--repeats", 3).json["runs"][1]["id"]
    (shop.store.folder / damaged / "run.json").write_bytes(b'{"format": 1, "id"')
    result = shop.run("pay", "--repeats", 3)
    assert (result.json["scored"], result.json["resumed"], shop.sales[3:]) == (3, 2, [damaged])
    assert f"Run {damaged} is damaged" in result.stderr


def test_a_run_of_a_newer_format_is_neither_touched_nor_paid_for_again(shop):
    record = shop.store.folder / shop.run("pay").json["runs"][0]["id"] / "run.json"
    record.write_bytes(b'{"format": 99}')
    result = shop.run("pay")
    assert (result.exit_code, len(shop.sales), record.read_bytes()) == (1, 1, b'{"format": 99}')
    assert "Upgrade" in result.stderr


@posix_only
def test_huge_files_and_links_are_named_and_the_rest_is_graded(shop):
    (secret := shop.folder / "secret.md").write_text("Not for agents.", encoding="utf-8")
    litter = (
        f"python os.symlink({str(secret)!r}, workspace / 'link.md'); os.mkfifo(workspace / 'pipe.md'); "
        "open(workspace / 'huge.csv', 'w').truncate(1 << 33); (workspace / 'año 1.md').write_text('Fine.')"
    )
    shop.run(litter)
    [run] = shop.store.runs()
    assert shop.store.evidence(run).files == {"año 1.md": b"Fine."}
    assert {unread.source for unread in run.grade.unread} == {"link.md", "pipe.md", "huge.csv"}


def test_no_credential_is_stored_or_printed(shop, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", secret := "a-gateway's-secret-0123456789")
    leak = (
        "python text = os.environ['ANTHROPIC_API_KEY'] + ' sk-ant-' + 'x' * 20; "
        "task.recorder.add(Step('result', text)); (workspace / 'notes.md').write_text(text); "
        "journal = next(workspace.parents[2].glob('*/.pending/*.journal')); "
        "journal.parents[1].joinpath('journal-so-far').write_bytes(journal.read_bytes()); "
        "raise Stop('api_error', text)"
    )
    result = shop.run(leak)
    stored = "".join(path.read_text("utf-8") for path in shop.store.folder.rglob("*") if path.is_file())
    assert result.json["runs"][0]["detail"] == "[credential] [credential]"
    assert not any(text in stored + result.output for text in (secret, "sk-ant-xxx"))


def test_text_that_is_not_valid_unicode_does_not_lose_the_run(shop):
    assert shop.run(r"pay | python task.recorder.add(Step('result', 'half \ud83d'))").exit_code == 0
    assert shop.store.evidence(shop.store.runs()[0]).transcript.steps[1].text == "half ?"


@pytest.mark.parametrize("name", ["evidence.json", "key.json"])
def test_a_run_that_lost_its_evidence_is_named_left_out_of_a_bundle_and_made_again(shop, name):
    shop.run("pay", "--seeds", "1-2", "--jobs", 1)
    hurt, sound = shop.store.runs()
    (shop.store.folder_of(hurt) / name).write_bytes(b"{")
    with pytest.raises(XoloError, match=name):
        doctor._store(shop.store)

    bundle = shop.folder / "bundle.zip"
    result = shop.xolo("export", "bundle", "--out", bundle, "--runs", shop.store.folder)
    assert (result.exit_code, f"{hurt.id} is damaged" in result.stderr) == (0, True)
    assert [run.id for run in unpack(bundle).runs] == [sound.id]

    plan = shop.run("pay", "--seeds", "1-2", "--dry-run").json
    assert [run["finished"] for run in plan["runs"]] == [False, True]
    assert (shop.run("pay", "--seeds", "1-2").json["resumed"], len(shop.sales)) == (1, 3)
    assert len(shop.store.whole(shop.store.runs())) == 2
