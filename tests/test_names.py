import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_no_class_name_is_used_twice():
    files = (file for package in ("xolo", "traps", "generator") for file in (ROOT / package).rglob("*.py"))
    texts = (file.read_text(encoding="utf-8") for file in files)
    names = Counter(name for text in texts for name in re.findall(r"^class (\w+)", text, re.MULTILINE))
    assert [name for name, times in names.items() if times > 1] == []
