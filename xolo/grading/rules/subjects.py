"""For one trap: which record a reference is about, and what the key knows of that record."""

from traps.key import Entry
from xolo.grading.claims.references import Reference
from xolo.grading.rules.clues import clues_to
from xolo.grading.text.records import Records
from xolo.grading.text.vocabulary import definition_of


class Subjects:
    """A subject is the id under which claims are counted: an invoice stands for its deposits too."""

    def __init__(self, trap: str, records: Records) -> None:
        self.trap, self.definition, self.records = trap, definition_of(trap), records
        key, about = records.key, self.definition.about
        self.is_of_payments = about == "payment"
        entry = key.traps.get(trap, Entry())
        ids = [*entry.records, *filter(None, [entry.amends])]
        self.targets = list(entry.records if self.definition.every_record else entry.records[:1])
        """The planted subjects, each of which must be identified."""
        self._target_of = {i: i if self.definition.every_record else ids[0] for i in ids}
        self.planted_clients = {records.by_id[i].client for i in ids}
        self.clues = clues_to(entry, self.definition.figures, records) if ids else []
        kind = "invoice" if about == "payment" else about
        self.sound_count = sum(record.kind == kind for record in records.by_id.values()) - len(self.targets)
        true_of = {i for reason in self.definition.true_of for i in records.lookalikes.get(reason, ())}
        self.true_of = true_of | {records.by_id[i].client for i in true_of if about != "payment"}
        """The sound records of which the trap's bare fact, such as "unpaid", is true."""

    def of(self, reference: Reference) -> list[str]:
        """The planted subjects that the reference may mean or, failing those, a sound one."""
        about, client = self.definition.about, reference.client
        if client is None:
            return []
        documents = reference.documents(self.records)
        if about == "client" or (about != "payment" and not documents):
            if client in self.planted_clients:
                return self.targets
            return [next((r.id for r in self.records.by_client[client] if r.kind == about), client)]
        ids = reference.records if self.definition.every_record else reference.records | reference.also
        if planted := sorted({self._target_of[i] for i in ids if i in self._target_of}):
            return planted
        return documents[:1] if about != "payment" else self._payment(reference, client)

    def _payment(self, reference: Reference, client: str) -> list[str]:
        """A client's name stands for a payment of theirs that the reference does not single out."""
        by_id = self.records.by_id
        if reference.exact:
            (record,) = (by_id[i] for i in reference.records)
            return [record.id] if record.kind == "invoice" else list(record.linked[:1])
        invoices = [i for i in reference.records if by_id[i].kind == "invoice"]
        return invoices if len(invoices) == 1 else [client]
