"""Print the text of a PDF, page by page."""

import sys

import pypdfium2

if __name__ == "__main__":
    for number, page in enumerate(pypdfium2.PdfDocument(sys.argv[1]), start=1):
        print(f"--- page {number} ---")
        print(page.get_textpage().get_text_bounded().strip() or "(This page has no text to extract.)")
        page.close()
