"""Amounts of dollars and counts, as people type and read them."""

from contextlib import suppress
from decimal import Decimal, InvalidOperation

from generator.errors import InputError


def parse_dollars(given: object) -> Decimal:
    with suppress(InvalidOperation):
        if (amount := Decimal(str(given).strip().removeprefix("$"))).is_finite() and amount >= 0:
            return Decimal(f"{amount:f}")
    raise InputError(f"{given!r} is not an amount. Give US dollars with no $ sign, such as 5 or 0.50.")


def dollars(amount: Decimal | float | None) -> str:
    """Small amounts keep two significant digits, so that nothing paid for reads as free."""
    if amount is None:
        return "unknown"
    if not amount:
        return "$0"
    places = max(2, 1 - Decimal(amount).adjusted())
    return f"{'-' if amount < 0 else ''}${abs(amount):,.{places}f}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
