"""Asks a model for a second opinion, and keeps it so that it is paid for once.

The judge has no tools, and is sent the work apart from its instructions. An opinion is kept in the store's
.opinions/, and asked for again only for another model, other work or new rules; `xolo grade` keeps none. In a
sweep the judge has what is left of the budget, which it can overshoot by one opinion.
"""

import hashlib
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from generator.errors import XoloError
from traps.key import Key
from xolo.files.writing import write_atomically
from xolo.grading.work import Piece
from xolo.model.grade import Grade
from xolo.model.recorder import Recorder, Stop
from xolo.model.run import Cost
from xolo.model.transcript import Usage
from xolo.pricing.cost import is_priced, price
from xolo.pricing.prices import prices_file
from xolo.review.judge.question import Answer, request_for, texts_of
from xolo.review.judge.review import Review, Reviewer
from xolo.text.redaction import redacted_json


class NoOpinionError(XoloError):
    """The judge was asked, and gave no usable answer."""

    def __init__(self, reason: str, *, fatal: bool = False) -> None:
        super().__init__(f"The judge gave no opinion. {reason}")
        self.fatal = fatal
        """Asking about other work would fail too."""


class _SavedAnswer(Struct):
    answer: Answer | None = None
    responses: list[Usage] = []
    """The responses of every attempt, including those that failed."""


class Judge:
    def __init__(self, model: str, budget: Decimal | None = None) -> None:
        self.model = model
        self._budget = budget
        self._paid: list[Usage] = []

    @property
    def spent(self) -> Cost:
        """What this judge's requests cost. An opinion read from the store adds nothing."""
        return price(self._paid)

    def of_work(
        self, work: Sequence[Piece], key: Key, grade: Grade, *, reveal: bool, keep_in: Path | None = None
    ) -> Review:
        texts = texts_of(work)
        if not texts:
            raise NoOpinionError("There is no work to read, so it was not asked.")
        request = request_for(texts, key, self.model)
        path = keep_in and keep_in / f"{hashlib.sha256(msgspec.json.encode(request)).hexdigest()[:16]}.json"
        saved = _load_saved(path)
        kept = saved.answer is not None
        answer = saved.answer or self._ask(request, saved, path)
        reviewer = Reviewer(texts, key, grade, reveal=reveal)
        return reviewer.review(answer, model=self.model, cost=price(saved.responses), kept=kept)

    def _ask(self, request: dict[str, Any], saved: _SavedAnswer, path: Path | None) -> Answer:
        from xolo.provider.client import respond

        self._check()
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)  # a read-only store fails before it costs
        recorder = Recorder()
        try:
            response = respond(request, recorder)
            if response.stop_reason == "schema_enforcement_failed":  # the API's advice is one more try
                response = respond(request, recorder)
            if response.stop_reason != "end_turn":
                raise NoOpinionError(f"It stopped early ({response.stop_reason}). Try another model.")
            texts = [block["text"] for block in response.content if block["type"] == "text"]
            saved.answer = msgspec.json.decode(texts[-1] if texts else "", type=Answer)
            return saved.answer
        except Stop as stop:
            raise NoOpinionError(stop.detail.replace("--model", "--judge"), fatal=stop.fatal) from stop
        except msgspec.DecodeError as error:
            raise NoOpinionError("Its answer was not in the form asked for. Try again.") from error
        finally:
            self._paid += recorder.transcript.responses
            saved.responses += recorder.transcript.responses
            if path and saved.responses:
                write_atomically(path, redacted_json(saved))

    def _check(self) -> None:
        from xolo.provider.client import connect

        priced, spent = is_priced(self.model), self.spent.cost_usd
        if self._budget is not None:
            if not priced or spent is None:
                reason = f"{self.model} has no known price to hold to the budget. Add one to {prices_file()}."
                raise NoOpinionError(reason, fatal=True)
            if spent >= self._budget:
                raise NoOpinionError("The budget is spent. Run the same command again to go on.", fatal=True)
        connect()


def _load_saved(path: Path | None) -> _SavedAnswer:
    try:
        return msgspec.json.decode(path.read_bytes(), type=_SavedAnswer) if path else _SavedAnswer()
    except (FileNotFoundError, msgspec.DecodeError):
        return _SavedAnswer()
