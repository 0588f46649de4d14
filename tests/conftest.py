import functools
import os
import pickle

import pytest
from click.testing import CliRunner
from hypothesis import settings

from traps.planting import files_and_key

# Tesseract's threads cost far more than they save when every core is busy.
os.environ["OMP_THREAD_LIMIT"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A throwaway home, and none of the developer's credentials or settings."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "CLAUDE", "XOLO_", "XDG_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("XOLO_HOME", str(folder / ".local/share/xolo"))
    return folder


@functools.cache
def _pickled_books(recipe):
    return pickle.dumps(files_and_key(recipe))


@pytest.fixture(autouse=True)
def cached_books(monkeypatch):
    """Writing PDFs is slow, so each recipe's books are built once, and each test gets a copy."""
    monkeypatch.setattr("traps.planting.files_and_key", lambda recipe: pickle.loads(_pickled_books(recipe)))


@pytest.fixture
def xolo():
    """Run a command in this process: `xolo("grade", path).stdout`."""
    from xolo.cli.main import main

    return lambda *words, **options: CliRunner().invoke(
        main, [str(word) for word in words], catch_exceptions=False, **options
    )
