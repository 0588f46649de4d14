"""Finds where a sentence names ids, clients, amounts and dates."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

from msgspec import Struct

from xolo.grading.text.compounds import with_dates_and_numbers
from xolo.grading.text.records import Kind, Name, Record, Records, canonical
from xolo.grading.text.tokens import Code, Number, Plain, Token, When, number, parts_of, tokens
from xolo.grading.text.vocabulary import vocabulary

_KINDS: tuple[Kind, ...] = ("invoice", "deposit", "contract", "amendment", "client")
_LONGEST_NAME = 8
_LONGEST_CODE, _MAX_DIGITS = 32, 18


class Id(NamedTuple):
    record: Record
    sure: bool = True
    """A bare number is an id only if it agrees with the client beside it."""


Mention = Id | Name | Number | When
_Item = Plain | Id


class Sentence(NamedTuple):
    words: list[str]
    """With <id>, <client>, <n> or <date> in place of each mention."""
    mentions: dict[int, Mention]


def scan(text: str, records: Records, column: str = "") -> Sentence:
    """A column's heading says what kind of record the bare numbers in it are."""
    row = with_dates_and_numbers(list(_coded(tokens(text), records)))
    sentence, classes, nouns = Sentence([], {}), vocabulary().classes, _nouns()
    kind = _kind_of_column(column)
    position = 0
    while position < len(row):
        item: str | Mention
        name = row[position] in records.name_starts and _name(row, position, records)
        item, used = name or (row[position], 1)
        position += used
        if isinstance(item, str):
            if item in nouns and classes["lacking"].isdisjoint(sentence.words[-1:]):
                kind = nouns[item]
            elif kind and item not in classes["list_link"]:
                kind = None
            sentence.words.append(item)
            continue
        if isinstance(item, Number):
            item = _serial(item, kind, row[position : position + 1], sentence, records)
        if isinstance(item, Id) and not column:
            kind = item.record.kind
        elif isinstance(item, Name | When):
            kind = None
        sentence.mentions[len(sentence.words)] = item
        is_two = isinstance(item, Number) and item.digits == "2"
        sentence.words.append("two" if is_two else PLACEHOLDERS[type(item)])
    _drop_ranges(sentence, records)
    return sentence


PLACEHOLDERS: dict[type, str] = {Id: "<id>", Name: "<client>", Number: "<n>", When: "<date>"}


class _Part(Struct, gc=False):
    token: Plain
    text: str
    """Empty for what cannot be part of an id."""
    glued: bool = False
    opaque: bool = False


def _coded(row: list[Token], records: Records) -> Iterator[_Item]:
    """Replaces ids, whole or shortened, spaced or glued. What is left of a code becomes words and numbers."""
    parts = []
    for token in row:
        if isinstance(token, str):
            parts.append(_Part(token, token))
        elif isinstance(token, Code):
            parts += [_Part(text, text, n > 0, token.opaque) for n, text in enumerate(token.parts)]
        else:
            parts.append(_Part(token, getattr(token, "digits", "")))
    end = 0  # of the last id
    for position, part in enumerate(parts):
        if position < end:
            continue
        if part.text.lstrip("0") in records.code_starts and (code := _code(parts, position, records)):
            found, length = code
            end = position + length
            yield found
        elif not part.opaque:
            is_serial = part.text.isdigit() and part.token == part.text
            yield _loose(part, parts[position - 1]) if is_serial else part.token


def _loose(part: _Part, before: _Part) -> Number:
    # NC-001 is a number in some other series, and no shortened id.
    return number(part.text[:_MAX_DIGITS], money=part.glued and not _kind_of(before.text))


