"""Claude Code keeps no response for a request that a model refused, yet adds its tokens to the totals."""

from xolo.model.transcript import Usage
from xolo.pricing.models import without_context_size, without_date
from xolo.provider.stream import FREE_REFUSALS

NOTICES = ("model_refusal_fallback", "model_refusal_no_fallback")
"""The subtypes of the lines that name a refusal's model and category."""


class Refusals:
    """The models that refused a request in one session, split by whether the refusal was billed."""

    def __init__(self) -> None:
        self._free: set[str] = set()
        self._billed: set[str] = set()

    def add(self, model: str, category: str | None) -> None:
        (self._free if category in FREE_REFUSALS else self._billed).add(_family(model))

    def explain(self, unrecorded: Usage) -> bool:
        """Whether this usage is only free refusals. It must have no output, as other responses have some."""
        return not unrecorded.output and _family(unrecorded.model) in self._free - self._billed

    def may_be_in(self, unrecorded: Usage) -> bool:
        """Whether this usage may include a free refusal that cannot be separated from billed tokens."""
        model = _family(unrecorded.model)
        return model in self._free or (not unrecorded.output and model not in self._billed)


def _family(model: str) -> str:
    return without_date(without_context_size(model))
