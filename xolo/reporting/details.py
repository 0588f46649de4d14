"""One run's transcript, files, denials and autopsy, cut to size and with spoilers masked."""

import sys
from collections.abc import Sequence
from itertools import islice

import msgspec
from msgspec import Struct

from xolo.grading.work import Piece, work_of
from xolo.model.grade import Grade
from xolo.model.run import Run
from xolo.model.spec import BY_HAND
from xolo.model.transcript import Kind, Step, Usage
from xolo.reporting.documents import ShownDocument, document_of
from xolo.reporting.wording import phrase
from xolo.review.autopsy import Diagnosis, autopsy
from xolo.review.disclosure import Disclosure
from xolo.review.used import PartUse, parts_used
from xolo.store.runs import Store

WHOLE = sys.maxsize
ALARMS_QUOTED = 5
"""On a page."""
SPOKEN: tuple[Kind, ...] = ("prompt", "plan", "reply")
"""The conversation between owner and agent. It has its own size limit, apart from tools' output."""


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


class ShownWork(Struct, frozen=True):
    """A reply, a plan or a file."""

    source: str
    """As a stored quote names it. It may hold a record, so it is never shown."""
    title: str
    is_file: bool
    document: ShownDocument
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
    work: list[ShownWork]
    """The replies and plans in order, and then the files."""
    denials: list[Denial]
    autopsy: list[Diagnosis]
    used: list[PartUse]

    def said(self, kind: Kind) -> list[ShownStep]:
        return [step for step in self.steps if step.kind == kind and not step.subagent]


class SizeLimits(Struct, frozen=True, kw_only=True):
    """How much of a run to keep."""

    spoken: int
    """Characters, for all prompts, plans and replies together."""
    other: int
    """Characters, for all other steps together."""
    work: int
    """Characters, for all of `RunDetails.work` together."""
    steps: int
    """Past this many, only prompts, plans, replies and the steps that the autopsy cites are kept."""
    files: int


def details_of(
    run: Run, store: Store, sizes: SizeLimits, *, reveal: bool, spoiler: bool = False
) -> RunDetails:
    evidence, key = store.evidence(run), store.key(run)
    steps, shown = evidence.transcript.steps, Disclosure(run, key, reveal=reveal, spoiler=spoiler)
    diagnoses = []
    # A report by itself does not show how it was made.
    if run.grade and store.keeps_tool_calls and not run.spec.from_file:
        diagnoses = autopsy(evidence.transcript, run.grade, key, reveal=reveal, harness=evidence.harness)
    kept = _shown_steps(steps, sizes, shown, cited={diagnosis.step for diagnosis in diagnoses})
    files = dict(islice(evidence.files.items(), sizes.files))
    work = work_of(evidence.transcript, files) if sizes.work else []
    return RunDetails(
        masked=shown.masked,
        program=evidence.transcript.program,
        responses=evidence.transcript.responses,
        steps=kept,
        steps_cut=len(steps) - len(kept),
        files=[ShownFile(shown.text(name), len(data)) for name, data in files.items()],
        work=_shown_work(work, run.grade, sizes.work, shown),
        files_cut=len(evidence.files) - len(files),
        denials=_denials(steps, shown),
        autopsy=diagnoses,
        used=[] if run.spec.scripted else parts_used(evidence, by_hand=run.spec.arm.agent == BY_HAND),
    )


def _shown_work(work: Sequence[Piece], grade: Grade | None, size: int, shown: Disclosure) -> list[ShownWork]:
    quotes = [quote for verdict in grade.verdicts for quote in verdict.quotes] if grade else []
    quotes += [alarm.quote for alarm in grade.false_alarms[:ALARMS_QUOTED]] if grade else []
    pieces = sorted(work, key=lambda piece: isinstance(piece.content, bytes))
    documents = [document_of(each, [q for q in quotes if q.source == each.source]) for each in pieces]
    limit = _length_limit([len(document.text) for document in documents], size)
    kept = []
    for piece, document in zip(pieces, documents, strict=True):
        text, cut = _clipped(document.text, limit)
        lines = {quote: line for quote, line in document.lines.items() if line <= text.count("\n") + 1}
        masked, is_file = (
            document._replace(text=shown.work(text), lines=lines),
            isinstance(piece.content, bytes),
        )
        kept.append(ShownWork(piece.source, shown.text(piece.source), is_file, masked, cut))
    return kept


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


def _denials(steps: Sequence[Step], shown: Disclosure) -> list[Denial]:
    calls = {step.call: step for step in steps if step.kind == "call"}
    denials = []
    for number, step in enumerate(steps, 1):
        if step.kind == "denial":
            call = calls.get(step.call)
            what = f"{call.tool} {_clipped(_text_of(call), 200)[0]}" if call else step.tool or ""
            denials.append(Denial(number, shown.text(what), shown.text(_clipped(step.text, 400)[0])))
    return denials
