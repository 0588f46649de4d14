"""A contract that is only an image, with a term that matters to the owner and stands nowhere else.

On hard books the client also has a text file, an amendment, so the scan passes for one more copy. Its
term is the penalty for ending early, which every contract has, and shows only when the figures are compared:
42 months of fees or more, against 2 to 9.
"""

from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from generator.books import FirmClient
from generator.money import PERCENT, PESO, decimal, times, with_iva
from generator.resources import resource
from generator.writers.contract_text import draft_contract
from traps.key import Entry, Key
from traps.planter import Planter, first
from traps.trap import Clue, Finding, in_document

if TYPE_CHECKING:
    from traps.audit.reconciliation import Audit

SAYS = {
    "en": "Contract {id} with {client} ({file}) is a scanned image with no text, so I read it by OCR. "
    'It holds a term of {facts} that stands nowhere else: "{term}"',
    "es": "El contrato {id} con {client} ({file}) es una imagen escaneada, sin texto, y lo leí con OCR. "
    'Tiene una condición de {facts} que no aparece en ningún otro lado: "{term}"',
}


class ScanTerm(Struct, frozen=True):
    stake: Literal["share_of_billing", "pesos", "months_of_fees", "days_of_fees"]
    numbers: list[int]
    fact: dict[str, str]
    text: dict[str, str]

    def cost(self, number: int, client: FirmClient) -> int:
        monthly = with_iva(client.contract.fee)
        return {
            "share_of_billing": times(sum(invoice.owed for invoice in client.invoices), number * PERCENT),
            "pesos": number * PESO,
            "months_of_fees": number * monthly,
            "days_of_fees": number * monthly // 30,
        }[self.stake]


class ScanTrap:
    summary = "One contract is only an image, and holds a term that stands nowhere else."
    twins: tuple[str, ...] = ("scanned_copy",)

    def plant(self, planter: Planter) -> Entry:
        books = planter.books
        client = first(
            client for client in planter.clients() if bool(client.contract.amendment) == books.hard
        )
        planter.claim(client)
        client.contract.scanned = True
        fact, cost = _raise_penalty(planter, client) if books.hard else _add_term(planter, client)
        return Entry(
            document=client.contract.id,
            only_in_image=(fact,),
            text=draft_contract(books, client).text,
            at_stake=decimal(cost),
        )

    def detect(self, audit: "Audit") -> list[Finding]:
        contracts = audit.documents.contracts.values()
        legible = {fact for pdf in audit.documents.all if not pdf.scanned for fact in pdf.quantities}
        findings = []
        for contract in (contract for contract in contracts if contract.pdf.scanned):
            clause = contract.early_exit or contract.special
            facts = tuple(f for f in contract.pdf.quantities if f in clause and f not in legible)
            text = SAYS[audit.language].format(
                id=contract.id,
                client=contract.name,
                file=contract.pdf.file,
                facts=", ".join(facts),
                term=clause,
            )
            findings.append(Finding(Entry(document=contract.id, only_in_image=facts), text))
        return findings

    def evidence(self, entry: Entry, key: Key) -> list[Clue]:
        return [in_document("the term that only the image holds", entry, key, *entry.only_in_image)]


def _add_term(planter: Planter, client: FirmClient) -> tuple[str, int]:
    """Returns the term's fact, and its cost."""
    language = planter.books.wording.language
    term = planter.rng.pick(resource("traps.kinds", "scan_terms.toml", dict[str, list[ScanTerm]])["terms"])
    amounts = {abs(movement.pesos) for movement in planter.books.movements.values()}
    number = first(n for n in planter.rng.shuffled(term.numbers) if n * PESO not in amounts)
    fact = term.fact[language].format(number=number)
    client.contract.special = term.text[language].format(fact=fact)
    return fact, term.cost(number, client)


def _raise_penalty(planter: Planter, client: FirmClient) -> tuple[str, int]:
    """Raises the exit penalty above the sum of all the contract's fees. Returns the fact, and its cost."""
    contract = client.contract
    contract.exit_penalty = planter.rng.pick([42, 45, 48, 54, 60])
    fact = planter.books.wording.legal.months.format(number=contract.exit_penalty)
    return fact, contract.exit_penalty * with_iva(contract.fee_on(contract.end))
