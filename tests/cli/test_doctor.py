import json

import pytest

from tests.loopback import KEY, Loopback
from xolo import doctor, sandbox
from xolo.store.runs import Store


@pytest.fixture
def server(monkeypatch):
    with Loopback(key=KEY) as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        yield server


def test_a_ready_machine_passes_and_nothing_is_spent(xolo, server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    result = xolo("doctor", "--json")

    states = {check["name"]: check["state"] for check in json.loads(result.stdout)["checks"]}
    assert states == dict.fromkeys(["sandbox", "OCR", "credentials", "Claude Code", "store"], "ok")
    assert (result.exit_code, server.requests) == (0, [])


def test_each_fault_comes_with_its_fix(xolo, server, monkeypatch, tmp_path):
    (tmp_path / "runs/0123abcd").mkdir(parents=True)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-a-key-that-was-revoked")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("platform.system", lambda: "Linux")
    sandbox.require.cache_clear()
    result = xolo("doctor", "--runs", tmp_path / "runs")

    assert result.exit_code == 1
    for fix in ("install bubblewrap", "tesseract-ocr-spa", "key was rejected", "0123abcd is damaged"):
        assert fix in result.stdout
    assert "revoked" not in result.stdout


def test_having_no_key_is_no_fault_but_a_store_that_cannot_be_written_is(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    sandbox.require.cache_clear()
    checks = {check.name: check for check in doctor.examine(Store(tmp_path / "file/runs"))}

    assert checks["credentials"].state == "absent" and "ANTHROPIC_API_KEY" in checks["credentials"].detail
    assert checks["store"].state == "broken" and "--runs" in checks["store"].detail


def test_an_install_with_no_system_package_is_no_fault(xolo, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("platform.system", lambda: "Linux")
    sandbox.require.cache_clear()
    assert xolo("doctor").exit_code == 0


def test_windows_is_not_at_fault_for_having_no_sandbox(monkeypatch, tmp_path):
    monkeypatch.setattr("platform.system", lambda: "Windows")
    sandbox.require.cache_clear()
    check = next(doctor.examine(Store(tmp_path)))

    assert (check.name, check.state) == ("sandbox", "absent") and "WSL" in check.detail
