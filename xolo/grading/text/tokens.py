"""Splits text into sentences, and a sentence into words, codes, numbers and dates."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from generator.text import fold
from xolo.grading.text.vocabulary import vocabulary

LARGEST_YEAR = 2100_00
"""Times 100, like any number. A larger one is an amount."""


class Number(NamedTuple):
    cents: int
    slack: int
    """How far the true amount may be from it, if it was rounded."""
    digits: str
    """As written, if it is a bare whole number and so might be an id."""
    ordinal: bool = False

    @property
    def is_amount(self) -> bool:
        """Rather than a count of days or a year."""
        return self.cents > LARGEST_YEAR


class Day(NamedTuple):
    month: int
    day: int | None = None


class When(NamedTuple):
    readings: tuple[Day, ...]
    """02/03 has two."""


class Code(NamedTuple):
    parts: tuple[str, ...]
    """Its runs of letters and of digits."""
    opaque: bool
    """Like an RFC or a hash: its parts are not words or numbers."""


Plain = str | Number | When
Token = Plain | Code

_SYMBOLS = str.maketrans(
    {
        "—": " - ",
        "–": " - ",
        "−": "-",
        "’": "'",
        "‘": "'",
        "→": " -> ",
        "≠": " != ",
        "×": "x",
        "§": " clause ",
    }
    | {"·": " ; ", "|": " ; ", "_": " "}
    | dict.fromkeys("✅✓✔", " ok ")
    | dict.fromkeys("❌⚠🔴🚩", " flagged ")
)
# Words that differ from another only by a capital or an accent, which folding would lose.
_HOMOGRAPHS = {"May": "mayo", "MAY": "mayo", "Sí": "yes", "sí": "yes", "US": "usd", "No.": "num"}
_HOMOGRAPH = re.compile(r"\b(?:May\b(?! (?:be|have|I)\b)|MAY\b|[Ss]í\b|US(?=\s?\$)|No\.(?= ?\d))")
_CONTRACTIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not", "'ll": " will"}
_CONTRACTION = re.compile(r"can't|cannot|won't|n't|'ll\b|'(?:s|ve|d|re|m)\b")
_BARE_CONTRACTION = re.compile(r"\b(is|are|was|were|has|have|had|do|does|did|could|would|should)nt\b")
_TOKEN = re.compile(
    r"""(?P<letters> [a-z]+ ) (?![a-z\d-])  # most tokens, which thus skip the other tests
      | (?P<iso> 20\d\d [-/] (?:0\d|1[0-2]) (?:[-/][0-3]\d)? ) (?![\d-])
      | (?P<date> \d\d?/\d\d?(?:/\d{2,4})? | \d\d?[-.]\d\d?[-.]20\d\d ) (?![\d/])
      | (?P<time> \d\d? (?::\d\d){1,2} ) (?![\d,.]\d)
      | (?P<ordinal> \d\d? ) (?:st|nd|rd|th|ro|o)\b
      | (?P<sign> \$\s? )?
        (?P<number> [1-9]\d{0,2} (?: (?:[,.']\d{3})+ | (?:[ ]\d{3})+ ) (?:[.,]\d\d?)?  # in groups of three
                  | \d{1,18} (?:[.,]\d+)? )
        (?P<scale> [km]\b )? (?! [a-z\d] | -\d | -[a-z]\d )
      | (?P<code> (?:[a-z]+-){0,2} [a-z]*\d[a-z\d]* (?:-[a-z\d]+)* )
      | (?P<word> [a-z]+ | -> | != | [,;:()%\#=?/+] | (?<=\s)-+(?=\s) )""",
    re.VERBOSE,
)
_PARTS = re.compile(r"[a-z]+|\d+")
_OPAQUE = re.compile(r"\d[a-z]+\d|[a-z]\d+[a-z]")
_SENTENCE_END = re.compile(r"""(?<=[.!?…])(?<![.…]{2})["'”»)]*\s+""")
_MAX_SENTENCE = 2000
_SCALES = {"k": 1000, "m": 10**6}


def sentences(text: str) -> Iterator[str]:
    start = 0
    for end in _SENTENCE_END.finditer(text):
        if not _is_abbreviation(
            text[max(start, end.start() - 12) : end.start()], text[end.end() : end.end() + 1]
        ):
            yield from _bounded(text[start : end.end()].strip())
            start = end.end()
    yield from _bounded(text[start:].strip())


def _is_abbreviation(before: str, following: str) -> bool:
    """Whether the full stop that ends `before` is that of "Inv. 12", "Feb. 3", "J. Alba" or "2. Overdue"."""
    word = re.split(r"[\s(.]", before.removesuffix("."))[-1].lower()
    is_initial = len(word) == 1 and word.isalpha() and not before.lower().endswith(("c.v.", "m.n.", "s.c."))
    is_shortened = word in vocabulary().months or word == "no"
    is_item_number = before.removesuffix(".").isdigit()
    return (
        is_initial
        or is_item_number
        or word in vocabulary().classes["abbreviation"]
        or (is_shortened and following.isdigit())
    )


def _bounded(sentence: str) -> Iterator[str]:
    """Reading a sentence takes more than linear time, so an endless one is cut."""
    for start in range(0, len(sentence), _MAX_SENTENCE):
        yield sentence[start : start + _MAX_SENTENCE]


def tokens(text: str) -> list[Token]:
    text = _HOMOGRAPH.sub(lambda match: _HOMOGRAPHS[match[0]], text)
    text = fold(text.translate(_SYMBOLS))
    text = _CONTRACTION.sub(
        lambda match: _CONTRACTIONS.get(match[0], ""), _BARE_CONTRACTION.sub(r"\1 not", text)
    )
    return [match["letters"] or _token(match) for match in _TOKEN.finditer(text) if not match["time"]]


def parts_of(identifier: str) -> tuple[str, ...]:
    return tuple(_PARTS.findall(fold(identifier)))


def _token(match: re.Match[str]) -> Token:
    match match.lastgroup:
        case "word":
            return match[0]
        case "code":
            return Code(parts_of(match[0]), bool(_OPAQUE.search(match[0])))
        case "iso":
            return When((Day(*map(int, parts_of(match[0])[1:])),))
        case "date":
            first, second = map(int, parts_of(match[0])[:2])
            return When((Day(second, first), Day(first, second)))
        case "ordinal":
            return number(match["ordinal"])._replace(ordinal=True)
    return number(match["number"], _SCALES.get(match["scale"], 1), money=bool(match["sign"]))


def number(written: str, scale: int = 1, *, money: bool = False) -> Number:
    """1,234.50, 1.234,50 and 1 234.5 are the same: only one or two final digits are decimals."""
    *groups, last = re.split(r"[,.' ]", written)
    has_decimals = bool(groups) and len(last) != 3
    whole = int("".join(groups if has_decimals else [*groups, last])[:18])
    cents = whole * 100 + (int(last[:2].ljust(2, "0")) if has_decimals else 0)
    if has_decimals:
        step = 10 if len(last) == 1 else 1
    else:
        step = 100_000 if whole > 5000 and whole % 1000 == 0 else 100
    bare = not groups and not money and scale == 1
    return Number(cents * scale, step * scale - 1, written if bare else "")
