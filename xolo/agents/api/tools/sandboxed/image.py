"""Print an image, or the given pages of a PDF, at a size that the API takes: a media type and Base64 each."""

import base64
import io
import sys

import pypdfium2
from PIL import Image

MAX_SIDE = 2000
PAGE_SIDE = 1568  # small print is legible, and every model takes it
MAX_PNG_BYTES = 500_000


def show(original: Image.Image) -> None:
    original.thumbnail((MAX_SIDE, MAX_SIDE))
    clear = original.convert("RGBA")
    picture = Image.alpha_composite(Image.new("RGBA", clear.size, "white"), clear).convert("RGB")
    for kind in ("png", "jpeg"):
        saved = io.BytesIO()
        picture.save(saved, kind, quality=85)
        if saved.tell() <= MAX_PNG_BYTES:
            break
    print(f"image/{kind}", base64.b64encode(saved.getvalue()).decode())


if __name__ == "__main__":
    path, *numbers = sys.argv[1:]
    if not numbers:
        show(Image.open(path))
    for number in numbers:
        page = pypdfium2.PdfDocument(path)[int(number) - 1]
        show(page.render(scale=PAGE_SIDE / max(page.get_size())).to_pil())
