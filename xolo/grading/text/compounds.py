"""Dates and numbers that are written in several words."""

from collections.abc import Sequence
from typing import TypeVar

from xolo.grading.text.tokens import Day, Number, Plain, When
from xolo.grading.text.vocabulary import vocabulary

Other = TypeVar("Other")


def with_dates_and_numbers(row: list[Plain | Other]) -> list[Plain | Other]:
    """Joins "3 de febrero" into a date, and "seventy five" or "44 mil 80" into a number."""
    months, numbers = vocabulary().months, vocabulary().numbers
    joined: list[Plain | Other] = []
    position = 0
    while position < len(row):
        token, used = row[position], 1
        if isinstance(token, Number):
            if _among(row[position + 1 : position + 2], "million"):
                token, used = _in_millions(token), 2
            elif _among(row[position + 1 : position + 2], "thousand"):
                token, used = _spelt_out(row[position : position + 12])
        elif isinstance(token, str) and token in months:
            token, used = _date(months[token], row[position : position + 3], joined)
        elif token in numbers:
            token, used = _spelt_out(row[position : position + 12])
        joined.append(token)
        position += used
    return joined


def _in_millions(number: Number) -> Number:
    """In "2.534 million" the point is decimal, though by itself 2.534 is read as 2,534."""
    scale = 1000 if number.cents >= 1000_00 else 10**6
    return Number(number.cents * scale, (number.slack + 1) * scale - 1, "")


def _date(month: int, ahead: list[Plain | Other], behind: list[Plain | Other]) -> tuple[Plain | Other, int]:
    """Takes the day off `behind` if it stands there."""
    link = _among(behind[-1:], "date_link")
    if len(behind) > link and (day := _day(behind[-1 - link])):
        del behind[-1 - link :]
        return When((Day(month, day),)), 1
    if len(ahead) > 1 and (day := _day(ahead[1])):
        return When((Day(month, day),)), 2
    is_common_word = _among(ahead[:1], "month_only_with_day") and not _among(behind[-1:], "before_month")
    return (ahead[0] if is_common_word else When((Day(month),))), 1


def _among(tokens: Sequence[object], word_class: str) -> bool:
    return not vocabulary().classes[word_class].isdisjoint(tokens)


def _day(token: object) -> int | None:
    if isinstance(token, Number) and 0 < len(token.digits) <= 2 and 1 <= int(token.digits) <= 31:
        return int(token.digits)
    return None


def _spelt_out(ahead: list[Plain | Other]) -> tuple[Plain | Other, int]:
    numbers = vocabulary().numbers
    total = group = used = 0  # in centavos: the thousands so far, and the part below a thousand
    for position, token in enumerate(ahead):
        if isinstance(token, Number) and (position == 0 or _among([ahead[position - 1]], "thousand")):
            value = token.cents
        elif isinstance(token, str) and token in numbers:
            value = numbers[token] * 100
        elif _among([token], "number_link") and group >= 20_00:
            continue
        else:
            break
        if value == 1000_00:
            total, group = total + (group or 100) * 1000, 0
        elif _among([token], "hundred"):
            group = (group or 100) * 100
        elif group % 1000 or 0 < group <= value:
            break
        else:
            group += value
        used = position + 1
    cents = total + group
    # Small numbers stay words, for phrases such as "two deposits".
    return (ahead[0], 1) if cents < 10_00 else (Number(cents, 1000_00 - 1 if not group else 99, ""), used)
