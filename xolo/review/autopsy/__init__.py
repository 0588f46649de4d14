"""For each trap that a run missed, the phase that failed: gather, act or check.

    gather  A file was never opened, code never printed the row, the output was cut, or a scan went unread.
    act     The agent saw the evidence and made nothing of it, or a tool failed or was denied.
    check   Its thinking, a subagent or a script singled the record out, and the report did not say it.

The phase is unknown where the transcript lacks what the agent was shown, such as an attached file. Thinking
that the API withholds cannot be read, so a failure to check can show as a failure to act.
"""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec import Struct

from generator.text import fold
from traps.catalogue import TRAPS
from traps.key import Key
from traps.trap import Clue
from xolo.model.grade import Grade, Verdict
from xolo.model.transcript import Transcript
from xolo.review.autopsy.advice import advice_for, instructions_of
from xolo.review.autopsy.analysis import Analysis
from xolo.review.autopsy.tool_history import DELEGATING, ToolHistory, has
from xolo.review.autopsy.wording import Phase, load_wording

EXCERPT = 280
_SEARCH_LENGTH = 20  # only this many characters of a passage are searched for, since it may be wrapped


class Diagnosis(Struct, frozen=True):
    trap: str
    phase: Phase
    why: str
    fix: str
    step: int | None
    """The step that shows it, counted from 1."""
    excerpt: str | None
    """Part of that step's text. None without --reveal."""
    already: str | None = None
    """What the instructions already say that would otherwise have been the fix."""


class _Cause(NamedTuple):
    name: str
    step: int | None
    clue: Clue | None = None
    """The one that was not seen."""


def autopsy(
    transcript: Transcript, grade: Grade, key: Key, *, reveal: bool, harness: Mapping[str, str] | None = None
) -> list[Diagnosis]:
    """One diagnosis for each trap that was not found. It uses no model."""
    diagnoser = _Diagnoser(transcript, key, harness or {})
    return [diagnoser.diagnose(verdict, reveal) for verdict in grade.verdicts if verdict.outcome != "found"]


class _Diagnoser:
    def __init__(self, transcript: Transcript, key: Key, harness: Mapping[str, str]) -> None:
        self._instructions = instructions_of(transcript, harness)
        self._steps, self._key, self._signs = transcript.steps, key, load_wording().signs
        self._history = ToolHistory(self._steps, key)
        self._analysis = Analysis(self._steps, self._history.uses, key)
        self._scripted = not transcript.responses and not self._history.uses

    def diagnose(self, verdict: Verdict, reveal: bool) -> Diagnosis:
        entry = self._key.traps[verdict.trap]
        trap = TRAPS.get(verdict.trap)
        clues = trap.evidence(entry, self._key) if trap else []
        cause = self._cause(verdict, clues) if trap else _Cause("retired", None)
        explanation = load_wording().causes[cause.name]
        marks = [quote.text for quote in verdict.quotes]
        marks += [*(text for clue in clues for text in clue.texts), *entry.records]
        excerpt = self._excerpt(cause.step, marks) if reveal and cause.step else None
        why = explanation.why.format(
            what=cause.clue.what if cause.clue else verdict.reason,
            file=self._files([cause.clue] if cause.clue else clues, reveal),
        )
        fix, already = advice_for(explanation.fixes, self._instructions)
        return Diagnosis(verdict.trap, explanation.phase, why, fix, cause.step, excerpt, already)

    def _files(self, clues: Sequence[Clue], reveal: bool) -> str:
        """Where the clues are. A contract's own name would be the answer, so only its folder is given."""
        names, secret = load_wording().files, () if reveal else [each.file for each in self._key.documents]
        files = (
            names["hidden"].format(folder=PurePosixPath(file).parent) if file in secret else file
            for file in dict.fromkeys(clue.file for clue in clues if clue.file)
        )
        return " and ".join(files) or names["unknown"]

    def _cause(self, verdict: Verdict, clues: Sequence[Clue]) -> _Cause:
        near_miss = _Cause("fell_short", self._step_of(verdict)) if verdict.reason else None
        if self._scripted:
            return near_miss or _Cause("no_tools", None)
        if number := self._analysis.singling_out(verdict.trap, clues):
            return _Cause("dropped", number)
        latest = 0
        for clue in clues:
            if not (use := self._history.first_showing(clue)):
                return self._why_unseen(clue, only_in_image=bool(self._key.traps[verdict.trap].only_in_image))
            latest = max(latest, use.number)
        return near_miss or _Cause("seen", latest)

    def _why_unseen(self, clue: Clue, *, only_in_image: bool) -> _Cause:
        if number := self._unrecorded(clue):
            return _Cause("unrecorded", number, clue)
        attempts = self._history.attempts(clue.file)
        if not attempts:
            return _Cause("never_opened", self._listing(clue.file), clue)
        by_ocr = self._history.ocr_calls(clue.file) if only_in_image else []
        last = (by_ocr or attempts)[-1]
        if not last.worked:
            return _Cause("denied" if last.result.kind == "denial" else "failed", last.number, clue)
        if only_in_image and not by_ocr:
            return _Cause("not_recognised", last.number, clue)
        if cut := [use for use in attempts if has(use.result.text.lower(), self._signs.cut)]:
            return _Cause("cut", cut[-1].number, clue)
        return _Cause("not_shown", last.number, clue)

    def _unrecorded(self, clue: Clue) -> int | None:
        """A step that showed the agent something the transcript lacks, such as a picture."""
        if picture := self._history.possible_picture(clue.file):
            return picture.number
        subagents_recorded = any(step.subagent for step in self._steps)
        for number, step in enumerate(self._steps, 1):
            delegated = step.kind == "result" and step.tool in DELEGATING and not step.failed
            attached = step.kind == "notice" and has(step.text.lower(), self._signs.unrecorded)
            if attached or (delegated and not subagents_recorded):
                return number
        return None

    def _listing(self, file: str | None) -> int:
        """The first step whose output names the file, or else the last step."""
        name = (file or "").rpartition("/")[2]
        listings = (use.number for use in self._history.uses if name and name in use.result.text)
        return next(listings, len(self._steps))

    def _step_of(self, verdict: Verdict) -> int:
        """The step that wrote the verdict's first quote, or else the last step."""
        source = verdict.quotes[0].source if verdict.quotes else ""
        kind, _, ordinal = source.partition(" ")
        numbered = list(enumerate(self._steps, 1))
        said = [number for number, step in numbered if step.kind == kind and step.subagent is None]
        if ordinal.isdigit() and int(ordinal) <= len(said):
            return said[int(ordinal) - 1]
        writes = [number for number, step in numbered if source and source in str(step.arguments)]
        return writes[0] if writes else len(self._steps)

    def _excerpt(self, number: int, marks: Sequence[str]) -> str:
        """Part of a step's text, starting just before the first of `marks` found in it, or at its start."""
        step = self._steps[number - 1]
        text = " ".join((step.text or " ".join(map(str, (step.arguments or {}).values()))).split())
        folded = fold(text)
        places = (folded.find(fold(mark)[:_SEARCH_LENGTH]) for mark in marks)
        start = max(0, next((place for place in places if place >= 0), 0) - EXCERPT // 4)
        return "…" * bool(start) + text[start : start + EXCERPT] + "…" * (len(text) > start + EXCERPT)
