"""Makes a stored run of a session that someone worked by hand."""

import tempfile
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, get_args

from msgspec.structs import replace

from generator.errors import InputError
from generator.text import decode
from traps.key import Key, fingerprints
from traps.recipe import Recipe
from xolo.inputs.brief import bundled_briefs, hash_of, load_brief
from xolo.inputs.harness import Harness, harness_in, texts_of, write_harness
from xolo.model.run import Evidence, Run, session_run_id
from xolo.model.spec import BY_HAND, Arm, Effort, Mode, Spec
from xolo.model.transcript import Status, Step, Transcript
from xolo.runs.by_hand.authorship import Authorship, authorship
from xolo.runs.by_hand.hints import hints_in
from xolo.runs.by_hand.memory import without_memory
from xolo.runs.by_hand.writes import SessionWrites, Strength
from xolo.runs.changes import changes_in
from xolo.sessions.calls import PLAN_TOOL
from xolo.sessions.cost.caveats import spending_notes
from xolo.sessions.cost.spending import spending_at
from xolo.sessions.session import Session
from xolo.sessions.steps import API_ERROR
from xolo.store.build import build_run
from xolo.store.runs import DamagedRunError, Store
from xolo.text.numbers import count

_MODES: dict[str, Mode] = {"acceptEdits": "accept-edits", "bypassPermissions": "accept-edits", "auto": "auto"}
_SCRIPTS = (".py", ".sh", ".js", ".ps1")
_LONGEST_LABEL = 36
_MOST_NAMED = 5


class Scored(NamedTuple):
    run: Run
    files: list[str]
    """The names of the files that were graded."""
    again: bool
    """The session had been scored before, and this run replaced that one."""
    notes: list[str]


def run_id_of(session: Session) -> str:
    return session_run_id(session.id)


def score(
    session: Session,
    sessions: Sequence[Session],
    workspace: Path,
    key: Key,
    store: Store,
    name: str | None = None,
) -> Scored:
    """`sessions`: all of the workspace's, since the others may have written some of its files."""
    session = without_memory(session, workspace)
    present = harness_in(workspace).files
    scripts = "\n".join(decode(data) for file, data in present.items() if file.endswith(_SCRIPTS))
    own = SessionWrites(session, workspace, scripts)
    rivals = [other for other in sessions if other.id != session.id]
    rivals += [each.rewound for each in (session, *rivals) if each.rewound]
    others = [SessionWrites(other, workspace) for other in rivals]
    earlier, stored = stored_run(session, store), None
    with suppress(DamagedRunError):  # a damaged run is made again
        stored = store.evidence(earlier) if earlier else None
    unchanged = {file: data for file, data in present.items() if _is_as_session_had_it(own, file)}
    changes = changes_in(workspace, key.sources | fingerprints(unchanged))
    work = authorship(own, others, changes, key, stored, present)
    harness, hints = _harness(own, unchanged), hints_in(own, others, work, unchanged, key)
    spec, pointed = _spec(session, harness, key), hints.pointed

    spending = spending_at(session.path)
    transcript = Transcript(
        steps=session.steps,
        responses=spending.responses,
        program=f"Claude Code {session.version or ''}".strip(),
        subscription=session.subscription,
    )
    evidence = Evidence(
        transcript=transcript,
        files=work.files,
        left_out=work.left_out,
        harness=texts_of(harness.files),
        told_by_memory=hints.told_by_memory,
        reported_first=hints.reported_first,
    )
    if earlier and stored and _work_done(stored.transcript.steps) == _work_done(session.steps):
        # The session is unchanged, so keep what it was first known to have had: that may have been edited.
        same_harness = earlier.spec.harness_hash == harness.hash
        evidence = replace(
            evidence,
            harness=evidence.harness if same_harness else stored.harness,
            told_by_memory=tuple(dict.fromkeys(stored.told_by_memory + hints.told_by_memory)),
        )
        spec, pointed = earlier.spec, tuple(dict.fromkeys(earlier.pointed + pointed))
    spec = replace(spec, arm=replace(spec.arm, name=name or (earlier.spec.arm.name if earlier else None)))
    run = build_run(
        spec,
        "completed",
        evidence,
        key,
        started=session.started,
        seconds=session.seconds,
        pointed=pointed,
        run_id=run_id_of(session),
    )
    notes = [*_notes_on_files(work), *spending_notes(spending, run.cost)]
    if session.rewound:
        notes.insert(0, f"Rewound, so priced but not graded: {count(len(session.rewound.prompts), 'turn')}.")
    if unfinished := _unfinished(session):
        status, detail = unfinished
        notes.insert(0, f"{detail} Carry on with `claude --continue`, then score it again.")
        if not (run.grade and run.grade.score):  # an outage is never a score of 0
            run = replace(run, status=status, detail=detail, grade=None)
    store.save(run, evidence, key)
    return Scored(run, sorted(work.files), earlier is not None, notes)


