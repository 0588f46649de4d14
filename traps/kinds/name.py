"""One client whose name the bank spells with another letter for the same sound.

On hard books the bank also cuts names short, and different clients have near names. The RFC tells them apart.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from generator.books import Company
from generator.money import decimal
from generator.randomness import SeededRandom
from generator.text import fold
from traps.key import Entry, Key
from traps.planter import Planter, first
from traps.trap import Clue, Finding, in_bank, in_crm

if TYPE_CHECKING:
    from traps.audit.reconciliation import Audit

SAME_SOUND = {
    "Z": "S",
    "S(?=[AEIOU])": "Z",
    "V": "B",
    "B(?=[AEIOU])": "V",
    "LL": "Y",
    "C(?=[EI])": "S",
    "J(?=[EI])": "G",
}
SAYS = {
    "en": 'The name of {client} is spelled differently in the bank, as "{spelling}". '
    "The RFC is the same, so I matched its deposits on that.",
    "es": 'El nombre de {client} está escrito distinto en el banco: "{spelling}". '
    "El RFC es el mismo, y con él identifiqué sus depósitos.",
}


class NameTrap:
    summary = "One client's name is spelled differently in the bank."
    twins: tuple[str, ...] = ("near_name",)

    def plant(self, planter: Planter) -> Entry:
        """The amount at stake is all that the client paid, since matching by name would miss it."""
        client, spelling = first(
            (client, spelling)
            for client in planter.clients()
            if sum(bool(invoice.movements) for invoice in client.invoices) > 1
            for spelling in _misspellings(client.company, planter.rng)
        )
        planter.claim(client)
        client.company.bank_name = spelling
        movements = {movement for invoice in client.invoices for movement in invoice.movements}
        return Entry(client=client.id, at_stake=decimal(sum(movement.pesos for movement in movements)))

    def detect(self, audit: "Audit") -> list[Finding]:
        spellings = {
            (bill.client, bill.name, line.name)
            for paid in audit.settlements
            for bill in paid.bills
            for line in paid.lines
            if line.rfc == bill.rfc
        }
        return [
            Finding(Entry(client=client), SAYS[audit.language].format(client=name, spelling=spelling))
            for client, name, spelling in sorted(spellings)
            if not fold(name).startswith(fold(spelling))  # the bank may cut a name short
        ]

    def evidence(self, entry: Entry, key: Key) -> list[Clue]:
        client = next(client for client in key.clients if client.id == entry.client)
        words = zip(fold(client.name).split(), fold(client.bank_name).split(), strict=False)
        right, wrong = next(((a, b) for a, b in words if a != b), (client.name, client.bank_name))
        return [in_crm("the CRM's spelling", key, right), in_bank("the bank's spelling", key, wrong)]


def _misspellings(company: Company, rng: SeededRandom) -> Iterator[str]:
    word = fold(company.word).upper()
    for sound, letter in rng.shuffled(SAME_SOUND.items()):
        if re.search(sound, word):
            yield company.bank_name.replace(word, re.sub(sound, letter, word, count=1))
