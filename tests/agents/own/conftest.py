import json

import pytest

from tests.agents.claude_code.conftest import serve

__all__ = ["serve"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Writes files into the user's folder, which is the current one."""
    (own := tmp_path / "tarea de José").mkdir()
    monkeypatch.chdir(own)

    def write(files):
        for name, text in files.items():
            (own / name).parent.mkdir(parents=True, exist_ok=True)
            (own / name).write_text(text, encoding="utf-8")
        return own

    return write


@pytest.fixture
def runs(xolo):
    """The runs that a command made, as `--json` gives them."""
    return lambda *words: json.loads(xolo(*words, "--json").stdout)["runs"]
