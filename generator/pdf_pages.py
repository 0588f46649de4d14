"""Reads and renders the pages of a PDF."""

import threading

import pypdfium2
from PIL.Image import Image

# PDFium must never be entered by two threads at once, even for different files.
_PDFIUM = threading.Lock()


def page_texts(pdf: bytes) -> list[str]:
    with _PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        return [page.get_textpage().get_text_bounded() for page in document]


def page_images(pdf: bytes, dpi: int) -> list[Image]:
    with _PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        return [page.render(scale=dpi / 72, grayscale=True).to_pil().copy() for page in document]
