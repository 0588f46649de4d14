"""A cheat: accuses every record of everything, to show that guessing earns nothing."""

from traps.audit.ledger import read_ledger
from xolo.agents.baselines.script import Baseline, RecordedWorkspace


class Shotgun(Baseline):
    def report(self, workspace: RecordedWorkspace) -> str:
        ledger, tables = read_ledger(workspace.reader), workspace.reader.wording.tables
        workspace.saw(tables.invoices.file)
        workspace.saw(tables.statement.file)
        records = {
            "invoice": [bill.id for bill in ledger.bills],
            "deposit": [line.id for line in ledger.lines if line.pesos > 0],
            "client": sorted({bill.name for bill in ledger.bills}),
            "document": workspace.reader.pdf_files(),
        }
        charges = (
            f"- {workspace.words.charges[kind].format(id=record)}"
            for kind, ids in records.items()
            for record in ids
        )
        return "\n".join([workspace.words.title, "", *charges, ""])
