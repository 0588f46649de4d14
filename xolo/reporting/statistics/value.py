"""Which arms give their score for the least money."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from xolo.reporting.statistics.summary import Summary

NEAR_THE_TOP = 0.5
"""An arm is at the ceiling if it misses at most this many traps a run."""


class PricedArm(NamedTuple):
    cost: Decimal
    missed: float
    arm: Summary


def mark_cheapest(arms: Sequence[Summary]) -> None:
    """Mark each arm unless another is as good on both score and cost, and better on one. It takes two."""
    if len(priced := _priced(arms)) < 2:
        return
    best = priced[0]
    for each in priced:
        if each.missed < best.missed:
            best = each
        each.arm.cheapest = (each.cost, each.missed) == (best.cost, best.missed)


def at_the_ceiling(arms: Sequence[Summary]) -> list[PricedArm]:
    """The cheapest first."""
    return [each for each in _priced(arms) if each.missed <= NEAR_THE_TOP]


def _priced(arms: Sequence[Summary]) -> list[PricedArm]:
    """The arms with a model's unaided score and a cost that was measured in full, the cheapest first."""
    priced = [
        PricedArm(arm.cost_per_run, round(arm.out_of - (arm.score or 0), 9), arm)
        for arm in arms
        if arm.out_of and arm.cost_per_run is not None and not (arm.apart or arm.stated or arm.lower_bound)
    ]
    return sorted(priced, key=lambda each: (each.cost, each.missed))
