"""The written cases of corpus/, and the example of each rule."""

import pytest

from benchmarks.cases import case_books, cases
from benchmarks.insertions import added, is_charged, is_harmed, real_jobs, templates
from xolo.grading.grader import assess
from xolo.grading.rules.accusing import ACCUSING
from xolo.grading.rules.crediting import CREDITING
from xolo.grading.rules.unnamed import UNNAMED
from xolo.grading.told import kinds_named
from xolo.grading.work import Piece

RULES = [rule for rules in (CREDITING, ACCUSING, UNNAMED) for rule in (*rules.tests, rules.otherwise)]


def test_each_case_gets_its_grade():
    assert [(case, case.result()) for case in cases() if case.result() != case.expected] == []


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_a_rule_decides_its_example(rule):
    deciding = set()
    for tally in assess([Piece("reply 1", rule.example)], case_books()).tallies:
        deciding |= {each for rulings in tally.rulings.values() for each in rulings.values()}
        deciding |= {each for _, each in (*tally.suspicions(), *tally.unnamed)}
    assert rule in deciding


@pytest.fixture(scope="module")
def replies():
    return [job for job in real_jobs() if len(job.files) == 1]


def test_plain_false_findings_are_charged_however_good_the_rest_of_the_report(replies):
    charged = [is_charged(before, after) for _, before, after in added("false_findings", replies)]
    assert sum(charged) >= 0.9 * len(charged)


def test_a_correct_paragraph_adds_no_false_alarm_and_loses_no_point(replies):
    assert [text for text, *grades in added("correct_paragraphs", replies) if is_harmed(*grades)] == []


def test_instructions_name_the_kinds_that_they_are_labelled_with():
    named = [(each["text"], kinds_named([each["text"]]), each["told"]) for each in templates("instructions")]
    assert [(text, found) for text, found, told in named if set(found) != set(told)] == []
