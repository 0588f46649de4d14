"""Which kinds of trap an agent's instructions name, as facts or as things to check."""

from collections.abc import Iterable

from xolo.grading.text.tokens import sentences, tokens
from xolo.grading.text.vocabulary import vocabulary


def kinds_named(instructions: Iterable[str]) -> list[str]:
    """In the catalogue's order. A general check, such as "know what unit each figure is in", names none."""
    named = set()
    for sentence in {each for text in instructions for each in sentences(" ".join(text.split()))}:
        cues = vocabulary().fault_names.find(
            [word if isinstance(word, str) else "<n>" for word in tokens(sentence)]
        )
        other_senses = {position for cue in cues if cue.role == "other_senses" for position in cue.at}
        named |= {cue.trap for cue in cues if other_senses.isdisjoint(cue.at)}
    return [trap for trap in vocabulary().definitions if trap in named]
