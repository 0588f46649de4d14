"""Typesets a contract or an amendment."""

import io
from xml.sax.saxutils import escape

from reportlab import rl_config
from reportlab.graphics.shapes import Drawing, Line, Path
from reportlab.lib.colors import navy
from reportlab.lib.enums import TA_CENTER
from reportlab.lib.pagesizes import LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Frame, Paragraph, Table

from generator.randomness import SeededRandom
from generator.writers.contract_text import ContractText

MARGIN = 66


def blank_canvas(output: io.BytesIO) -> Canvas:
    """Every file starts here, so that all have the same metadata, with no time in it."""
    rl_config.useA85 = False  # the encoder is slow, and makes files larger
    return Canvas(output, pagesize=LETTER, invariant=True)


def typeset(draft: ContractText, footer: str, *, roomy: bool = False) -> bytes:
    size, leading, gap = (12, 19, 14) if roomy else (10, 13, 7)
    body = ParagraphStyle("body", fontName="Helvetica", fontSize=size, leading=leading, spaceAfter=gap)
    title = ParagraphStyle("title", body, fontName="Helvetica-Bold", fontSize=14, spaceAfter=16)
    caption = ParagraphStyle("caption", body, fontSize=9, leading=12, alignment=TA_CENTER)
    signatures = Table(
        [
            [_signature(lines[0]) for lines in draft.signatures],
            [Paragraph("<br/>".join(map(escape, lines)), caption) for lines in draft.signatures],
        ],
        style=[("ALIGN", (0, 0), (-1, -1), "CENTER"), ("VALIGN", (0, 0), (-1, -1), "TOP")],
    )
    story: list[Flowable] = [
        Paragraph(escape(draft.title), title),
        Paragraph(escape(draft.opening), body),
        *(Paragraph(f"<b>{escape(heading)}</b> {escape(text)}", body) for heading, text in draft.clauses),
        Paragraph(escape(draft.closing), body),
        signatures,
    ]
    output = io.BytesIO()
    canvas = blank_canvas(output)
    width, height = LETTER
    while story:
        # A frame takes whole paragraphs only, so no clause is cut by a page's end.
        Frame(MARGIN, MARGIN, width - 2 * MARGIN, height - 2 * MARGIN).addFromList(story, canvas)
        canvas.setFont("Helvetica", 8)
        canvas.drawCentredString(width / 2, 40, footer.format(id=draft.id, page=canvas.getPageNumber()))
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def _signature(signer: str) -> Drawing:
    """A random scribble, always the same for one signer."""
    rng = SeededRandom(signer)
    stroke = Path(strokeColor=navy, strokeWidth=0.9, fillColor=None)
    stroke.moveTo(35, rng.between(6, 24))
    for x in range(35, 130, 14):
        stroke.curveTo(
            x + rng.between(10, 32),
            rng.between(18, 46),
            x - rng.between(0, 18),
            rng.between(0, 22),
            x + 14,
            rng.between(6, 16),
        )
    drawing = Drawing(180, 40)
    drawing.add(stroke)
    drawing.add(Line(0, 0, 180, 0, strokeWidth=0.5))
    return drawing
