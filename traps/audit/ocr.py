"""Reads a scan."""

import os
import re
import shutil
import subprocess
from functools import lru_cache
from itertools import pairwise

from PIL.Image import Image, Resampling

from generator.errors import XoloError
from generator.pdf_pages import page_images

DPI = 200
ONE_BLOCK_OF_DARK_TEXT = "--psm 6 -c tessedit_do_invert=0"
LANGUAGES = {"eng": "English", "spa": "Spanish"}
"""Each language's name, by Tesseract's code for it."""
_INSTALL = (
    "Run `sudo apt install tesseract-ocr tesseract-ocr-spa`, or `brew install tesseract tesseract-lang` "
    "on a Mac. On Windows, install Tesseract with Spanish and put it on the PATH."
)


def require_ocr(*languages: str) -> None:
    if not shutil.which("tesseract"):
        raise XoloError(f"Tesseract is not installed, so no scan can be read. {_INSTALL}")
    installed = subprocess.run(["tesseract", "--list-langs"], capture_output=True).stdout.split()
    if lacking := [LANGUAGES[code] for code in languages if code.encode() not in installed]:
        raise XoloError(f"Tesseract lacks {' and '.join(lacking)}. {_INSTALL}")


@lru_cache(maxsize=16)  # a sweep meets the same scan in each repeat
def recognise(pdf: bytes, language: str) -> str:
    import pytesseract

    require_ocr(language)
    # On one page Tesseract's threads cost more than they save, and far more on a busy machine.
    os.environ.setdefault("OMP_THREAD_LIMIT", "1")
    texts = []
    for page in map(_straightened, page_images(pdf, DPI)):
        page.format = "PPM"  # pytesseract would otherwise spend time compressing it
        texts.append(pytesseract.image_to_string(page, language, config=ONE_BLOCK_OF_DARK_TEXT))
    # Tesseract takes the gap after a narrow digit for a space: "41 ,500".
    return re.sub(r"(?<=\d) (?=[,.]?\d)", "", "\n".join(texts))


def _straightened(page: Image) -> Image:
    """Tesseract misreads digits on a slant. Lines are level at the angle where rows contrast the most."""
    small, paper = page.reduce(4), page.getpixel((0, 0))

    def contrast(angle: float) -> int:
        turned = small.rotate(angle, Resampling.BILINEAR, fillcolor=paper)
        rows = turned.resize((1, turned.height), Resampling.BOX).tobytes()
        return sum((above - below) ** 2 for above, below in pairwise(rows))

    angle = max((tenths / 10 for tenths in range(-16, 17, 2)), key=contrast)
    return page.rotate(angle, Resampling.BICUBIC, fillcolor=paper)
