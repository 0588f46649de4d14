"""Sets aside source text that was only copied or extracted into the work."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from traps.key import Key
from xolo.grading.formats.blocks import Block
from xolo.grading.text.tokens import parts_of
from xolo.grading.text.vocabulary import vocabulary

_CLAUSE = re.compile(r"\s*\d+[.,)]")
_ID = re.compile(r"[\w-]+")
_SHINGLE = 5
_MOSTLY = 0.6
_MAX_GAP = 6

Shingle = tuple[str, ...]


def without_copies(blocks: list[Block], key: Key) -> list[Block]:
    """Quoting a clause is a finding. Pasting the contract, with or without a caption, is not."""
    words = [parts_of(block.text) for block in blocks]
    copied = {*_known_documents(words, key), *_contract_prose(blocks, words)}
    for index in sorted(copied):
        captions = takewhile(lambda n: blocks[n].is_fragment, range(index - 1, max(index - 5, -1), -1))
        copied.update(captions)
    # No contract names a payment, so a block that does is the writer's own.
    payments = {each.id for each in key.invoices} | {each.id for each in key.deposits}
    return [
        block
        for n, block in enumerate(blocks)
        if n not in copied or payments.intersection(_ID.findall(block.text))
    ]


def _known_documents(words: Sequence[Sequence[str]], key: Key) -> Iterator[int]:
    """The blocks that reproduce a document whose wording the key holds."""
    for text in filter(None, (entry.text for entry in key.traps.values())):
        lexicon, source = _wording(text)
        alike = [
            n for n, each in enumerate(words) if sum(map(lexicon.__contains__, each)) > _MOSTLY * len(each)
        ]
        present = _shingles([word for index in alike for word in words[index]]) & source
        if len(present) > len(source) / 3:
            for index in alike:
                own = _shingles(words[index])
                if len(own & source) > len(own) / 3:
                    yield index


@lru_cache(maxsize=16)
def _wording(document: str) -> tuple[set[str], set[Shingle]]:
    words = parts_of(document)
    return set(words), _shingles(words)


def _contract_prose(blocks: list[Block], words: Sequence[Sequence[str]]) -> Iterator[int]:
    """Stretches of any contract, known by their boilerplate, with the numbered clauses that run on."""
    stretches: list[list[tuple[int, str]]] = []
    for index, each in enumerate(words):
        for cue in vocabulary().boilerplate.find(each):
            if not stretches or index - stretches[-1][-1][0] > _MAX_GAP:
                stretches.append([])
            stretches[-1].append((index, cue.role))
    for stretch in stretches:
        if len({phrase for _, phrase in stretch}) > 1:
            end = stretch[-1][0] + 1
            while end < len(blocks) and (_CLAUSE.match(blocks[end].text) or blocks[end].text[0].islower()):
                end += 1
            yield from range(stretch[0][0], end)


def _shingles(words: Sequence[str]) -> set[Shingle]:
    return set(zip(*(words[start:] for start in range(_SHINGLE)), strict=False))
