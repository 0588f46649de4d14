"""Runs on real books, graded and priced for real. Their transcripts and tokens are made up."""

import datetime
import itertools
from functools import cache

from tests.reporting.made import MORNING
from traps.planting import key_for
from traps.recipe import Recipe
from xolo.inputs.brief import hash_of
from xolo.model.run import Evidence
from xolo.model.spec import Arm, Spec
from xolo.model.transcript import Step, Transcript, Usage
from xolo.store.build import build_run

MODEL = "claude-sonnet-5-6"
BRIEF = "Reconcile these books and tell me what matters."
_minutes = itertools.count()


@cache
def key_of(seed=1):
    return key_for(Recipe(seed=seed))


def findings(key):
    """A sentence that finds each of four traps."""
    traps = key.traps
    return {
        "uncollected": f"Invoices {', '.join(traps['uncollected'].invoices)} were never paid.",
        "duplicate": f"Invoice {traps['duplicate'].invoice} was paid twice.",
        "currency": f"Deposit {traps['currency'].deposit} was paid in US dollars, not pesos.",
        "transposed": f"Deposit {traps['transposed'].deposit} has two digits transposed.",
    }


def statement(key):
    return "\n".join(f"{d.id},{d.date},{d.amount},{' '.join(d.invoices)}" for d in key.deposits)


def stored(
    store,
    found=("uncollected", "duplicate"),
    *,
    seed=1,
    repeat=1,
    brief=BRIEF,
    says="",
    steps=(),
    files=None,
    status="completed",
    output=900,
    subscription=False,
    pointed=(),
    arm=None,
):
    key = key_of(seed)
    arm = Arm(**{"model": MODEL, **(arm or {})})
    reply = "\n\n".join([*(findings(key)[trap] for trap in found), says]).strip()
    transcript = Transcript(
        steps=[
            Step("prompt", brief),
            Step("thinking", "The statement first."),
            Step("call", tool="Read", call="read", arguments={"file_path": "data/bank_statement.csv"}),
            Step("result", statement(key), tool="Read", call="read"),
            *steps,
            Step("reply", reply),
        ],
        responses=[Usage(model=arm.model, input=500, output=output, cache_read=30_000, cache_write_5m=2_400)]
        if arm.model
        else [],
        subscription=subscription,
    )
    evidence = Evidence(transcript=transcript, files=files or {})
    spec = Spec(arm=arm, books=key.recipe, repeat=repeat, brief_hash=hash_of(brief), harness_hash=arm.harness)
    started = MORNING + datetime.timedelta(minutes=next(_minutes))
    run = build_run(spec, status, evidence, key, started=started, seconds=42, pointed=pointed)
    store.save(run, evidence, key)
    return run