def stored_run(session: Session, store: Store) -> Run | None:
    with suppress(DamagedRunError):
        return store.load(run_id_of(session))
    return None


def _work_done(steps: Sequence[Step]) -> tuple[list[str | None], int]:
    """Tells whether a session has gone on, or was rewound."""
    return [step.call for step in steps if step.kind == "call"], sum(step.kind == "prompt" for step in steps)


def _is_as_session_had_it(own: SessionWrites, name: str) -> bool:
    """Whether a harness file was last saved before the session ended, and not by the session itself."""
    path = own.workspace / name
    saved = path.stat().st_mtime if path.exists() else 0.0
    return saved <= own.session.ended.timestamp() and own.claim(name, saved).strength < Strength.SAVED_IN_TURN


def _harness(own: SessionWrites, unchanged: dict[str, bytes]) -> Harness:
    """The harness that the session used. A file edited since is taken from the session's transcript."""
    loaded = {own.name_of(path): f"{text.rstrip()}\n" for path, text in own.session.instructions.items()}
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "own harness")).mkdir()
        write_harness({name: text.encode() for name, text in loaded.items() if name} | unchanged, folder)
        return harness_in(folder)


def _spec(session: Session, harness: Harness, key: Key) -> Spec:
    books = recipe_of(key)
    prompts, steps = session.prompts, session.steps
    brief_hash = hash_of("\n".join(prompts))
    bundled = (name for name in bundled_briefs() if load_brief(name, books.lang).hash == brief_hash)
    planned = "plan" in session.modes or any(step.kind == "plan" for step in steps)
    arm = Arm(
        agent=BY_HAND,
        brief=next(bundled, f'"{opening_of(session, _LONGEST_LABEL)}"'),
        harness=harness.label,
        mode="plan" if planned else _MODES.get(next(iter(session.modes), ""), "default"),
        correction=next((s.text for s in steps if s.kind == "prompt" and s.tool == PLAN_TOOL), None),
        model=next((model for model, _ in session.models.most_common(1)), None),
        effort=next((effort for effort in get_args(Effort) if effort == session.effort), None),
    )
    return Spec(arm=arm, books=books, brief_hash=brief_hash, harness_hash=harness.hash)


def recipe_of(key: Key) -> Recipe:
    if key.recipe is None:
        raise InputError("The workspace's key does not say how its books were made. Run `xolo data` again.")
    return key.recipe


def opening_of(session: Session, length: int) -> str:
    return textwrap.shorten(session.prompts[0], length, placeholder="...")


def _unfinished(session: Session) -> tuple[Status, str] | None:
    """Why the last turn has no reply, if it has none."""
    for step in reversed(session.steps):
        if step.subagent is None and step.tool == API_ERROR:
            return "api_error", f"The last turn ended in an error ({step.text})."
        if step.subagent is None and step.kind in ("reply", "plan"):
            return None
        if step.kind == "prompt":
            break
    return "interrupted", "The last turn has no reply: it was interrupted, or is still going on."


def _notes_on_files(work: Authorship) -> list[str]:
    own, changed_since = work.files.keys(), (work.of_others | work.of_user).keys()
    notes = {
        "Graded as this session wrote it, not as it is now: {}.": own & changed_since,
        "Saved again since the agent wrote it, and graded as it is now: {}.": work.saved_again,
        "Not graded, being the work of another session or of a rewound turn: {}.": work.of_others.keys()
        - own,
        "Not graded, since the agent did not write it: {}. `xolo score FILE` stores any report.": (
            work.of_user.keys() - own
        ),
    }
    return [note.format(listed(sorted(names))) for note, names in notes.items() if names]


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
