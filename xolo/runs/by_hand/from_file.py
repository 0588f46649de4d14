"""Makes a stored run of a report that any tool, or a person, wrote."""

import datetime
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

from msgspec.structs import replace

from generator.errors import InputError
from traps.key import Key
from traps.recipe import Recipe
from xolo.inputs.reports import pieces_of, require_readable
from xolo.model.run import Cost, Evidence, Run
from xolo.model.spec import FROM_FILE, Arm, Spec, short_hash
from xolo.model.transcript import Transcript
from xolo.runs.by_hand.scoring import Scored, recipe_of
from xolo.store.build import build_run
from xolo.store.runs import DamagedRunError, Store

_UNKNOWN = "unknown"
_PREFIX = "file-"


def score_files(
    files: Sequence[Path], key: Key, store: Store, name: str | None, cost: Decimal | None
) -> Scored:
    """The same report again replaces its run, and keeps the name and cost unless new ones are given."""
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
    evidence, books = Evidence(transcript=Transcript(), files=kept), recipe_of(key)
    stored = _stored_reports(store, books)
    contents = set(evidence.with_files_redacted().files.values())
    earlier = next((run for run, texts in stored.values() if texts == contents), None)
    if earlier:
        name, cost = name or earlier.spec.arm.name, earlier.cost.cost_usd if cost is None else cost
        del stored[earlier.id]
    name = name or files[0].name
    arm = Arm(name=name, agent=FROM_FILE, brief=_UNKNOWN, harness=_UNKNOWN)
    # Its brief is not known, so its name decides which runs share a row.
    spec = Spec(arm=arm, books=books, brief_hash=short_hash(name), harness_hash=_UNKNOWN)
    while (run_id := f"{_PREFIX}{spec.identity[:10]}") in stored:
        spec = replace(spec, repeat=spec.repeat + 1)
    run = build_run(
        spec,
        "completed",
        evidence,
        key,
        started=earlier.started if earlier else datetime.datetime.now(datetime.UTC),
        seconds=0,
        run_id=run_id,
        cost=Cost(cost_usd=cost, stated=cost is not None),
    )
    assert run.grade
    require_readable(pieces, run.grade)
    store.save(run, evidence, key)
    if earlier and earlier.id != run_id:
        store.remove(earlier.id)
    averaged = (
        f"{name} now has {spec.repeat} reports on these books, and the board gives their mean. "
        "To keep this one apart, score it again with another --name."
    )
    return Scored(
        run, sorted(kept), bool(earlier), notes=[averaged] if spec.repeat > 1 and not earlier else []
    )


def _stored_reports(store: Store, books: Recipe) -> dict[str, tuple[Run, set[bytes]]]:
    """The runs made of reports on these books, by id, each with the contents of its files."""
    reports = {}
    for run_id in store.ids():
        with suppress(DamagedRunError):
            if run_id.startswith(_PREFIX) and (run := store.load(run_id)).spec.books == books:
                reports[run_id] = run, set(store.evidence(run).files.values())
    return reports
