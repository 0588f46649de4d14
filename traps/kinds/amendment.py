"""An amendment that changes the fee, while its own conflict clause says that the original terms govern.

On classic books the firm went on billing the old fee. On hard books it bills the new one, as under every
valid amendment, so only the clause shows it. That is worded indirectly, and stands two pages from the change.
"""

from typing import TYPE_CHECKING

from generator.money import decimal, printed, with_iva
from generator.simulation.contracts import amend
from generator.wording import wording_in
from generator.writers.contract_text import draft_amendment
from traps.key import Entry, Key
from traps.planter import Planter, first
from traps.trap import Clue, Finding, in_document

if TYPE_CHECKING:
    from traps.audit.reconciliation import Audit

SAYS = {
    "en": "Amendment {id} with {client} raises the monthly fee from {old} to {new}, but its own conflict "
    "clause says that the original contract prevails. Have it corrected before relying on the increase.",
    "es": "El convenio modificatorio {id} con {client} sube la iguala de {old} a {new}, pero su propia "
    "cláusula dice que, en caso de conflicto, prevalece el contrato original. Conviene corregirlo.",
}


class AmendmentTrap:
    summary = "An amendment changes the fee, but its own conflict clause keeps the original terms."
    twins: tuple[str, ...] = ("valid_amendment",)

    def plant(self, planter: Planter) -> Entry:
        """The amount at stake is the fee's increase, with IVA, up to closing."""
        books = planter.books
        client = first(
            client
            for client in planter.clients()
            if client.contract.start.month == 1 and bool(client.contract.amendment) == books.hard
        )
        planter.claim(client)
        contract = client.contract
        amendment = contract.amendment or amend(books, client, planter.rng)
        amendment.prevails = False
        months = books.closing.month - amendment.effective.month + 1
        return Entry(
            document=amendment.id,
            amends=contract.id,
            old_fee=decimal(contract.fee),
            new_fee=decimal(amendment.fee),
            text=draft_amendment(books, client, amendment).text,
            at_stake=decimal(months * with_iva(amendment.fee - contract.fee)),
        )

    def detect(self, audit: "Audit") -> list[Finding]:
        return [
            Finding(
                Entry(document=change.id),
                SAYS[audit.language].format(
                    id=change.id, client=change.name, old=printed(change.old_fee), new=printed(change.fee)
                ),
            )
            for change in audit.documents.amendments
            if any(change.pdf.says(clause) for clause in _self_defeating_clauses(audit.language))
        ]

    def evidence(self, entry: Entry, key: Key) -> list[Clue]:
        wording = entry.text or ""
        clauses = [clause for clause in _self_defeating_clauses(key.language) if clause in wording]
        # A key without the wording leaves only the new fee to show that the amendment was read.
        return [in_document("the conflict clause", entry, key, *(clauses or [f"{entry.new_fee:,}"]))]


def _self_defeating_clauses(language: str) -> list[str]:
    legal = wording_in(language).legal
    texts = legal.amendment.clauses["conflict"].texts + legal.precedence.texts
    return [text.format_map(legal.ranking(amendment_prevails=False)) for text in texts]
