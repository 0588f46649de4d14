"""Checks whether a job's own instructions give a trap away."""

from collections.abc import Callable

from traps.key import Key
from xolo.grading.pointing import pointed_at
from xolo.inputs.harness import texts_of
from xolo.model.spec import Job


def pointed_by_instructions(job: Job, key: Key, warn: Callable[[str], None]) -> tuple[str, ...]:
    """The traps whose records the brief, the correction or the harness names."""
    arm = job.spec.arm
    texts = {f"The brief {arm.brief}": job.brief, "The correction": arm.correction or ""}
    for name, text in texts_of(job.instruction_files).items():
        texts[f"{name} in the harness {arm.harness}" if name in job.harness else name] = text
    pointed: list[str] = []
    for source, text in texts.items():
        if text and (traps := pointed_at(text, key)):
            pointed += traps
            warn(
                f"Warning: {source} names a planted record of seed {job.spec.books.seed}. "
                "Its runs are marked as pointed, and that trap does not count as found by the harness."
            )
    return tuple(dict.fromkeys(pointed))
