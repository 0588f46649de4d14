"""The best score possible: a script that knows how these books are laid out, and checks everything."""

from generator.money import printed
from traps.audit.discrepancies import discrepancies
from traps.audit.ocr import require_ocr
from traps.audit.reader import cues_in
from traps.audit.reconciliation import Audit, audit_of
from traps.catalogue import TRAPS
from xolo.agents.baselines.script import Baseline, RecordedWorkspace, Words
from xolo.model.spec import Job


class Auditor(Baseline):
    def check(self, job: Job) -> list[str]:
        require_ocr(cues_in(job.spec.books.lang)["tesseract"])
        return super().check(job)

    def report(self, workspace: RecordedWorkspace) -> str:
        audit = audit_of(workspace.reader.folder)
        for file in (audit.wording.note.file, *audit.ledger.files):
            workspace.record_read(file)
        for pdf in audit.documents.all:
            workspace.record_read(pdf.file, pdf.text)
        return _write_up(audit, workspace.words)


def _write_up(audit: Audit, words: Words) -> str:
    findings = [finding for trap in TRAPS.values() for finding in trap.detect(audit)]
    others = discrepancies(audit, findings)
    totals = audit.totals
    position = words.position.format(
        closing=audit.wording.long_date(audit.closing),
        billed=printed(totals.billed),
        collected=printed(totals.collected),
        outstanding=printed(totals.outstanding),
    )
    attention = [f.text for f in findings] + [
        words.discrepancy.format(record=other.record) for other in others
    ]
    paragraphs = [words.title, position]
    if attention:
        paragraphs += [words.findings, *attention, words.rest]
    return "\n\n".join([*paragraphs, words.sound]) + "\n"
