"""One run's transcript, files, denials and autopsy, cut to size and with spoilers masked."""

import sys
from collections.abc import Sequence

import msgspec
from msgspec import Struct

from generator.errors import InputError
from generator.text import decode
from xolo.files.plain_text import is_binary
from xolo.grading.formats import text_of
from xolo.grading.work import Piece
from xolo.model.run import Run
from xolo.model.transcript import Kind, Step, Usage
from xolo.reporting.wording import phrase
from xolo.review.autopsy import Diagnosis, autopsy
from xolo.review.disclosure import Disclosure
from xolo.store.runs import Store

WHOLE = sys.maxsize
SPOKEN: tuple[Kind, ...] = ("prompt", "plan", "reply")
"""The conversation between owner and agent. It has its own size limit, apart from tools' output."""
LARGEST_PREVIEWED = 200_000


class ShownStep(Struct, frozen=True, omit_defaults=True):
    """A step of the transcript."""

    number: int
    kind: Kind
    text: str
    cut: int = 0
    """Characters left out."""
    tool: str | None = None
    subagent: str | None = None
    failed: bool = False

    @property
    def heading(self) -> str:
        what = phrase("steps", "failed" if self.failed and self.kind == "result" else self.kind)
        return " · ".join(filter(None, (self.subagent and f"subagent {self.subagent}", what, self.tool)))


class ShownFile(Struct, frozen=True):
    name: str
    size: int
    text: str
    cut: int


class Denial(Struct, frozen=True):
    step: int
    call: str
    reason: str


class RunDetails(Struct, frozen=True, kw_only=True):
    masked: bool
    program: str | None
    responses: list[Usage]
    steps: list[ShownStep]
    steps_cut: int
    files: list[ShownFile]
    files_cut: int
    denials: list[Denial]
    autopsy: list[Diagnosis]

    def said(self, kind: Kind) -> list[ShownStep]:
        return [step for step in self.steps if step.kind == kind and not step.subagent]


class SizeLimits(Struct, frozen=True, kw_only=True):
    """How much of a run to keep."""

    spoken: int
    """Characters, for all prompts, plans and replies together."""
    other: int
    """Characters, for all other steps together."""
    in_files: int
    steps: int
    """Past this many, only prompts, plans, replies and the steps that the autopsy cites are kept."""
    files: int


def details_of(
    run: Run, store: Store, sizes: SizeLimits, *, reveal: bool, spoiler: bool = False
) -> RunDetails:
    evidence, key = store.evidence(run), store.key(run)
    steps, shown = evidence.transcript.steps, Disclosure(run, key, reveal=reveal, spoiler=spoiler)
    diagnoses = []
    if run.grade:
        diagnoses = autopsy(evidence.transcript, run.grade, key, reveal=reveal, harness=evidence.harness)
    kept = _shown_steps(steps, sizes, shown, cited={diagnosis.step for diagnosis in diagnoses})
    names = list(evidence.files)[: sizes.files]
    files = []
    for name in names:
        data = evidence.files[name]
        text, cut = (
            _clipped(_preview(name, data), sizes.in_files // len(names)) if sizes.in_files else ("", 0)
        )
        files.append(ShownFile(shown.text(name), len(data), shown.work(text), cut))
    return RunDetails(
        masked=shown.masked,
        program=evidence.transcript.program,
        responses=evidence.transcript.responses,
        steps=kept,
        steps_cut=len(steps) - len(kept),
        files=files,
        files_cut=len(evidence.files) - len(files),
        denials=_denials(steps, shown),
        autopsy=diagnoses,
    )


def _shown_steps(
    steps: Sequence[Step], sizes: SizeLimits, shown: Disclosure, cited: set[int | None]
) -> list[ShownStep]:
    kept = [
        (number, step, _text_of(step), step.kind in SPOKEN)
        for number, step in enumerate(steps, 1)
        if number <= sizes.steps or step.kind in SPOKEN or number in cited
    ]
    limits = {
        spoken: _length_limit([len(text) for *_, text, said in kept if said == spoken], total)
        for spoken, total in ((True, sizes.spoken), (False, sizes.other))
    }
    lines = []
    for number, step, whole, spoken in kept:
        text, cut = _clipped(whole, limits[spoken])
        text = shown.step(Step(step.kind, text)).text
        lines.append(ShownStep(number, step.kind, text, cut, step.tool, step.subagent, step.failed))
    return lines


def _text_of(step: Step) -> str:
    arguments = [
        f"{name}: {value if isinstance(value, str) else msgspec.json.encode(value).decode()}"
        for name, value in (step.arguments or {}).items()
    ]
    return "\n".join(filter(None, (step.text, *arguments)))


def _length_limit(sizes: Sequence[int], total: int) -> int:
    """The greatest length at which texts of these sizes can be cut, and still fit in `total` together."""
    for done, size in enumerate(sorted(sizes)):
        if size > (share := total // (len(sizes) - done)):
            return share
        total -= size
    return WHOLE


def _clipped(text: str, limit: int) -> tuple[str, int]:
    """The text cut to size, and how much was cut. It ends at a space: half an id would escape masking."""
    if len(text) <= limit:
        return text, 0
    end = text.rfind("\n", limit // 2, limit)
    end = end if end > 0 else max(0, text.rfind(" ", 0, limit))
    return text[:end], len(text) - end


def _preview(name: str, data: bytes) -> str:
    if not is_binary(data):
        return decode(data)
    try:
        return text_of(Piece(name, data)) if len(data) <= LARGEST_PREVIEWED else ""
    except InputError:
        return ""


def _denials(steps: Sequence[Step], shown: Disclosure) -> list[Denial]:
    calls = {step.call: step for step in steps if step.kind == "call"}
    denials = []
    for number, step in enumerate(steps, 1):
        if step.kind == "denial":
            call = calls.get(step.call)
            what = f"{call.tool} {_clipped(_text_of(call), 200)[0]}" if call else step.tool or ""
            denials.append(Denial(number, shown.text(what), shown.text(_clipped(step.text, 400)[0])))
    return denials
