"""Proves a set of books fair from its files: the audit must find what the key lists, and nothing else."""

import hashlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from msgspec import Struct

from generator.errors import InputError
from generator.text import decode, fold
from traps.audit.discrepancies import discrepancies
from traps.audit.reader import IllegibleError
from traps.audit.reconciliation import Audit, audit_of
from traps.catalogue import TRAPS
from traps.key import Entry, Key
from traps.trap import Finding


class Check(Struct, frozen=True):
    name: str
    passed: bool
    says: str
    """A message that names no record."""
    records: tuple[str, ...] = ()
    """Details of what was found or is wrong. They name records, so they reveal answers."""


def verify(folder: Path, key: Key) -> list[Check]:
    if not key.sources:
        raise InputError("This key lists no source files, so its books cannot be verified. Use `xolo data`.")
    if unknown := [name for name in key.traps if name not in TRAPS]:
        raise InputError(f"This Xolo does not know the key's trap {unknown[0]!r}. Use the one that made it.")
    if changed := list(_changed_sources(folder, key)):
        return changed
    intact = Check("sources", True, f"All {len(key.sources)} files are as they were generated.")
    # Someone who has worked here may have left PDF files of their own, which are no part of the books.
    documents = [name for name in key.sources if name.endswith(".pdf")]
    try:
        return [intact, *_check_audit(audit_of(folder, documents), key, folder)]
    except IllegibleError as error:
        return [intact, Check("legible", False, "A document cannot be read.", (str(error),))]


def _check_audit(audit: Audit, key: Key, folder: Path) -> list[Check]:
    found = {name: trap.detect(audit) for name, trap in TRAPS.items()}
    checks = [_trap(name, key.traps.get(name), findings) for name, findings in found.items()]
    if facts := [fact for entry in key.traps.values() for fact in entry.only_in_image]:
        checks.append(_only_in_image(facts, audit, key, folder))
    problems = tuple(f"{d.record} {d.problem}." for d in discrepancies(audit, list(chain(*found.values()))))
    agree = audit.totals == key.totals
    rest = Check(
        "the rest", not problems, f"Problems that were not planted: {len(problems) or 'none'}.", problems
    )
    totals = f"Billed, collected and outstanding {'match' if agree else 'differ from'} the key."
    return [*checks, rest, Check("totals", agree, totals)]


def _changed_sources(folder: Path, key: Key) -> Iterator[Check]:
    for name, digest in key.sources.items():
        path = folder / name
        if not path.is_file():
            yield Check("sources", False, f"{name} is missing.")
        elif hashlib.sha256(path.read_bytes()).hexdigest() != digest:
            yield Check("sources", False, f"{name} has been changed.")


def _trap(name: str, planted: Entry | None, findings: list[Finding]) -> Check:
    seen = sorted(record for finding in findings for record in finding.entry.records)
    records = tuple(finding.text for finding in findings)
    if not planted:
        says = "Not planted, yet it shows." if seen else "Not planted, and absent."
        return Check(name, not seen, says, records)
    if seen == sorted(planted.records):
        return Check(name, True, "Found in the files, where the key says.", records)
    expected = f"The key has {', '.join(planted.records)}."
    return Check(name, False, "The files do not show it where the key says.", (*records, expected))


def _only_in_image(facts: list[str], audit: Audit, key: Key, folder: Path) -> Check:
    others = [decode((folder / name).read_bytes()) for name in key.sources if not name.endswith(".pdf")]
    texts = [(fold(text), False) for text in others]
    texts += [(fold(pdf.text), pdf.scanned) for pdf in audit.documents.all]
    if all([scanned for text, scanned in texts if fold(fact) in text] == [True] for fact in facts):
        return Check("ocr", True, "The scan's term survives OCR and stands nowhere else.", tuple(facts))
    return Check("ocr", False, "The scan's term is lost in OCR, or also stands elsewhere.", tuple(facts))
