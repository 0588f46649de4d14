"""Makes the key of books in which the traps have been planted."""

from collections.abc import Iterator

from generator import books as records
from generator import position
from generator.money import decimal
from traps.catalogue import TRAPS
from traps.key import FORMAT, Client, Deposit, Document, Entry, Invoice, Key, Totals
from traps.recipe import Recipe


def make_key(recipe: Recipe, books: records.Books, entries: dict[str, Entry]) -> Key:
    unsound = {record for entry in entries.values() for record in entry.records}
    lookalikes = position.lookalikes(books, unsound)
    twins = {
        name: tuple(record for reason in trap.twins for record in lookalikes.get(reason, ()))
        for name, trap in TRAPS.items()
    }
    billed, outstanding = position.billed(books), position.outstanding(books)
    return Key(
        format=FORMAT,
        language=recipe.lang,
        clients=tuple(Client(c.id, c.company.name, c.company.bank_name) for c in books.clients),
        invoices=tuple(map(_invoice, books.invoices)),
        deposits=tuple(_deposit(books, movement) for movement in books.statement()),
        documents=tuple(_documents(books)),
        traps=entries,
        lookalikes=lookalikes,
        twins=twins if books.hard else {},
        recipe=recipe,
        closing=books.closing,
        totals=Totals(decimal(billed), decimal(billed - outstanding), decimal(outstanding)),
    )


def _invoice(invoice: records.IssuedInvoice) -> Invoice:
    return Invoice(
        id=invoice.id,
        client=invoice.client.id,
        date=invoice.date,
        due=invoice.due,
        amount=decimal(invoice.total),
        currency="USD" if invoice.dollars else "MXN",
        aliases=(invoice.uuid,),
        dollars=decimal(invoice.dollars) if invoice.dollars else None,
    )


def _deposit(books: records.Books, movement: records.Movement) -> Deposit:
    return Deposit(
        id=movement.id,
        client=movement.invoices[0].client.id if movement.invoices else None,
        date=movement.date,
        amount=decimal(books.figure(movement)),
        currency="USD" if movement.dollars else "MXN",
        dollars=decimal(movement.dollars) if movement.dollars and books.hard else None,
        invoices=tuple(invoice.id for invoice in movement.invoices),
        aliases=(movement.tracking,) if books.hard and movement.kind in ("received", "sent") else (),
    )


def _documents(books: records.Books) -> Iterator[Document]:
    for client in books.clients:
        contract = client.contract
        yield Document(contract.id, "contract", client.id, contract.file)
        if contract.copy:
            yield Document(position.copy_id(contract.copy), "contract", client.id, contract.copy)
        if contract.amendment:
            yield Document(contract.amendment.id, "amendment", client.id, contract.amendment.file)
