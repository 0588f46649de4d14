"""The short written cases of corpus/cases.toml and corpus/wordings.toml."""

import tomllib
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from benchmarks.corpus import CORPUS
from traps.key import Key
from traps.planting import key_for
from traps.recipe import Level, Recipe
from xolo.grading.grader import grade
from xolo.grading.told import kinds_named
from xolo.grading.work import Piece


class Case(NamedTuple):
    level: Level
    text: str
    expected: str

    def result(self) -> str:
        """In the form of `expected`, such as "found duplicate, alarm INV-3666" or "told scan"."""
        if self.expected.startswith("told "):
            return "told " + (" ".join(kinds_named([self.text])) or "nothing")
        graded = grade([Piece("reply 1", self.text)], case_books(self.level))
        parts = [f"{v.outcome} {v.trap}" for v in graded.verdicts if v.outcome != "missed"]
        parts += [f"guess {v.trap}" for v in graded.verdicts if v.guessed]
        parts += [f"alarm {alarm.record}" for alarm in graded.false_alarms]
        parts += [f"revenue {graded.revenue}"] if graded.revenue != "not given" else []
        return ", ".join(parts) or "nothing"


@cache
def case_books(level: Level = "classic") -> Key:
    return key_for(Recipe(seed=2027, level=level))


def cases() -> Iterator[Case]:
    for name in ("cases.toml", "wordings.toml"):
        for level, groups in tomllib.loads((CORPUS / name).read_text("utf-8")).items():
            for expected, texts in groups.items():
                yield from (Case(level, text, expected) for text in texts)
