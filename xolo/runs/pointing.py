"""Checks whether a job's own instructions give a trap away."""

from collections.abc import Callable

from generator.text import decode
from traps.key import Key
from xolo.files.plain_text import is_binary
from xolo.grading.pointing import pointed_at
from xolo.model.spec import Job


def pointed_by_instructions(job: Job, key: Key, warn: Callable[[str], None]) -> tuple[str, ...]:
    """The traps whose records the brief, the correction or the harness names."""
    arm = job.spec.arm
    texts = {f"The brief {arm.brief}": job.brief, "The correction": arm.correction or ""}
    for name, content in job.harness.items():
        if not is_binary(content):
            texts[f"{name} in the harness {arm.harness}"] = decode(content)
    pointed: list[str] = []
    for source, text in texts.items():
        if text and (traps := pointed_at(text, key)):
            pointed += traps
            warn(
                f"Warning: {source} names a planted record of seed {job.spec.books.seed}. "
                "Its runs are marked as pointed, and that trap does not count as found by the harness."
            )
    return tuple(dict.fromkeys(pointed))
