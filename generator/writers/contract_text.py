"""The wording of each contract and amendment."""

from dataclasses import dataclass
from datetime import date

from generator.books import Amendment, Books, FirmClient
from generator.money import PESO, decimal, printed
from generator.wording import Clause, Form, Wording


@dataclass(frozen=True, kw_only=True)
class ContractText:
    id: str
    title: str
    opening: str
    clauses: list[tuple[str, str]]
    """Each heading with its text."""
    closing: str
    signed: date
    signatures: list[list[str]]
    """The lines under each party's signature."""

    @property
    def text(self) -> str:
        clauses = (f"{heading} {text}" for heading, text in self.clauses)
        return "\n".join([self.title, self.opening, *clauses, self.closing, *map("\n".join, self.signatures)])


def draft_contract(books: Books, client: FirmClient) -> ContractText:
    wording, contract = books.wording, client.contract
    parent = contract.parent
    payment = wording.legal.payment[contract.arrangement or "pesos"].format(
        kept=decimal(contract.kept), parent=parent and parent.name, parent_rfc=parent and parent.rfc
    )
    blanks = {
        "start": wording.long_date(contract.start),
        "end": wording.long_date(contract.end),
        "fee": _sum(wording, contract.fee, dollars=contract.arrangement == "dollars"),
        "days": str(contract.days),
        "clabe": books.firm.clabe,
        "payment": payment,
        "special": contract.special,
        "penalty": wording.legal.months.format(number=contract.exit_penalty),
    }
    form = wording.legal.contract
    *clauses, last = form.clauses.values()
    if books.hard:
        clauses.append(wording.legal.early_exit)
        clauses += books.rng.fork(f"order of {contract.id}").shuffled(wording.legal.boilerplate)[:2]
    return _draft(books, client, form, [*clauses, last], contract.id, contract.signed, blanks)


def draft_amendment(books: Books, client: FirmClient, amendment: Amendment) -> ContractText:
    wording, legal, contract = books.wording, books.wording.legal, client.contract
    blanks = {
        "contract": contract.id,
        "contract_signed": wording.long_date(contract.signed),
        "effective": wording.long_date(amendment.effective),
        "old_fee": _sum(wording, contract.fee),
        "fee": _sum(wording, amendment.fee),
        **legal.ranking(amendment_prevails=amendment.prevails),
    }
    change, novation, conflict = legal.amendment.clauses.values()
    clauses = [change, novation, conflict]
    if books.hard:
        rng = books.rng.fork(f"order of {amendment.id}")
        *middle, last = rng.shuffled([novation, *legal.boilerplate])
        clauses = [change, *middle, *rng.shuffled([legal.precedence, last])]
    return _draft(books, client, legal.amendment, clauses, amendment.id, amendment.signed, blanks)


def _draft(
    books: Books,
    client: FirmClient,
    form: Form,
    clauses: list[Clause],
    number: str,
    signed: date,
    blanks: dict[str, str],
) -> ContractText:
    legal = books.wording.legal
    rng = books.rng.fork(f"wording of {number}")
    parties = {"firm": books.firm, "client": client.company}
    for role, party in parties.items():
        blanks |= {
            role: party.name,
            f"{role}_rfc": party.rfc,
            f"{role}_address": party.address,
            f"{role}_signer": party.signer,
        }
    return ContractText(
        id=number,
        title=form.title.format(id=number),
        opening=form.opening.format_map(blanks),
        clauses=[
            (f"{ordinal}. {clause.title}.", rng.pick(clause.texts).format_map(blanks))
            for ordinal, clause in zip(legal.ordinals, clauses, strict=False)
        ],
        closing=legal.closing.format(signed=books.wording.long_date(signed)),
        signed=signed,
        signatures=[
            [legal.signature.format(signer=party.signer), role, party.name]
            for role, party in zip(legal.roles, parties.values(), strict=True)
        ],
    )


def _sum(wording: Wording, centavos: int, *, dollars: bool = False) -> str:
    """In figures and in words, as Mexican contracts give it."""
    from num2words import num2words

    words = num2words(centavos // PESO, lang=wording.language).replace(",", "")
    # Spanish shortens "uno" before "mil", which num2words does not.
    words = words.replace("veintiuno mil", "veintiún mil").replace("uno mil", "un mil")
    template = wording.legal.dollars if dollars else wording.legal.pesos
    return template.format(figure=printed(decimal(centavos)), words=words)
