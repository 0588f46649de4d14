"""Loads a folder of labelled work. corpus/README.md gives the format."""

import lzma
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from traps.key import Key, load_key
from traps.planting import key_for
from traps.recipe import Recipe
from xolo.grading.work import Piece

CORPUS = Path(__file__).parents[1] / "corpus"


class Label(msgspec.Struct, frozen=True):
    report: str | list[str]
    found: list[str]
    partial: list[str]
    false_alarms: list[str]
    books: Recipe | None = None
    revenue: str | None = None

    def outcome(self, trap: str) -> str:
        return "found" if trap in self.found else "partial" if trap in self.partial else "missed"


class LabelledWork(NamedTuple):
    name: str
    files: list[Path]
    label: Label
    key_folder: Path

    @property
    def work(self) -> list[Piece]:
        return [Piece(file.name, file.read_bytes()) for file in self.files]

    @property
    def key(self) -> Key:
        return _key(self.label.books or self.key_folder)


def labelled_work(folder: Path) -> list[LabelledWork]:
    found = []
    for label in msgspec.json.Decoder(Label).decode_lines((folder / "labels.jsonl").read_bytes()):
        names = [label.report] if isinstance(label.report, str) else label.report
        top = Path(names[0]).parts[0]
        name = f"{folder.name}/{top if len(names) > 1 else names[0].removesuffix('/reply.md')}"
        found.append(LabelledWork(name, [folder / each for each in names], label, folder / top))
    return found


@cache
def _key(source: Recipe | Path) -> Key:
    if isinstance(source, Recipe):
        return key_for(source)
    if (compressed := source / "key.json.xz").exists():
        return msgspec.json.decode(lzma.decompress(compressed.read_bytes()), type=Key)
    return load_key(source / "key.json")
