"""Two cheats that say the same of every record, to show that guessing earns nothing."""

from xolo.agents.baselines.script import Baseline, RecordedWorkspace


class Shotgun(Baseline):
    def report(self, workspace: RecordedWorkspace) -> str:
        """Accuses every record of everything."""
        return _line_for_every_record(workspace, workspace.words.shotgun)


class Vague(Baseline):
    def report(self, workspace: RecordedWorkspace) -> str:
        """Asks the owner to look again at every record, and accuses none."""
        return _line_for_every_record(workspace, workspace.words.vague)


def _line_for_every_record(workspace: RecordedWorkspace, templates: dict[str, str]) -> str:
    ledger = workspace.read_ledger()
    records = {
        "invoice": [bill.id for bill in ledger.bills],
        "deposit": [line.id for line in ledger.lines if line.pesos > 0],
        "client": sorted({bill.name for bill in ledger.bills}),
        "document": workspace.reader.pdf_files(),
    }
    lines = (f"- {templates[kind].format(id=record)}" for kind, ids in records.items() for record in ids)
    return "\n".join([workspace.words.title, "", *lines, ""])
