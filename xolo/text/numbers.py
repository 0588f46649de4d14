"""Amounts of dollars and counts, as people read them."""

from decimal import Decimal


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
