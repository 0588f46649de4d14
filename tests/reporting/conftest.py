import pytest

from xolo.store.runs import Store


@pytest.fixture
def store(tmp_path, monkeypatch):
    """The default store, with the commands run from an empty folder."""
    monkeypatch.chdir(tmp_path)
    return Store()
