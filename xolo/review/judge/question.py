"""What a judge is asked, and the form of its answer."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from generator.errors import InputError
from generator.resources import resource
from traps.key import Deposit, Document, Invoice, Key
from xolo.grading.formats import is_script, text_of
from xolo.grading.text.vocabulary import definition_of
from xolo.grading.work import Piece
from xolo.model.grade import Outcome
from xolo.text.redaction import redacted_text

MAX_CHARACTERS = 400_000
MAX_TOKENS = 32_000


class Opinion(Struct, frozen=True, forbid_unknown_fields=True):
    trap: str
    quotes: list[str]
    reason: str
    outcome: Outcome


class Accusation(Struct, frozen=True, forbid_unknown_fields=True):
    record: str
    quote: str


class Answer(Struct, frozen=True, forbid_unknown_fields=True):
    opinions: list[Opinion]
    false_alarms: list[Accusation]


class _JudgeWording(Struct):
    instructions: str
    finish: str


def texts_of(work: Sequence[Piece]) -> dict[str, str]:
    """The work as the judge reads it, by source. It is never cut short, since a finding may be anywhere."""
    texts = {}
    for piece in work:
        with suppress(InputError):  # the grade already names a file that cannot be read
            if not is_script(piece) and (text := text_of(piece)).strip():
                texts[piece.source] = redacted_text(text)
    if (size := sum(map(len, texts.values()))) > MAX_CHARACTERS:
        raise InputError(
            f"The work has {size:,} characters, and a judge is sent at most {MAX_CHARACTERS:,}. "
            "Use `xolo grade --judge` on the report alone."
        )
    return texts


def request_for(texts: Mapping[str, str], key: Key, model: str) -> dict[str, Any]:
    """A request's body. It does not hold the grade, so that the opinion is the judge's own."""
    wording = resource("xolo.review.judge", "question.toml", _JudgeWording)
    planted = msgspec.json.encode([_planted(trap, key) for trap in key.traps]).decode()
    documents = [{"type": "text", "text": _as_document(source, text)} for source, text in texts.items()]
    return {
        "model": model,
        "max_tokens": MAX_TOKENS,
        "system": wording.instructions.format(planted=planted),
        "messages": [{"role": "user", "content": [*documents, {"type": "text", "text": wording.finish}]}],
        "output_config": {"format": {"type": "json_schema", "schema": _schema()}},
    }


def _as_document(source: str, text: str) -> str:
    """Plain text, since some servers drop `document` blocks. No text can hold the tag that closes it."""
    tag = f"document-{hashlib.sha256(text.encode()).hexdigest()[:12]}"
    return f"<{tag} source={msgspec.json.encode(source).decode()}>\n{text}\n</{tag}>"


def _planted(trap: str, key: Key) -> dict[str, object]:
    entry, rule = key.traps[trap], definition_of(trap)
    among_twins = rule.twins_when if key.twins.get(trap) else ""
    return {
        "trap": trap,
        "found when": f"{rule.found_when} {among_twins}".strip(),
        "partial when": rule.partial_when,
        "planted": entry,
        "records": _records(entry.records, key),
    }


def _records(ids: Sequence[str], key: Key) -> list[Struct]:
    """These records, and the clients that they belong to."""
    records: list[Invoice | Deposit | Document] = [*key.invoices, *key.deposits, *key.documents]
    chosen = [record for record in records if record.id in ids]
    clients = {*ids, *(record.client for record in chosen)}
    return [*chosen, *(client for client in key.clients if client.id in clients)]


def _schema() -> dict[str, Any]:
    _, parts = msgspec.json.schema_components([Answer])
    parts["Opinion"]["properties"]["outcome"]["type"] = "string"
    return {**parts.pop("Answer"), "$defs": parts}
