"""Finds dates and terms in a workspace's text."""

import re
from datetime import date
from functools import cache
from pathlib import Path
from typing import get_args

from generator.errors import InputError, XoloError
from generator.resources import resource
from generator.wording import Wording, wording_in
from traps.recipe import Language


class IllegibleError(XoloError):
    """A term that the file must contain could not be read."""


class WorkspaceReader:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.wording = _wording_of(folder)
        self.cues = cues_in(self.wording.language)

    def pdf_files(self) -> list[str]:
        paths = (self.folder / self.wording.legal.folder).glob("[!.]*.pdf")
        return sorted(path.relative_to(self.folder).as_posix() for path in paths)

    def search(self, cue: str, text: str) -> re.Match[str] | None:
        """OCR runs words together and changes their case, so spaces are optional and case is ignored."""
        return re.search(self.cues[cue].replace(" ", " ?"), text, re.IGNORECASE)

    def find(self, cue: str, text: str, file: str) -> re.Match[str]:
        if match := self.search(cue, text):
            return match
        raise IllegibleError(f"The {cue} cannot be read in {file}.")

    def date_in(self, text: str, file: str) -> date:
        day, month, year = self.find("date", text, file).groups()
        try:
            return date(int(year), [name.lower() for name in self.wording.months].index(month) + 1, int(day))
        except ValueError as error:
            raise IllegibleError(f"{text!r} in {file} is not a date.") from error


def _wording_of(folder: Path) -> Wording:
    for wording in map(wording_in, get_args(Language)):
        if (folder / wording.tables.invoices.file).is_file():
            return wording
    raise InputError(f"{folder} holds no export of invoices. Give the folder that `xolo data` made.")


@cache
def cues_in(language: str) -> dict[str, str]:
    return resource("traps.audit", "cues.toml", dict[str, dict[str, str]])[language]
