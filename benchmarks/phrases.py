"""Lists each phrase of the word files whose removal changes no result in corpus/. It takes some minutes.

python benchmarks/phrases.py

Delete such a phrase, or add a case that needs it to corpus/wordings.toml. Two phrases may be listed because
each stands in for the other, so run the tests after deleting.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import ClassVar
from unittest.mock import patch

import click

from benchmarks.cases import cases
from benchmarks.corpus import CORPUS, labelled_work
from benchmarks.insertions import filled, real_jobs, templates
from traps.key import Key
from xolo.grading.claims import cells
from xolo.grading.formats import blocks_of
from xolo.grading.grader import grade
from xolo.grading.text import signals
from xolo.grading.text.phrases import Cue, Meaning, Phrasebook
from xolo.grading.told import kinds_named
from xolo.grading.work import Piece

Phrase = tuple[str, Meaning]
Check = Callable[[], object]


class TracedPhrasebook:
    """A phrasebook that notes which phrases match, and can leave one out."""

    known: ClassVar[set[Phrase]] = set()
    matched: ClassVar[set[Phrase]] = set()
    left_out: ClassVar[Phrase | None] = None

    def __init__(self, phrases: Iterable[Phrase], classes: Mapping[str, Sequence[str]]) -> None:
        self._phrases = {str(number): phrase for number, phrase in enumerate(phrases)}
        numbered = [(text, Meaning(number)) for number, (text, _) in self._phrases.items()]
        self._find = cache(Phrasebook(numbered, classes).find)
        self.known.update(self._phrases.values())

    def find(self, words: Sequence[str]) -> list[Cue]:
        found = [(self._phrases[cue.role], cue.at) for cue in self._find(tuple(words))]
        self.matched.update(phrase for phrase, _ in found)
        return [Cue(*phrase[1], at) for phrase, at in found if phrase != self.left_out]


def result_of(work: Sequence[Piece], key: Key) -> object:
    graded = grade(work, key)
    verdicts = [(verdict.outcome, verdict.guessed) for verdict in graded.verdicts]
    return verdicts, {alarm.record for alarm in graded.false_alarms}, graded.revenue


def checks() -> Iterator[Check]:
    """Everything in corpus/, the quickest first. A paragraph is graded alone, on a real job's books."""
    for instruction in templates("instructions"):
        yield partial(kinds_named, [instruction["text"]])
    yield from (case.result for case in cases())
    choose, jobs = random.Random(1), real_jobs()
    for template in (*templates("false_findings"), *templates("correct_paragraphs")):
        key = choose.choice(jobs).key
        yield partial(result_of, [Piece("reply 1", filled(template, key, choose))], key)
    labelled = [each for labels in CORPUS.glob("*/labels.jsonl") for each in labelled_work(labels.parent)]
    for each in sorted(labelled, key=lambda each: sum(file.stat().st_size for file in each.files)):
        yield partial(result_of, each.work, each.key)


def run(check: Check, without: Phrase | None = None) -> object:
    TracedPhrasebook.left_out = without
    TracedPhrasebook.matched.clear()
    signals.readings.cache_clear()
    cells._spanning.cache_clear()
    return check()


@click.command()
@patch("xolo.grading.text.vocabulary.Phrasebook", TracedPhrasebook)
@patch("xolo.grading.grader.blocks_of", cache(blocks_of))
def main() -> None:
    needed: set[Phrase] = set()
    for check in checks():
        result = run(check)
        needed |= {phrase for phrase in TracedPhrasebook.matched - needed if run(check, phrase) != result}
    for text, meaning in sorted(TracedPhrasebook.known - needed, key=lambda phrase: phrase[::-1]):
        click.echo(f"{meaning.trap or 'any trap'}, {meaning.role}: {text}")
    click.echo(f"Needed: {len(needed)} of {len(TracedPhrasebook.known)} phrases")


if __name__ == "__main__":
    main()
