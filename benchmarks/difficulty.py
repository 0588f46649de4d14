"""How many of the seven traps a strong model found in the corpus's real jobs, by their labels.

The briefs vary, from a whole audit to one quick question. Books with fewer traps are left out.

python -m benchmarks.difficulty
"""

from collections import defaultdict
from statistics import fmean

from benchmarks.corpus import CORPUS, labelled_work
from traps.catalogue import TRAPS

BATCHES = ("real-1", "real-2", "real-3", "real-4")
"""Those whose briefs never name the kinds of trap."""


def figures() -> list[str]:
    scores = defaultdict(list)
    for batch in BATCHES:
        for job in labelled_work(CORPUS / batch):
            if job.label.books and job.label.books.traps is None:
                scores[job.label.books.level].append(len(job.label.found))
    return [
        f"{level}: {fmean(found):.1f} of {len(TRAPS)} on average, "
        f"and all of them in {found.count(len(TRAPS))} of {len(found)} jobs"
        for level, found in sorted(scores.items())
    ]


if __name__ == "__main__":
    print(*figures(), sep="\n")
