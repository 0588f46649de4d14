import re
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from msgspec.structs import replace

from tests.reporting.made import ALL
from tests.reporting.stored import BRIEF, key_of, stored
from traps.catalogue import TRAPS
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
        assert re.search(
            f"Attempt 1 found 1 of {ALL} traps for .+, and attempt 2 found 2 of {ALL} traps for", text
        )
        assert "Newly found: currency." in text
        assert "seeds" not in text  # a single attempt is not told to try more
        assert "auditor" not in text
        assert key_of().traps["transposed"].deposit not in text
    assert f"Score: from 1 of {ALL} to 2 of {ALL}." in markdown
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
    assert [text.replace("\\", "").count("at least $") for text in (page, markdown, report)] == [5, 4, 5]
    stored(store)
    assert "from 1 word to" in handed_in(xolo)[1]


def with_harness(store, found, rules, others=()):
    run = stored(store, found, arm={"harness": "mine"})
    evidence = replace(
        store.evidence(run), harness=rules and {"CLAUDE.md": rules, **dict.fromkeys(others, "A skill.")}
    )
    spec = replace(run.spec, harness_hash=f"{len(store.ids())} edits")
    shutil.rmtree(store.folder_of(run))
    store.save(replace(run, id=spec.identity, spec=spec), evidence, key_of())


def test_the_harness_lines_that_changed_stand_beside_the_change_in_score(xolo, store):
    with_harness(store, ["duplicate"], "Be brief.\nUse pesos.\n")
    with_harness(store, ["duplicate", "currency"], "Be brief.\nKnow each figure's <b>unit</b>.\n")
    with_harness(store, [], None)
    page, markdown = handed_in(xolo)
    second, third = BeautifulSoup(page, "lxml").select(".changes")
    assert (second.select_one("del").text, second.ins.text) == (
        "Use pesos.",
        "Know each figure's <b>unit</b>.",
    )
    assert f"1 of {ALL} → 2 of {ALL}" in second.text
    assert "their text was not kept" in third.text
    assert "```diff\n  Be brief.\n- Use pesos.\n+ Know each" in markdown


def test_it_gives_the_revenue_and_says_when_the_list_was_given(xolo, store):
    store.replace(replace(stored(store, says="Revenue was $99,999,999."), told=tuple(TRAPS)))
    for text in handed_in(xolo):
        assert "Attempt 1, given the list, found" in text
        assert ", ".join(TRAPS) in text
        assert ">wrong<" in text or "| wrong |" in text
        assert f"{key_of().totals.billed:,.2f}" not in text
    assert all(f"{key_of().totals.billed:,.2f}" in text for text in handed_in(xolo, "--reveal"))


def test_files_that_came_in_bulk_or_went_are_only_named(xolo, store):
    with_harness(store, [], "Be brief.", ["old.md"])
    with_harness(store, [], "Be exact.", ["a.md", "b.md", "c.md", "d.md"])
    markdown = handed_in(xolo)[1]
    assert "- Removed: old.md.\n- Added: a.md, b.md, c.md, d.md." in markdown
    assert ("+ Be exact." in markdown, "A skill." in markdown) == (True, False)
