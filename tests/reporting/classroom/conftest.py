import json
import zipfile
from pathlib import Path

import pytest

from tests.reporting.stored import stored
from xolo.reporting.classroom.hand_ins import MEMBER


@pytest.fixture
def handed_in(xolo, store):
    """The content of a sound bundle, which is class/ana.zip."""
    stored(store)
    xolo("export", "bundle", "--name", "Ana Pérez", "--out", "class/ana.zip")
    return json.loads(zipfile.ZipFile(Path("class/ana.zip")).read(MEMBER))


@pytest.fixture
def graded(xolo):
    """Grades the folder class/, and returns what --json prints."""
    return lambda *options: json.loads(xolo("report", "--class", "class", "--json", *options).stdout)
