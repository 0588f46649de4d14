"""Runs sweeps of the fake agent, in this process or another, and reads the log of what they paid for."""

import importlib
import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.runs.fake_agent import NAME
from xolo.agents.catalogue import AGENTS
from xolo.store.runs import Store


class Sweeps:
    def __init__(self, folder, xolo):
        self.folder, self.xolo = folder, xolo
        self.store = Store(folder / "mis corridas, año 1")
        self.payment_log = folder / "payment_log"
        self.payment_log.touch()

    def brief(self, script, name="brief.txt"):
        (self.folder / name).write_text(script.replace(" | ", "\n"), encoding="utf-8")
        return self.folder / name

    def words(self, script, *options):
        return [
            "run",
            "--agent",
            "fake",
            "--brief",
            self.brief(script),
            "--runs",
            self.store.folder,
            *options,
        ]

    def run(self, script, *options):
        result = self.xolo(*self.words(script, "--json", *options))
        result.json = json.loads(result.stdout or "null")
        return result

    def start(self, script, *options):
        words = [
            sys.executable,
            "-m",
            "tests.runs.fake_agent",
            *map(str, self.words(script, "--json", *options)),
        ]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(words, cwd=Path(__file__).parents[2], text=True, **pipes)

    @property
    def payments(self):
        return self.payment_log.read_text(encoding="utf-8").split()

    @property
    def stored_cost(self):
        return sum(run.cost.cost_usd for run in self.store.runs())


@pytest.fixture
def sweeps(tmp_path, xolo, monkeypatch):
    importlib.import_module("xolo.cli.commands.compare")  # first, or later tests would see "fake" in --help
    monkeypatch.setitem(AGENTS, "fake", NAME)
    monkeypatch.setenv("PAYMENT_LOG", str(tmp_path / "payment_log"))
    (temporary := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    return Sweeps(tmp_path, xolo)


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.005)
