"""Runs made up for tests of statistics and layout, with no agent behind them."""

import datetime
import itertools
from decimal import Decimal

from traps.catalogue import TRAPS
from traps.recipe import Recipe
from xolo.model.grade import GRADER_VERSION, FalseAlarm, Grade, Quote, Verdict
from xolo.model.run import Cost, Run
from xolo.model.spec import Arm, Spec

ALL = len(TRAPS)
MORNING = datetime.datetime(2026, 3, 2, 9, tzinfo=datetime.UTC)
_numbers = itertools.count()


def made(
    score,
    seed=1,
    *,
    cost="0.10",
    alarms=0,
    repeat=1,
    grader=GRADER_VERSION,
    brief_hash=None,
    books=None,
    arm=None,
    **fields,
):
    """A run that found the first `score` traps. With None, it ended in an API error and has no grade."""
    number = next(_numbers)
    arm = Arm(**{"model": "claude-sonnet-5-6", **(arm or {})})
    recipe = Recipe(seed=seed, **(books or {}))
    verdicts = tuple(
        Verdict(trap, "found", at_stake=Decimal(1000)) if index < (score or 0) else Verdict(trap, "missed")
        for index, trap in enumerate(TRAPS if recipe.traps is None else recipe.traps)
    )
    false_alarms = tuple(
        FalseAlarm(f"X-{n}", "duplicate", Quote("reply 1", "", "twice")) for n in range(alarms)
    )
    return Run(
        id=f"{number:012x}",
        spec=Spec(
            arm=arm, books=recipe, repeat=repeat, brief_hash=brief_hash or arm.brief, harness_hash=arm.harness
        ),
        status="api_error" if score is None else "completed",
        started=MORNING + datetime.timedelta(minutes=number),
        seconds=30,
        turns=5,
        cost=Cost(cost_usd=Decimal(cost)) if cost else Cost(cost_usd=None, unpriced=("mystery-1",)),
        grade=None if score is None else Grade(version=grader, verdicts=verdicts, false_alarms=false_alarms),
        **fields,
    )


def arm_of(scores, brief="lazy", **options):
    """A run for each score, on seeds 1, 2, 3..."""
    return [made(score, seed, arm={"brief": brief}, **options) for seed, score in enumerate(scores, 1)]
