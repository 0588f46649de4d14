import pytest

from xolo.store.runs import Store


@pytest.fixture
def store(tmp_path, monkeypatch):
    """The default store, with the commands run from an empty folder."""
    monkeypatch.chdir(tmp_path)
    return Store()


@pytest.fixture
def terminal(monkeypatch):
    """Output is laid out as for a colour terminal of 80 columns."""
    for name, value in {"TTY_COMPATIBLE": "1", "TERM": "xterm", "COLUMNS": "80"}.items():
        monkeypatch.setenv(name, value)
