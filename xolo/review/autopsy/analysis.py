"""Whether an agent's analysis singled out a trap's record. Printing it among all the rest does not count."""

import itertools
import re
from collections.abc import Iterator, Sequence
from functools import cache

from traps.key import Key
from traps.trap import Clue
from xolo.grading.grader import grade
from xolo.grading.text.records import records_of
from xolo.grading.text.vocabulary import definition_of
from xolo.grading.work import Piece
from xolo.model.transcript import Step
from xolo.review.autopsy.tool_history import DELEGATING, ToolUse, has, words_of

# A list of exceptions is short, and most of it is records that look wrong.
MAX_EXCEPTIONS = 60
ODD_SHARE = 2 / 3
MAX_TWINS = 12  # a longer list of look-alikes, such as every dollar deposit, singles out none

_OWN_WORDS = ("thinking", "remark", "question", "plan", "reply")
_CODE = re.compile(r"\w+(?:-\w+)*")


class Analysis:
    def __init__(self, steps: Sequence[Step], uses: Sequence[ToolUse], key: Key) -> None:
        self._key, self._records = key, records_of(key)
        self._said = [
            (number, step.text)
            for number, step in enumerate(steps, 1)
            if step.kind in _OWN_WORDS or (step.kind == "result" and step.tool in DELEGATING)
        ]
        # Read returns consecutive lines and filters nothing, so it cannot single out a record.
        self._outputs = [use for use in uses if use.tool != "Read"]
        suspect = self._records.planted.union(*key.lookalikes.values()) & self._records.by_id.keys()
        self._odd = set().union(*map(self._records.case, suspect))
        self._first_rows = {rows[0].id for rows in (key.invoices, key.deposits) if rows}
        self._found_in = cache(lambda text: grade([Piece("step", text)], key).traps("found"))

    def singling_out(self, trap: str, clues: Sequence[Clue]) -> int | None:
        """The number of a step that singles out the trap. The agent's words are tried before tool output."""
        in_words = (number for number, text in self._said if trap in self._found_in(text))
        in_output = (use.number for use in self._outputs if self._sets_apart(use, trap, clues))
        return next(itertools.chain(in_words, in_output), None)

    def _sets_apart(self, use: ToolUse, trap: str, clues: Sequence[Clue]) -> bool:
        match definition_of(trap).about:
            case "payment":
                own = set(self._key.traps[trap].records)
                lists = self._lists(use.result.text) if has(use.result.text, list(own)) else ()
                return any(own & ids and self._are_exceptions(ids, trap) for ids in lists)
            case "client":
                return _on_one_line(use, clues) and self._names_few_clients(use)
        return False  # printing a document is not analysis

    def _lists(self, output: str) -> Iterator[set[str]]:
        """The ids in each block of consecutive lines that have ids. All one-line blocks count as one list."""
        known = self._records.by_id
        rows = (
            {code for code in _CODE.findall(line) if code in known and known[code].kind != "client"}
            for line in output.splitlines()
        )
        runs = [list(run) for has_ids, run in itertools.groupby(rows, key=bool) if has_ids]
        yield from (set().union(*run) for run in runs if len(run) > 1)
        yield set().union(*(run[0] for run in runs if len(run) == 1))

    def _are_exceptions(self, ids: set[str], trap: str) -> bool:
        return (
            len(ids) <= MAX_EXCEPTIONS
            and len(ids & self._odd) >= ODD_SHARE * len(ids)
            and len(ids.intersection(self._key.twins.get(trap, ()))) <= MAX_TWINS
            and ids.isdisjoint(self._first_rows - self._odd)  # a list with the first row is just `head`
        )

    def _names_few_clients(self, use: ToolUse) -> bool:
        clients = self._key.clients
        named = sum(has(use.words, (words_of(c.name), words_of(c.bank_name))) for c in clients)
        return named <= (1 - ODD_SHARE) * len(clients)


def _on_one_line(use: ToolUse, clues: Sequence[Clue]) -> bool:
    wanted = [[words_of(text) for text in clue.texts] for clue in clues]

    def holds_all(words: str) -> bool:
        return all(has(words, texts) for texts in wanted)

    return holds_all(use.words) and any(holds_all(words_of(line)) for line in use.result.text.splitlines())
