"""Turns a PDF into a simulated scan, with pictures of the pages and no text."""

import io

from PIL import Image, ImageDraw, ImageFilter, ImageFont
from reportlab.lib.pagesizes import LETTER
from reportlab.lib.utils import ImageReader

from generator.pdf_pages import page_images
from generator.randomness import SeededRandom
from generator.writers.pdf import blank_canvas

DPI = 200
PAPER = 244
INK = 40


def scan(pdf: bytes, rng: SeededRandom, stamp: str | None) -> bytes:
    """With a `stamp`, each page is stamped and slightly rotated."""
    output = io.BytesIO()
    canvas = blank_canvas(output)
    for page in page_images(pdf, DPI):
        if stamp:
            _stamp(page, stamp, rng)
            skew = rng.pick([-1, 1]) * rng.between(7, 14) / 10
            page = page.rotate(skew, Image.Resampling.BICUBIC, fillcolor=255)
        page = page.filter(ImageFilter.BoxBlur(0.3)).point(lambda grey: INK + grey * (PAPER - INK) // 255)
        jpeg = io.BytesIO()
        page.save(jpeg, "JPEG", quality=65)
        canvas.drawImage(ImageReader(jpeg), 0, 0, *LETTER)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def _stamp(page: Image.Image, words: str, rng: SeededRandom) -> None:
    """In the top margin, where it hides no term."""
    mark = Image.new("L", (330, 130))
    pen = ImageDraw.Draw(mark)
    pen.rounded_rectangle((3, 3, 326, 126), radius=12, outline=150, width=5)
    pen.text((165, 65), words, fill=150, font=ImageFont.load_default(40), anchor="mm", align="center")
    mark = mark.rotate(rng.between(-14, 14), Image.Resampling.BILINEAR, expand=True)
    page.paste(INK, (rng.between(1_240, 1_310), rng.between(20, 45)), mark)
