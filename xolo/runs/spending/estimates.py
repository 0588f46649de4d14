"""What runs are likely to cost, going by earlier ones."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from decimal import Decimal

from xolo.model.run import FINISHED, Run
from xolo.model.spec import Spec
from xolo.model.transcript import Usage
from xolo.pricing.cost import at_dearest_rates, price_if_possible
from xolo.provider.endpoint import is_local_model


def assumed_cost(usage: Usage, spec: Spec) -> Decimal:
    """What a budget counts for tokens with no known price."""
    return Decimal(0) if is_local_model(spec.endpoint, usage.model) else at_dearest_rates(usage)


class Estimates:
    """With `cautious`, a run with no price counts at the dearest rates. Otherwise it is left out."""

    def __init__(self, earlier: Iterable[Run] = (), *, cautious: bool = False) -> None:
        self._cautious = cautious
        self._finished: Counter[Hashable] = Counter()
        self._finished_cost: defaultdict[Hashable, Decimal] = defaultdict(Decimal)
        self._dearest: defaultdict[Hashable, Decimal] = defaultdict(Decimal)
        """By group, of finished and unfinished attempts alike."""
        for run in earlier:
            self.learn(run)

    def learn(self, run: Run, at_least: Decimal = Decimal(0)) -> None:
        """`at_least`: what the budget counted for it, which is more if its server left out its input."""
        if run.cost.cost_usd is None and not self._cautious:
            return
        spec, amount = run.spec, max(_cost_today(run), at_least)
        for group in (spec.identity, spec.arm_hash, _same_settings(spec), _same_model(spec)):
            self._dearest[group] = max(self._dearest[group], amount)
            if run.status in FINISHED:
                self._finished[group] += 1
                self._finished_cost[group] += amount

    def of_arm(self, spec: Spec) -> Decimal | None:
        """The mean of the arm's finished runs."""
        return Decimal(0) if spec.scripted else self._mean(spec.arm_hash)

    def of(self, spec: Spec) -> Decimal | None:
        """From the same arm or, failing that, the same agent and model on books of the same level."""
        likely = self._mean(_same_model(spec)) if (exact := self.of_arm(spec)) is None else exact
        return None if likely is None else max(likely, self.cut_short_at(spec))

    def cut_short_at(self, spec: Spec) -> Decimal:
        """The most that a try at this run has cost. Until its arm finishes a run, all its runs count."""
        return self._dearest[spec.identity if self._finished[spec.arm_hash] else spec.arm_hash]

    def dearest(self, spec: Spec) -> Decimal | None:
        """The most that the arm or an earlier wording of it has spent on a run. None until one finishes."""
        groups = (spec.arm_hash, _same_settings(spec))
        return next((self._dearest[group] for group in groups if self._finished[group]), None)

    def _mean(self, group: Hashable) -> Decimal | None:
        return self._finished_cost[group] / self._finished[group] if self._finished[group] else None


def _same_settings(spec: Spec) -> Hashable:
    """Equal for arms that differ only in the words of their brief or harness."""
    return spec.arm, spec.books.level, spec.books.invoices, spec.endpoint


def _same_model(spec: Spec) -> Hashable:
    return spec.arm.agent, spec.arm.model, spec.books.level, spec.endpoint


def _cost_today(run: Run) -> Decimal:
    """The user may have added or corrected a price since."""
    cost = run.cost
    if cost.cost_usd is not None and not cost.own_prices:
        return cost.cost_usd
    tokens = Usage(
        model=cost.unpriced[0] if cost.unpriced else run.spec.arm.model or "",
        input=cost.input_tokens,
        output=cost.output_tokens,
        cache_read=cost.cache_read_input_tokens,
        cache_write_5m=cost.cache_creation_input_tokens,
    )
    priced = price_if_possible([tokens]).cost_usd
    return assumed_cost(tokens, run.spec) if priced is None else priced
