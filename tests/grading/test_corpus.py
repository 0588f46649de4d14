"""The grader against the labelled work in corpus/."""

import pytest

from benchmarks.agreement import disagreements
from benchmarks.corpus import CORPUS, labelled_work
from xolo.grading.grader import grade

KNOWN = (CORPUS / "disagreements.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("folder", sorted(labels.parent.name for labels in CORPUS.glob("*/labels.jsonl")))
def test_the_grader_agrees_with_the_labels_except_where_listed(folder):
    found = [
        f"{each.name} {disagreement}"
        for each in labelled_work(CORPUS / folder)
        for disagreement in disagreements(grade(each.work, each.key), each.label)
    ]
    assert found == [line for line in KNOWN if line.startswith(f"{folder}/")]
