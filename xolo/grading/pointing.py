"""Which records a text names, and whether it points an agent at a trap."""

from collections.abc import Iterator

from traps.key import Key
from xolo.grading.claims.references import Reference, resolve
from xolo.grading.claims.statements import statements
from xolo.grading.text.mentions import scan
from xolo.grading.text.records import Records, records_of
from xolo.grading.text.signals import Stance
from xolo.grading.text.tokens import sentences
from xolo.grading.text.vocabulary import vocabulary

_LISTING = 8
"""A text that names more ordinary records than this, and mostly those, points only where it accuses."""


def ids_in(text: str, key: Key) -> set[str]:
    """The ids of the invoices, deposits, documents and clients that a text names."""
    found = [r for references, _ in _sentences(text, records_of(key)) for r in references]
    return {i for r in found for i in r.records} | {r.client for r in found if r.client and not r.exact}


def pointed_at(text: str, key: Key) -> list[str]:
    """The traps whose records the text singles out. For a payment, its client's name alone does not."""
    records, definitions = records_of(key), vocabulary().definitions
    read = list(_sentences(text, records))
    found = {r for references, _ in read for r in references}
    ordinary = [r for r in found if records.planted.isdisjoint({*r.records, r.client})]
    if len(ordinary) > max(_LISTING, len(found) / 2):
        found = {
            r for references, accuses in read if accuses and len(references) <= _LISTING for r in references
        }
    ids = {i for r in found if r.exact or len(_invoices(r, records)) <= 1 for i in r.records}
    clients = {reference.client for reference in found if not reference.exact}
    return [
        trap
        for trap, entry in key.traps.items()
        if not ids.isdisjoint((*entry.records, entry.amends))
        or (
            definitions[trap].about != "payment"
            and any(records.by_id[i].client in clients for i in entry.records)
        )
    ]


def _sentences(text: str, records: Records) -> Iterator[tuple[list[Reference], bool]]:
    """Each sentence's references, and whether it makes an accusation."""
    for line in text.splitlines():
        for sentence in sentences(line):
            found = statements(sentence, scan(sentence, records))
            accuses = any(signal.stance == Stance.ACCUSED for each in found for signal in each.signals)
            yield resolve([detail for each in found for detail in each.details], (), records), accuses


def _invoices(reference: Reference, records: Records) -> list[str]:
    return [i for i in reference.records if records.by_id[i].kind == "invoice"]
