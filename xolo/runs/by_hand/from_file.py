"""Makes a stored run of a report that any tool, or a person, wrote."""

import datetime
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from msgspec.structs import replace

from generator.errors import InputError
from traps.key import Key
from xolo.inputs.reports import pieces_of, require_readable
from xolo.model.run import Cost, Evidence
from xolo.model.spec import FROM_FILE, Arm, Spec, short_hash
from xolo.model.transcript import Transcript
from xolo.runs.by_hand.scoring import Scored, recipe_of
from xolo.store.build import build_run
from xolo.store.runs import DamagedRunError, Store

_UNKNOWN = "unknown"


def score_files(
    files: Sequence[Path], key: Key, store: Store, name: str | None, cost: Decimal | None
) -> Scored:
    """The same report again replaces its run, and any other is a repeat. By default its file names it."""
    files = list(dict.fromkeys(file.resolve() for file in files))
    pieces = pieces_of(files)
    kept = {
        unicodedata.normalize("NFC", source): content
        for source, content in pieces
        if isinstance(content, bytes)
    }
    if len(kept) < len(files):
        raise InputError("Two of these files have the same name. Rename one, and give them again.")
    if not any(content.strip() for content in kept.values()):
        raise InputError(f"{files[0].name} is empty. Save the report, and give it again.")
    name = name or files[0].name
    arm = Arm(name=name, agent=FROM_FILE, brief=_UNKNOWN, harness=_UNKNOWN)
    # Its brief is not known, so its name decides which runs share a row.
    name_hash = short_hash(name)
    spec = Spec(arm=arm, books=recipe_of(key), brief_hash=name_hash, harness_hash=_UNKNOWN)
    evidence = Evidence(transcript=Transcript(), files=kept)
    while _holds_other_work(store, run_id := f"file-{spec.identity[:10]}", evidence):
        spec = replace(spec, repeat=spec.repeat + 1)
    run = build_run(
        spec,
        "completed",
        evidence,
        key,
        started=datetime.datetime.now(datetime.UTC),
        seconds=0,
        run_id=run_id,
        cost=Cost(cost_usd=cost, stated=cost is not None),
    )
    assert run.grade
    require_readable(pieces, run.grade)
    again = run_id in store.ids()
    store.save(run, evidence, key)
    averaged = f"{name} now has {spec.repeat} reports on these books, and the board gives their mean. "
    notes = [f"{averaged}To keep this one apart, `xolo remove {run_id}` and give it another --name."]
    return Scored(run, sorted(kept), again, notes=notes if spec.repeat > 1 and not again else [])


def _holds_other_work(store: Store, run_id: str, evidence: Evidence) -> bool:
    try:
        earlier = store.evidence(store.load(run_id)).files
    except DamagedRunError:
        return False
    return set(earlier.values()) != set(evidence.with_files_redacted().files.values())
