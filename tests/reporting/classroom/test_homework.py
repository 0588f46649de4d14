from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from tests.reporting.made import ALL
from tests.reporting.stored import BRIEF, key_of, stored
from xolo.text.privacy import Privacy


def handed_in(xolo, *options):
    assert xolo("report", "--homework", *options).exit_code == 0
    return [Path("reports", name).read_text(encoding="utf-8") for name in ("homework.html", "homework.md")]


def test_it_shows_each_attempt_the_totals_and_what_changed(xolo, store):
    stored(store, ["duplicate"])
    stored(
        store,
        ["duplicate", "currency"],
        brief=f"{BRIEF} Mind the dollars.",
        arm={"mode": "plan"},
        output=1900,
    )
    stored(store, arm={"agent": "auditor", "model": None})
    page, markdown = handed_in(xolo, "--name", "Ana Pérez")
    for text in (page, markdown):
        for said in ("Ana Pérez", "claude-sonnet-5-6", "2,800", "60,000", "$0.048", "from default to plan"):
            assert said in text
        assert f"Score: from 1.0 of {ALL} to 2.0 of {ALL}." in text
        assert "Found more often: currency." in text
        assert "auditor" not in text
        assert key_of().traps["transposed"].deposit not in text
    assert "<ins>Mind the dollars.</ins>" in page


def test_it_holds_no_home_path_or_credential(xolo, store, home, monkeypatch):
    stored(store, brief=f"Read {home}/notes and /Users/ana/books with token-of-a-gateway")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "token-of-a-gateway")
    for text in handed_in(xolo):
        assert "Read ~/notes and ~/books with [credential]" in text


def test_a_brief_stays_text_in_markdown(xolo, store):
    hostile = "```\n<script>x</script> ![a](b)\n# Heading | cell"
    stored(store, brief=hostile, arm={"mode": "plan", "correction": hostile})
    rendered = MarkdownIt("commonmark").enable("table").render(handed_in(xolo, "--name", hostile)[1])
    assert [rendered.count(tag) for tag in ("<script", "<img", "<h1", "<table")] == [0, 0, 1, 2]


@pytest.mark.parametrize(
    ("text", "private"),
    [
        ("see /Users/ana.lopez/books.", "see ~/books."),
        ("file:///home/josé/a", "file://~/a"),
        (r"C:\Users\Ana López\Desktop", r"~\Desktop"),
        (r'"C:\\Users\\ana\\a"', r'"~\\a"'),
        ("projects/-Users-ana-books/1.jsonl", "projects/~-books/1.jsonl"),
        ("example.com/home/about, a take-home-pay-rise", "example.com/home/about, a take-home-pay-rise"),
    ],
)
def test_home_folders_of_any_system_are_taken_out(text, private):
    assert Privacy()(text) == private


def test_pages_say_when_a_cost_is_only_a_lower_bound(xolo, store):
    run = stored(store, brief="Look.")
    assert not any("at least $" in text for text in handed_in(xolo))
    store.replace(replace(run, cost=replace(run.cost, lower_bound=True)))
    page, markdown = handed_in(xolo)
    xolo("report")
    report = Path("reports/report.html").read_text(encoding="utf-8")
    assert [text.replace("\\", "").count("at least $") for text in (page, markdown, report)] == [4, 3, 4]
    stored(store)
    assert "from 1 word to" in handed_in(xolo)[1]
