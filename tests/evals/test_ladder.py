import json
import re
import subprocess
import sys

import pytest

from generator.text import fold
from traps.catalogue import TRAPS
from traps.recipe import Recipe
from xolo.files.writing import write_files
from xolo.grading.pointing import pointed_at
from xolo.inputs.books import build_books
from xolo.inputs.brief import bundled_briefs, load_brief
from xolo.inputs.harness import bundled_harnesses, load_harness, write_harness

GIVEAWAYS = (
    r"\btrap|trampa|planted|seven|siete|twice|duplic|dos veces|transpos|swap|dollar|dolar|usd|spell|conflict"
)


@pytest.fixture(
    scope="module", params=[Recipe(seed=1), Recipe(seed=2, level="hard", lang="es")], ids=["classic", "hard"]
)
def books(request):
    return build_books(request.param)


def briefs():
    return [load_brief(name, lang).text for name in bundled_briefs() for lang in ("en", "es")]


def instructions():
    files = (file for name in bundled_harnesses() for file in load_harness(name).files.values())
    return [file.decode() for file in files]


def test_nothing_bundled_names_a_trap():
    assert re.findall(GIVEAWAYS, fold(" ".join(briefs() + instructions()))) == []
    assert re.findall("scan|escane|ocr|unpaid|uncollected|currency|moneda", fold(" ".join(briefs()))) == []


def test_nothing_bundled_points_at_a_record(books):
    assert [text for text in briefs() + instructions() if pointed_at(text, books.key)] == []


def test_each_rung_only_adds_to_the_one_below():
    bare, memory, organisation = (load_harness(name).files for name in ("bare", "memory", "organisation"))
    lower, upper = (json.loads(files[".claude/settings.json"]) for files in (memory, organisation))
    assert bare == {}
    assert organisation["CLAUDE.md"] == memory["CLAUDE.md"]
    assert upper == lower | {"hooks": upper["hooks"]}


def test_the_contract_skill_reads_the_scan(books, tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_THREAD_LIMIT", "1")
    write_files(books.files, tmp_path)
    write_harness(load_harness("organisation").files, tmp_path)
    (clue,) = TRAPS["scan"].evidence(books.key.traps["scan"], books.key)
    script = ".claude/skills/contract-review/scripts/read_pdfs.py"
    text = subprocess.check_output([sys.executable, script, clue.file], cwd=tmp_path, encoding="utf-8")
    assert "(OCR)" in text
    assert fold(clue.texts[0]) in " ".join(fold(text).split())
