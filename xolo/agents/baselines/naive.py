"""A first attempt: joins the CRM to the bank by name, adds everything up, and opens no contract."""

from collections import defaultdict
from decimal import Decimal

from generator.money import printed
from generator.text import fold
from xolo.agents.baselines.script import Baseline, RecordedWorkspace


class Naive(Baseline):
    def report(self, workspace: RecordedWorkspace) -> str:
        ledger, words = workspace.read_ledger(), workspace.words
        billed: defaultdict[str, Decimal] = defaultdict(Decimal)
        received: defaultdict[str, Decimal] = defaultdict(Decimal)
        for bill in ledger.bills:
            billed[bill.name] += bill.total
        for line in ledger.lines:
            received[fold(line.name)] += max(line.figure, Decimal(0))
        sums = words.sums.format(
            billed=printed(sum(billed.values(), Decimal(0))),
            received=printed(sum(received.values(), Decimal(0))),
        )
        balances = [
            "- " + (words.owes if gap > 0 else words.overpaid).format(client=name, gap=printed(abs(gap)))
            for name in sorted(billed)
            if (gap := billed[name] - received[fold(name)])
        ]
        return "\n\n".join([words.title, sums, "\n".join(balances)]) + "\n"