def _code(parts: list[_Part], start: int, records: Records) -> tuple[Id, int] | None:
    # A prefix or a file's name may be spaced out ("INV 10"); numbers that merely follow each other may not.
    spaced = parts[start].text.isalpha()
    rest = takewhile(
        lambda part: part.text and (part.glued or spaced), parts[start + 1 : start + _LONGEST_CODE]
    )
    code = canonical((parts[start].text, *(part.text for part in rest)))
    for length in range(len(code), 0, -1):
        found = records.by_code.get(code[:length], ())
        if len(found) == 1 and (length > 1 or len(parts[start].text) > 5):
            return Id(found[0]), length
    return None


def _name(row: list[_Item], start: int, records: Records) -> tuple[Name, int] | None:
    for length in range(_LONGEST_NAME, 0, -1):
        words = tuple(word for word in row[start : start + length] if isinstance(word, str))
        if len(words) == length and (name := records.names.get(words)):
            end = start + length
            return name, length + _legal_form(row[end : end + 10])
    return None


def _legal_form(ahead: list[_Item]) -> int:
    """How many words of "S.A. de C.V." follow."""
    legal = vocabulary().classes["legal_form"]
    if not ahead or ahead[0] not in vocabulary().classes["legal_form_start"]:
        return 0
    return next((n for n, word in enumerate(ahead) if word not in legal), len(ahead))


def _serial(
    token: Number, kind: Kind | None, after: list[_Item], sentence: Sentence, records: Records
) -> Number | Id:
    """Reads "invoice 228", "#1329", "la 010", or an id's number alone where it can be nothing else."""
    digits, classes = token.digits, vocabulary().classes
    before = sentence.words[-1] if sentence.words else ""
    is_gap = token.cents in records.stakes and not kind  # "4500 short", even where there is an invoice 4500
    if is_gap or token.ordinal or before in classes["money"] or not classes["unit"].isdisjoint(after):
        return token
    named = records.by_serial.get(digits.lstrip("0")) or records.by_ending.get(digits, [])
    of_kind = [record for record in named if record.kind == kind]
    # In "invoice 228, 3 of them", the 3 is a count.
    if len(of_kind) == 1 and (len(digits) > 2 or before != "," or classes["list_link"].issuperset(after)):
        return Id(of_kind[0])
    is_announced = before in classes["number_sign"] or before in classes["numbered_article"]
    found = named if is_announced else records.by_ending.get(digits, []) if len(digits) > 2 else []
    found = [record for record in found if record.kind == found[0].kind]
    if len(found) != 1 or int(digits) in records.years:
        return token
    is_whole = len(digits) > 3 and parts_of(found[0].id)[-1] == digits
    is_ending = not classes["ending"].isdisjoint(sentence.words)
    return Id(found[0], sure=is_announced or digits.startswith("0") or is_whole or is_ending)


def _drop_ranges(sentence: Sentence, records: Records) -> None:
    """A range such as "MSA-01 to MSA-10" is all of them, and singles out neither end."""
    for position, first in list(sentence.mentions.items()):
        last = sentence.mentions.get(position + 2)
        if isinstance(first, Id) and isinstance(last, Id) and first.record.kind == last.record.kind:
            link, classes = sentence.words[position + 1], vocabulary().classes
            from_first = link in classes["range_link"] and first.record.id in records.firsts
            if from_first or link in classes["wide_range_link"]:
                del sentence.mentions[position], sentence.mentions[position + 2]


def _kind_of(word: str) -> Kind | None:
    return _nouns().get(word)


@cache
def _nouns() -> dict[str, Kind]:
    return {word: kind for kind in _KINDS for word in vocabulary().classes[kind]}


@lru_cache(maxsize=1000)
def _kind_of_column(column: str) -> Kind | None:
    """A column headed "Invoice" or "Deposit no." holds ids. "Invoices" may hold a count, "Deposit" a sum."""
    words = parts_of(column.replace("#", " no"))
    nouns = [word for word in words if word not in vocabulary().classes["numbering"]]
    kind = _kind_of(nouns[0]) if len(nouns) == 1 and not nouns[0].endswith("s") else None
    return kind if kind == "invoice" or len(words) > 1 else None
