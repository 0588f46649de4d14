"""Word documents and rich text, as they read once every tracked change is accepted.

The XML is read directly, because python-docx skips tracked insertions, content controls and text boxes.
"""

import posixpath
import re
from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element as Element

from xolo.grading.formats.blocks import Block, Line, table
from xolo.grading.formats.layout import Typed, laid_out
from xolo.grading.formats.office import package_of

# A Fallback repeats a text box for older versions of Word, and the others were deleted or moved elsewhere.
_UNSEEN = ("{*}Fallback", "{*}moveFrom", "{*}del")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_RTF_STRUCK = re.compile(r"\\(deleted|strike)1?\b(?:\\.|[^{}\\])*?(?=\\(?:\1)0|\\plain|[{}])", re.DOTALL)
_WIDEST_SPAN = 63


def read_docx(data: bytes) -> Iterator[Block]:
    document = WordDocument(data)
    for number, part in enumerate(document.parts(), 1):
        if _name(part) == "tbl":
            rows = enumerate(_rows(part), 1)
            yield from table(Line(f"block {number}, row {n}", texts) for n, texts in rows)
        else:
            yield from _paragraph(part, document.style_of(part), f"paragraph {number}")


def docx_text(data: bytes) -> str:
    """A line for each paragraph and for each row of a table."""
    lines: list[str] = []
    for part in WordDocument(data).parts():
        lines += map(" | ".join, _rows(part)) if _name(part) == "tbl" else [_text(part)]
    return "\n".join(lines)


def read_rtf(text: str) -> Iterator[Block]:
    lines = enumerate(rtf_text(text).split("\n"), 1)
    return laid_out(Typed(f"line {number}", line) for number, line in lines)


def rtf_text(text: str) -> str:
    from striprtf.striprtf import rtf_to_text

    return str(rtf_to_text(_RTF_STRUCK.sub("", text)))  # type: ignore[no-untyped-call]


class WordDocument:
    def __init__(self, data: bytes) -> None:
        self._package = package_of(data)
        # Word on the web names the main part document2.xml.
        links = self._xml("_rels/.rels")
        self._main = next(
            link.get("Target") for link in links if link.get("Type").endswith("/officeDocument")
        )
        self._styles = {
            _attribute(style, "styleId"): _value(style, "{*}name") or ""
            for style in self._beside("styles.xml")
        }

    def parts(self) -> Iterator[Element]:
        """The paragraphs and tables, followed by the footnotes."""
        body = self._xml(self._main).find("{*}body")
        for root in (body, *self._beside("footnotes.xml"), *self._beside("endnotes.xml")):
            _accept_changes(root)
            yield from _parts(root)

    def style_of(self, paragraph: Element) -> str:
        return self._styles.get(_value(paragraph, "{*}pPr/{*}pStyle"), "").lower()

    def _beside(self, name: str) -> list[Element]:
        path = posixpath.join(posixpath.dirname(self._main), name).lstrip("/")
        return list(self._xml(path)) if path in self._package.namelist() else []

    def _xml(self, name: str) -> Element:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(self._package.read(name.lstrip("/")), parser)


def _accept_changes(root: Element) -> None:
    """Also drops what is struck out or hidden, and the prompts of empty content controls."""
    dropped = [row for row in root.iter("{*}tr") if row.find("{*}trPr/{*}del") is not None]
    dropped += [box for box in root.iter("{*}sdt") if _is_on(box, "{*}sdtPr/{*}showingPlcHdr")]
    for mark in root.iter("{*}strike", "{*}dstrike", "{*}vanish"):
        if _is_on(mark, ".") and _name(run := mark.getparent().getparent()) == "r":
            dropped.append(run)
    unended = [mark.getparent().getparent() for mark in root.iterfind(".//{*}pPr/{*}rPr/{*}del")]
    for element in dict.fromkeys(dropped):
        element.getparent().remove(element)
    etree.strip_elements(root, *_UNSEEN)
    for properties in unended:  # a paragraph whose end was deleted runs on into the next
        paragraph = properties.getparent()
        if (following := paragraph.getnext()) is not None and _name(following) == "p":
            following[:0] = [child for child in paragraph if child is not properties]


def _parts(parent: Element) -> Iterator[Element]:
    """A text box follows its paragraph. A table that only frames the page gives way to its content."""
    for part in _outermost(parent, "p", "tbl"):
        if _name(part) == "p":
            boxes = list(_outermost(part, "txbxContent"))
            for box in boxes:
                box.getparent().remove(box)
            yield part
            for box in boxes:
                yield from _parts(box)
        elif len(list(_outermost(part, "tc"))) == 1:
            yield from _parts(part)
        else:
            yield part


def _outermost(parent: Element, *names: str) -> Iterator[Element]:
    """The elements of these names, however many content controls or insertions are around them."""
    for child in parent:
        if _name(child) in names:
            yield child
        elif len(child):
            yield from _outermost(child, *names)


def _rows(grid: Element) -> Iterator[list[str]]:
    """A cell that is merged with the one above repeats it."""
    above: list[str] = []
    for row in _outermost(grid, "tr"):
        texts: list[str] = []
        for cell in _outermost(row, "tc"):
            text = "\n".join(map(_text, _outermost(cell, "p")))
            if not text.strip() and cell.find("{*}tcPr/{*}vMerge") is not None:
                text = "".join(above[len(texts) : len(texts) + 1])
            span = min(int(_value(cell, "{*}tcPr/{*}gridSpan") or 1), _WIDEST_SPAN)
            texts += [text, *[""] * (span - 1)]
        yield (above := texts)


def _paragraph(paragraph: Element, style: str, place: str) -> Iterator[Block]:
    if not (text := _text(paragraph)).strip():
        return
    level = int(style[-1]) if style[-1:].isdecimal() else 1
    list_level = _value(paragraph, "{*}pPr/{*}numPr/{*}ilvl")
    if style.startswith(("heading", "title")):
        yield Block("heading", text, place, min(level, 6) if style != "title" else 0)
    elif list_level or style.startswith("list"):
        yield Block("item", text, place, int(list_level) + 1 if list_level else level)
    else:
        bold = all(_is_on(run, "{*}rPr/{*}b") for run in paragraph.iter("{*}r") if _text(run).strip())
        yield from laid_out(Typed(place, line, bold) for line in text.split("\n"))


def _text(element: Element) -> str:
    return "".join(
        (child.text or "") if _name(child) == "t" else _CHARACTERS.get(_name(child), "")
        for run in element.iter("{*}r")
        for child in run
    )


def _is_on(element: Element, path: str) -> bool:
    return element.find(path) is not None and _value(element, path) not in ("0", "false", "off")


def _value(element: Element, path: str) -> str | None:
    return None if (found := element.find(path)) is None else _attribute(found, "val")


def _attribute(element: Element, name: str) -> str | None:
    """Namespaces are ignored, because a "Strict Open XML" document has other ones."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), None)


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]
