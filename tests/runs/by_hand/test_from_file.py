"""`xolo score FILE`, and the names of attempts."""

import json
from decimal import Decimal

import pytest

from xolo.store.runs import Store


@pytest.fixture
def report(books):
    (path := books.folder / "report.md").write_text(books.twice, encoding="utf-8")
    return path


def test_a_report_is_stored_with_no_model_and_an_unknown_cost(books, report, xolo):
    scored = books.score(report, "--name", "Codex")
    assert (scored["found"], scored["cost_usd"], scored["model"]) == (["duplicate"], None, None)
    assert (scored["arm"], scored["scripted"], scored["told"]) == ("Codex (from a file)", False, None)
    assert xolo("regrade").exit_code == 0
    assert json.loads(xolo("cost", "--json").stdout)["cost_usd"] is None
    for command in ("board", "show"):
        shown = xolo(command).stdout
        assert "Codex" in shown
        assert "$0" not in shown


@pytest.mark.parametrize(("typed", "cost"), [("$1.50", "1.50"), ("0", "0")])
def test_a_cost_is_marked_as_stated(books, report, xolo, typed, cost):
    assert "as stated" in xolo("score", report, "--cost", typed).stdout
    xolo("regrade")
    [run] = Store().runs()
    assert (run.cost.cost_usd, run.cost.stated, run.spec.arm.name) == (Decimal(cost), True, "report.md")


def test_a_report_reaches_the_homework_the_bundle_and_the_class(books, report, xolo, tmp_path):
    books.score(report, "--name", "Codex", "--cost", "1.25")
    assert xolo("report", "--homework", "--name", "Ana", "--out", tmp_path / "homework.html").exit_code == 0
    assert "$1.25 as stated" in (tmp_path / "homework.html").read_text(encoding="utf-8")
    assert xolo("export", "bundle", "--name", "Ana", "--out", tmp_path / "in/ana.zip").exit_code == 0
    assert xolo("report", "--class", tmp_path / "in", "--out", tmp_path / "class").exit_code == 0
    assert "Ana" in (tmp_path / "class/class.html").read_text(encoding="utf-8")
    (her_page,) = (tmp_path / "class/class-students").iterdir()
    assert "Codex" in her_page.read_text(encoding="utf-8")


def test_a_report_scored_again_keeps_its_name_cost_and_date_until_others_are_given(books, report):
    books.score(report, "--cost", "0.40")
    [first] = Store().runs()
    for options, name, cost in [
        (["--name", "Codex"], "Codex", "0.40"),
        ([], "Codex", "0.40"),
        (["--cost", "0"], "Codex", "0"),
    ]:
        books.score(report, *options)
        [run] = Store().runs()
        assert (run.spec.arm.name, run.cost.cost_usd, run.started) == (name, Decimal(cost), first.started)


def test_nothing_is_claimed_of_the_briefs_tokens_or_unstated_costs_of_reports(books, report, xolo, tmp_path):
    books.score(report, "--name", "First", "--cost", "0.40")
    report.write_text(books.dollars, encoding="utf-8")
    books.score(report, "--name", "Second")
    assert "no brief or harness to compare" in xolo("diff").stdout
    assert " 0 " not in xolo("cost").stdout
    xolo("report", "--homework", "--out", tmp_path / "homework.html")
    assert "same as before" not in (tmp_path / "homework.html").read_text(encoding="utf-8")
    markdown = (tmp_path / "homework.md").read_text(encoding="utf-8")
    assert "$0.40 as stated, and attempt 2" in markdown
    assert "| **Total** | | | – | – | – | – | unknown |" in markdown


def test_another_report_under_the_same_name_loses_no_run(books):
    for text in (books.twice, "All is paid.", books.twice):
        (books.folder / "report.md").write_text(text, encoding="utf-8")
        books.score(books.folder / "report.md")
    assert sorted((run.spec.repeat, run.score) for run in Store().runs()) == [(1, 1), (2, 0)]


def test_a_report_elsewhere_is_about_the_books_that_the_user_is_in(books, tmp_path, xolo, monkeypatch):
    (path := tmp_path / "chat.txt").write_text(books.twice, encoding="utf-8")
    assert "Which books" in xolo("score", path).stderr
    monkeypatch.chdir(books.folder)
    assert json.loads(xolo("score", path, "--json").stdout)["score"] == 1


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("r.md", None, [], "no file"),
        ("r.md", b" ", [], "empty"),
        ("r.xlsx", b"not a workbook", [], "Cannot read"),
        ("r.py", b"print()", [], "script"),
        ("s.jsonl", b'{"sessionId": "s"}', [], "--session"),
        ("r.md", b"Fine.", ["--list"], "for sessions"),
        ("r.md", b"Fine.", ["--cost", "-1"], "-1"),
        ("r.md", b"Fine.", ["--cost", ".25"], "no $ sign"),
        ("r.md", b"Fine.", ["--name", "x" * 99], "at most"),
    ],
)
def test_a_mistake_stores_nothing(books, xolo, name, content, options, message):
    if content:
        (books.folder / name).write_bytes(content)
    outcome = xolo("score", books.folder / name, *options)
    assert (outcome.exit_code, Store().runs()) == (2, [])
    assert message in outcome.stderr


def test_with_no_session_it_says_how_to_store_a_report(books, xolo):
    message = " ".join(xolo("score", books.folder).stderr.split())
    assert "30 days" in message
    assert "xolo score report.md --name" in message


def test_a_session_keeps_its_name_until_it_is_given_another(books, xolo):
    session = books.session().reply(books.twice)
    assert books.score("--name", "With a checklist")["arm"] == "With a checklist"
    session.user("More.").reply(books.dollars)
    assert books.score()["arm"] == "With a checklist"
    assert books.score("--name", "Better")["arm"] == "Better"
    assert "measured" in xolo("score", books.folder, "--cost", 1).stderr
