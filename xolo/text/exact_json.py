"""JSON as every command prints it and every export saves it."""

import msgspec


def as_json(value: object) -> bytes:
    """Amounts are numbers, with every digit."""
    return msgspec.json.format(msgspec.json.Encoder(decimal_format="number").encode(value)) + b"\n"
