"""The episode that the loopback server plays. No model takes part, and its tokens are made up."""

import itertools
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tests.loopback import Failure, Loopback, Reply, Request, call, usage
from traps.catalogue import TRAPS
from traps.key import Key

TURNS = 10
FULL_SCORE = len(TRAPS)
PROGRAM = Path(__file__).parents[2] / "evals/examples/agent.py"
USAGE = usage(input=100, output=200, cache_read=8000, cache_write_5m=2000)
_CRM, _BANK = "data/crm_invoices.csv", "data/bank_statement.csv"
CALLS = [
    call("Read", file_path=_CRM),
    call("Bash", command=f"wc -c {_CRM} {_BANK}"),
    call("Read", file_path=_BANK),
    call("Bash", command=f"grep USD {_BANK}"),
    call("Read", file_path="README.md"),
    call("Bash", command="ls contracts"),
    call("Read", file_path=_CRM),
    call("Bash", command=f"tail -n 5 {_BANK}"),
]


class Sample(NamedTuple):
    folder: Path
    key: Key
    report: str
    """The scripted auditor's, which finds every trap."""


class Episodes:
    """Alternates a read and a command. Ends with the right report only if every result was right."""

    def __init__(self, samples: Iterable[Sample], turns: int = TURNS) -> None:
        self._endings = [
            ([_expected(each, books.folder) for each in CALLS], books.report) for books in samples
        ]
        self._turns = turns

    def server(self) -> Loopback:
        return Loopback(self._answer, record=False)

    def _answer(self, request: Request) -> Reply | Failure:
        if (turn := request.turn) < self._turns - 1:
            return Reply("Let me look further.", CALLS[turn % len(CALLS)], usage=USAGE)
        results = request.results
        for expected, report in self._endings:
            if len(results) == turn and all(map(str.__contains__, results, itertools.cycle(expected))):
                return Reply(report, usage=USAGE)
        return Failure(400, "A tool's result was wrong.")


def server_for_program(books: Sample, turns: int) -> Loopback:
    """For PROGRAM, whose one tool runs Python."""

    def answer(request: Request) -> Reply:
        if request.turn < turns - 1:
            return Reply(call("run_python", code=f"print(open({_BANK!r}).read()[:2000])"), usage=USAGE)
        return Reply(books.report, usage=USAGE)

    return Loopback(answer, record=False)


def _expected(block: dict, folder: Path) -> str:
    """What the call's result must hold: all of a command's output, or a file's last line."""
    arguments = block["input"]
    if block["name"] == "Read":
        return (folder / arguments["file_path"]).read_text("utf-8").splitlines()[-1]
    printed = subprocess.check_output(
        ["bash", "-c", arguments["command"]], cwd=folder, env={"LANG": "C.UTF-8"}
    )
    return printed.decode().strip()
