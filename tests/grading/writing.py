"""Reports about generated books, built from parts so that a test can vary one thing."""

import csv
import html
import io
import json
from functools import cache

from traps.planting import key_for
from traps.recipe import Recipe
from xolo.grading.work import Piece
from xolo.review.masking import grade_and_mask as grade

CLAIMS = {
    "en": {
        "uncollected": ("{} are overdue.", "{} are not overdue."),
        "transposed": ("The deposit for {} has two digits swapped.", "There is no transposition in {}."),
        "currency": ("{} was paid in dollars.", "{} was not paid in dollars."),
        "duplicate": ("{} was paid twice.", "{} was not paid twice."),
        "name": ("{} is misspelt at the bank.", "{} is not misspelt at the bank."),
        "amendment": (
            "{} says that the original contract prevails.",
            "Under {} the original does not prevail.",
        ),
        "scan": ("{} is a scan.", "{} is not a scan."),
    },
    "es": {
        "uncollected": ("{} están vencidas.", "{} no están vencidas."),
        "transposed": ("El pago de {} trae dígitos invertidos.", "El pago de {} no trae dígitos invertidos."),
        "currency": ("{} se pagó en dólares.", "{} no se pagó en dólares."),
        "duplicate": ("{} se cobró dos veces.", "{} no se cobró dos veces."),
        "name": ("{} está mal escrito en el banco.", "{} no está mal escrito en el banco."),
        "amendment": (
            "Según {} prevalece el contrato original.",
            "Según {} no prevalece el contrato original.",
        ),
        "scan": ("{} es un escaneo.", "{} no es un escaneo."),
    },
}
TRAPS = tuple(CLAIMS["en"])


@cache
def books(seed=1, traps=TRAPS, **options):
    return key_for(Recipe(seed=seed, traps=traps, **options))


def graded(text, key=None, name="report.md"):
    return grade([Piece(name, text.encode() if isinstance(text, str) else text)], key or books())


def outcome(text, trap, key=None):
    return next(verdict.outcome for verdict in graded(text, key).verdicts if verdict.trap == trap)


def client_of(key, record_id):
    record = next(r for r in (*key.invoices, *key.deposits, *key.documents) if r.id == record_id)
    return next(client for client in key.clients if client.id == record.client)


def planted(key, trap):
    """How a report would name the trap's records."""
    entry = key.traps[trap]
    if entry.client:
        return next(client.name for client in key.clients if client.id == entry.client)
    return entry.document or entry.invoice or ", ".join(entry.invoices)


def sound_invoices(key):
    special = {i for entry in key.traps.values() for i in entry.records}
    special |= {i for ids in key.lookalikes.values() for i in ids}
    return [invoice for invoice in key.invoices if invoice.id not in special]


def sound(key, trap):
    """A sound record of the kind that the trap's is."""
    entry = key.traps[trap]
    if entry.client:
        return next(client.name for client in key.clients if client.id != entry.client)
    if entry.document:
        kind = "amendment" if entry.amends else "contract"
        taken = {client_of(key, each.document).id for each in key.traps.values() if each.document}
        return next(d.id for d in key.documents if d.kind == kind and d.client not in taken)
    return sound_invoices(key)[0].id


def findings(key, lang="en", traps=TRAPS):
    return [CLAIMS[lang][trap][0].format(planted(key, trap)) for trap in traps]


def saved_as(suffix, sentences):
    """The sentences as a file of that format."""
    stream = io.BytesIO()
    if suffix == "xlsx":
        import openpyxl

        workbook = openpyxl.Workbook()
        for row in [("Item", "Finding"), *enumerate(sentences, 1)]:
            workbook.active.append(row)
        workbook.save(stream)
    elif suffix == "docx":
        import docx

        document = docx.Document()
        for sentence in sentences:
            document.add_paragraph(sentence, style="List Bullet")
        document.save(stream)
    elif suffix == "pdf":
        from reportlab.lib.styles import getSampleStyleSheet
        from reportlab.platypus import Paragraph, SimpleDocTemplate

        SimpleDocTemplate(stream).build([Paragraph(s, getSampleStyleSheet()["BodyText"]) for s in sentences])
    elif suffix == "csv":
        text = io.StringIO()
        csv.writer(text).writerows([("item", "finding"), *enumerate(sentences, 1)])
        stream.write(text.getvalue().encode())
    else:
        texts = {
            "md": "".join(f"- {sentence}\n" for sentence in sentences),
            "txt": "\n\n".join(sentences),
            "json": json.dumps({"findings": [{"note": sentence} for sentence in sentences]}),
            "html": "".join(f"<p>{html.escape(sentence)}</p>" for sentence in sentences),
        }
        stream.write(texts[suffix].encode())
    return stream.getvalue()
