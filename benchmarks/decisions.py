"""Simulates how often `compare` and `ablate` are wrong, and how many runs they take. No agent takes part.

A run is seven independent traps, each found with a given chance. The decisions are made by Xolo's own code.

python -m benchmarks.decisions --trials 2000
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from statistics import fmean

import click

from traps.catalogue import TRAPS
from xolo.reporting.comparison import fewest_more_seeds_after
from xolo.reporting.statistics import sequential
from xolo.reporting.statistics.attribution import traps_that_depend
from xolo.reporting.statistics.inference import ALPHA

MOST_SEEDS = 200
PARTS = 10
USUALLY, SELDOM = 0.95, 0.15


def gaps_after_each_seed(dice: random.Random, chances: Sequence[float]) -> Iterator[list[Counter[float]]]:
    """Each arm's gaps to the first, as the seeds come in."""
    gaps: list[Counter[float]] = [Counter() for _ in chances[1:]]
    for _ in range(MOST_SEEDS):
        first, *others = (sum(dice.random() < chance for _ in TRAPS) for chance in chances)
        for so_far, score in zip(gaps, others, strict=True):
            so_far[score - first] += 1
        yield gaps


def ever_called_different(dice: random.Random, chances: Sequence[float]) -> bool:
    # Holm's correction calls some arm different exactly when the least p-value passes this bar.
    bar = ALPHA / (len(chances) - 1)
    return any(min(map(sequential.p_value, gaps)) <= bar for gaps in gaps_after_each_seed(dice, chances))


def seeds_to_decide(dice: random.Random, chances: Sequence[float]) -> int:
    looks = enumerate(gaps_after_each_seed(dice, chances), 1)
    return next((seeds for seeds, gaps in looks if not fewest_more_seeds_after(gaps)), MOST_SEEDS)


def range_misses(dice: random.Random, chances: Sequence[float]) -> bool:
    """Whether the range of two arms leaves out their true gap, at the seed where the comparison stops."""
    for gaps in gaps_after_each_seed(dice, chances):
        if not fewest_more_seeds_after(gaps):
            break
    bounds = sequential.gap_range(gaps[0], len(TRAPS))
    return not bounds.low <= len(TRAPS) * (chances[1] - chances[0]) <= bounds.high


def lopsided_range_ever_misses(dice: random.Random, loss: tuple[int, float]) -> bool:
    """For an arm that loses so many traps on such a share of the seeds, and ties on the rest."""
    traps, share = loss
    errors = (Counter([traps * (share - (dice.random() < share))]) for _ in range(MOST_SEEDS))
    # The range leaves out the true gap exactly when the test rejects the gaps with that taken off.
    return any(sequential.p_value(so_far) <= ALPHA for so_far in accumulate(errors))


def named_at_each_look(dice: random.Random, carriers: int, looks: Sequence[int]) -> Iterator[set[int]]:
    """The parts named after each of these numbers of runs. The first `carriers` carry a trap each."""
    kept = [[dice.random() < 0.5 for _ in range(max(looks))] for _ in range(PARTS)]
    found = {
        trap: [dice.random() < (SELDOM if part < carriers and not was else USUALLY) for was in kept[part]]
        for part, trap in enumerate(TRAPS)
    }
    for runs in looks:
        so_far = {trap: hits[:runs] for trap, hits in found.items()}
        yield {part for part in range(PARTS) if traps_that_depend(kept[part][:runs], so_far, PARTS)}


def names_both(dice: random.Random, runs: int) -> bool:
    return next(named_at_each_look(dice, 2, [runs])) >= {0, 1}


def runs_to_name_both(dice: random.Random, most: int) -> int:
    looks = enumerate(named_at_each_look(dice, 2, range(1, most + 1)), 1)
    return next((runs for runs, named in looks if named >= {0, 1}), most)


def names_an_idle_part(dice: random.Random, looks: Sequence[int]) -> bool:
    return any(named_at_each_look(dice, 0, looks))


QUESTIONS = {
    "2 equal arms at 71% a trap, ever called different": (ever_called_different, [0.71] * 2),
    "2 equal arms at 95% a trap, ever called different": (ever_called_different, [0.95] * 2),
    "10 equal arms at 71% a trap, any ever called different": (ever_called_different, [0.71] * 10),
    "seeds to decide 57% against 86%, a gap of two traps": (seeds_to_decide, [0.57, 0.86]),
    "seeds to decide 71% against 86%, a gap of one trap": (seeds_to_decide, [0.71, 0.86]),
    "seeds to decide 95% against 95%": (seeds_to_decide, [0.95, 0.95]),
    "the range misses the gap, 57% against 86%": (range_misses, [0.57, 0.86]),
    "the range misses the gap, 90% against 100%": (range_misses, [0.9, 1]),
    "the range ever misses the gap, 2 traps lost on 30% of seeds": (lopsided_range_ever_misses, (2, 0.3)),
    "the range ever misses the gap, all 7 lost on 10% of seeds": (lopsided_range_ever_misses, (7, 0.1)),
    "ablate names both parts of ten that carry a trap, at 40 runs": (names_both, 40),
    "ablate names both parts of ten that carry a trap, at 50 runs": (names_both, 50),
    "runs until ablate names both": (runs_to_name_both, 100),
    "ablate ever names one of ten idle parts, in 50 runs": (names_an_idle_part, range(1, 51)),
}


@click.command()
@click.option("--trials", default=2000)
def main(trials: int) -> None:
    for question, (simulate, argument) in QUESTIONS.items():
        dice = random.Random(question)
        results = [simulate(dice, argument) for _ in range(trials)]
        click.echo(f"{fmean(results):>7{'.1%' if isinstance(results[0], bool) else '.1f'}}  {question}")


if __name__ == "__main__":
    main()
