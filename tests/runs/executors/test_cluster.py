"""A real scheduler and two worker processes, with the real API agent and a loopback server."""

import contextlib
import json
import os
import subprocess
import sys
import threading
from decimal import Decimal

import pytest
from distributed import Client, LocalCluster

from tests.loopback import KEY, Loopback, Reply, call, usage
from xolo.store.runs import Store

CENT = usage(input=500, output=900)


def look_then_report(request):
    if request.turn == 0:
        return Reply(call("Write", file_path="report.md", content=f"All is paid. {KEY}"), usage=CENT)
    return Reply("Done.", usage=CENT)


@pytest.fixture
def cluster(tmp_path):
    """Each worker has its own home and temporary folder, and only the workers have a credential."""
    options = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        Loopback(look_then_report, key=KEY) as server,
        LocalCluster(**options) as local,
        contextlib.ExitStack() as stack,
    ):
        workers = []
        for name in ("one", "two"):
            (home := tmp_path / name).mkdir()
            env = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home), **server.env}
            words = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address]
            words += [
                "--nthreads=1",
                "--no-nanny",
                "--no-dashboard",
                "--host=127.0.0.1",
                "--dashboard-address=127.0.0.1:0",
            ]
            workers.append(stack.enter_context(subprocess.Popen(words, env=env, stderr=subprocess.DEVNULL)))
            stack.callback(workers[-1].kill)
        with Client(local, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield local.scheduler_address, server, workers


def test_a_sweep_outlives_a_worker_and_keeps_to_its_budget(xolo, cluster):
    address, server, workers = cluster
    both_midway = threading.Barrier(2, action=workers[0].kill, timeout=120)
    second_turns = iter(range(1000))

    def kill_one_midway(request):
        if request.turn == 1 and next(second_turns) < 2:
            both_midway.wait()
            workers[0].wait()
        return look_then_report(request)

    server.script = kill_one_midway
    options = "--seeds", "1-2", "--repeats", 2, "--jobs", 2, "--max-cost", 1
    result = xolo("run", "--cluster", address, *options, "--json")
    assert (result.exit_code, json.loads(result.stdout)["scored"]) == (0, 4), result.stderr
    assert "A worker was lost" in result.stderr
    store = Store()
    [lost] = [run for run in store.runs() if not run.grade]
    assert lost.spec.endpoint == "127.0.0.1"  # which only the workers knew
    assert (lost.status, lost.cost.cost_usd, lost.cost.lower_bound) == ("interrupted", Decimal("0.01"), True)
    assert len(server.requests) == 4 * 2 + 2
    assert store.evidence(store.find("latest")).files == {"report.md": b"All is paid. [credential]"}

    server.script = lambda request: Reply(call("Glob", pattern="*"), usage=CENT)
    result = xolo("run", "--cluster", address, "--brief", "thorough", "--budget", "0.025", "--json")
    [cut] = json.loads(result.stdout)["runs"]
    assert (result.exit_code, cut["status"], cut["cost_usd"]) == (1, "interrupted", 0.03)

    [capped] = json.loads(xolo("run", "--cluster", address, "--max-cost", "0.02", "--json").stdout)["runs"]
    assert (capped["status"], capped["cost_usd"]) == ("limit", 0.02)


def test_tls_without_certificates_gets_a_message(xolo):
    with Loopback() as server:
        result = xolo("run", "--cluster", server.url.replace("http", "tls"))
    assert (result.exit_code, "needs certificates" in result.stderr) == (2, True)
