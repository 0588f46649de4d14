"""Chooses the fix to advise, passing over those that the brief or harness already holds."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from xolo.grading.text.tokens import sentences
from xolo.model.transcript import Transcript
from xolo.review.autopsy.tool_history import has, words_of
from xolo.review.autopsy.wording import load_wording

_QUOTED_WIDTH = 160


class InstructionSentence(NamedTuple):
    source: str
    sentence: str
    words: str


def instructions_of(transcript: Transcript, harness: Mapping[str, str]) -> list[InstructionSentence]:
    """Each sentence of the harness's Markdown files, and of the user's prompts."""
    texts = [(name, harness[name]) for name in sorted(harness, key=len) if name.endswith(".md")]
    texts += [("Your brief", text) for text in transcript.prompts]
    return [
        InstructionSentence(source, sentence.replace("**", "").strip("-*# "), words_of(sentence))
        for source, text in texts
        for paragraph in text.replace("\n- ", "\n\n").split("\n\n")
        for sentence in sentences(" ".join(paragraph.split()))
    ]


def advice_for(fixes: Sequence[str], instructions: Sequence[InstructionSentence]) -> tuple[str, str | None]:
    """The first of these fixes that is not yet in the instructions, and where they hold the one before it."""
    already = None
    for fix in (load_wording().fixes[name] for name in fixes):
        phrases = [words_of(phrase) for phrase in fix.said_by]
        said = next((each for each in instructions if has(each.words, phrases)), None)
        if said is None:
            break
        sentence = textwrap.shorten(said.sentence, _QUOTED_WIDTH, placeholder="…")
        already = f"{said.source} already says: “{sentence}”"
    return fix.text, already
