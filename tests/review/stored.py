"""Stores a run whose whole work is one reply."""

import datetime
from functools import cache

from traps.planting import key_for
from traps.recipe import Recipe
from xolo.model.run import Evidence
from xolo.model.spec import DEFAULT_MODEL, Arm, Spec
from xolo.model.transcript import Step, Transcript, Usage
from xolo.store.build import build_run


@cache
def key():
    return key_for(Recipe(seed=3))


def stored(store, reply, *, name="first", model=DEFAULT_MODEL, status="completed"):
    spec = Spec(arm=Arm(model=model), books=key().recipe, brief_hash="b", harness_hash="h")
    transcript = Transcript(
        steps=[Step("reply", reply)], responses=[Usage(model=model, input=1000, output=100)]
    )
    evidence = Evidence(transcript=transcript, files={})
    started = datetime.datetime.now(datetime.UTC)
    run = build_run(spec, status, evidence, key(), started=started, seconds=1, run_id=name)
    store.save(run, evidence, key())
    return run


def sound_invoice():
    odd = {record for entry in key().traps.values() for record in entry.records}.union(
        *key().lookalikes.values()
    )
    return next(invoice.id for invoice in key().invoices if invoice.id not in odd)
