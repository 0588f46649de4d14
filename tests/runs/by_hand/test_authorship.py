"""Which files are a session's work."""

import io

import openpyxl
import pytest


def test_each_attempt_has_its_own_scripts_files(books):
    books.session().bash("python a.py", {"a.md": books.twice}).reply("Done.")
    books.session().bash("python b.py; ls a.md", {"out/b.md": books.dollars}).reply("Done.")
    books.session().bash("ls").reply("Nothing.")
    assert [books.found(number) for number in (3, 2, 1)] == [[], ["currency"], ["duplicate"]]


def test_an_overwritten_report_is_graded_as_it_was_written(books):
    books.session().write("r.md", "Draft.\n").edit("r.md", "Draft.\n", books.twice).reply("Done.")
    books.session().write("r.md", books.dollars).reply("Done.")
    assert (books.found(1), books.found(2)) == (["duplicate"], ["currency"])


def test_scoring_again_keeps_a_scripts_file_that_was_overwritten_since(books):
    books.session().bash("python a.py", {"r.md": books.twice}).reply("Done.")
    books.score()
    books.session().bash("python b.py", {"r.md": books.dollars}).reply("Done.")
    assert (books.found(1), books.found(2)) == (["duplicate"], ["currency"])


def test_to_edit_an_earlier_report_earns_only_what_is_added(books):
    books.session().bash("python a.py", {"r.md": f"# Findings\n{books.twice}"}).reply("Done.")
    books.session().edit("r.md", "# Findings\n", f"# Findings\n{books.dollars}").reply("Done.")
    assert books.found() == ["currency"]


def test_to_copy_or_extend_an_earlier_report_earns_only_what_is_added(books):
    books.session().bash(f"echo '{books.twice}' > r.md", {"r.md": books.twice}).reply("Done.")
    both = dict.fromkeys(["r.md", "copy.md"], books.twice + books.dollars)
    books.session().bash(f"echo '{books.dollars}' >> r.md; cp r.md copy.md", both).reply("Done.")
    assert (books.found(1), books.found(2)) == (["duplicate"], ["currency"])


def test_the_same_words_written_again_count_again(books):
    for _ in range(2):
        books.session().write("r.md", books.twice).reply("Done.")
    assert books.found(1) == books.found(2) == ["duplicate"]


def test_the_users_files_and_edits_are_not_graded(books):
    session = books.session().write("r.md", books.twice).reply("Done.")
    books.clock.save(books.folder / "notes.md", books.dollars)
    books.clock.save(books.folder / "r.md", books.twice + books.dollars)
    session.user("Thanks.").bash("ls notes.md r.md").reply("Welcome.")
    scored = books.score()
    assert (scored["found"], scored["files"]) == (["duplicate"], ["r.md"])
    assert "notes.md" in scored["notes"][1]


def test_a_refused_or_deleted_file_is_not_work(books):
    session = books.session().write("draft.md", books.twice).bash("rm draft.md")
    (books.folder / "draft.md").unlink()
    refused = {"file_path": str(books.folder / "r.md"), "content": books.dollars}
    session.call("Write", refused, failed=True, toolDenialKind="user-rejected").reply("Done.")
    assert books.score()["files"] == []


def workbook(text):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append([text])
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    ("command", "reply"), [("python a.py --out r.xlsx", "Done."), ("python a.py", "It is in `r.xlsx`.")]
)
def test_a_scripts_file_still_counts_when_it_is_saved_again(books, command, reply):
    books.session().bash(command, {"r.xlsx": workbook(books.twice)}).reply(reply)
    books.clock.save(books.folder / "r.xlsx", workbook(books.twice))
    scored = books.score()
    assert scored["found"] == ["duplicate"]
    assert "Saved again" in scored["notes"][0]


def test_a_copy_of_the_workspace_has_the_same_work(books):
    books.session().write("a.md", books.dollars).bash("python b.py", {"b.md": books.twice}).reply("See b.md.")
    for name in ("a.md", "b.md"):
        books.clock.save(books.folder / name, (books.folder / name).read_bytes())
    assert books.found() == ["currency", "duplicate"]


def test_a_sentence_that_the_user_adds_to_a_scripts_report_is_not_graded(books):
    script = 'open("r.md", "w").write(f"Invoice {id} was collected twice.")'
    books.session().write("a.py", script).bash("python a.py", {"r.md": books.twice}).reply("Done.")
    books.clock.save(books.folder / "r.md", books.twice + books.dollars)
    assert books.found() == ["duplicate"]


def test_what_the_user_adds_after_scoring_is_not_graded(books):
    books.session().bash("python a.py", {"r.xlsx": workbook(books.twice)}).reply("See r.xlsx.")
    books.score()
    books.clock.save(books.folder / "r.xlsx", workbook(books.dollars))
    assert books.found() == ["duplicate"]


def test_a_file_that_lands_after_its_command_has_returned_counts(books):
    session = books.session().bash("python a.py &")
    books.clock.save(books.folder / "r.md", books.twice)
    session.reply("Done.")
    assert books.found() == ["duplicate"]


def test_a_file_that_is_moved_in_a_later_turn_counts(books):
    books.session().write("a.md", books.twice).reply("Done.").user("Rename it.").bash("mv a.md b.md").reply(
        "Done."
    )
    (books.folder / "a.md").rename(books.folder / "b.md")
    assert books.score()["files"] == ["b.md"]


@pytest.mark.parametrize("name", ["notes.md", "CLAUDE.md"])
def test_to_read_or_mention_a_file_does_not_make_it_work(books, name):
    books.clock.save(books.folder / name, "Be careful.")
    books.session().bash("cat notes.md | head").bash("python a.py").reply(f"I followed {name}.")
    books.clock.save(books.folder / name, books.twice)
    assert books.score()["files"] == []


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        (None, "I saved it as ~/Desktop/Year end.md."),
        (None, "The report is on your Desktop."),
        ('python a.py > "$HOME/Desktop/Year end.md"', "See **Year end.md**."),
        (r"python a.py > ~/Desktop/Year\ end.md", "See `~/Desktop/Year end.md`."),
        ("""python -c 'save(Path.home() / "Desktop" / "Year end.md")'""", "See Year end.md."),
        ("python a.py", "I saved it as ~/Desktop/Year end.md."),
    ],
)
def test_a_report_outside_the_workspace_counts_if_the_agent_says_where(books, home, command, reply):
    session, path = books.session(), home / "Desktop/Year end.md"
    (session.bash(command, {path: books.twice}) if command else session.write(path, books.twice)).reply(reply)
    scored = books.score()
    assert (scored["found"], scored["files"]) == (["duplicate"], ["outside the workspace/Year end.md"])


def test_nothing_else_outside_the_workspace_is_kept(books, home):
    books.clock.save(home / "Desktop/private.md", books.twice)
    session = (
        books.session().write(home / "scratch.md", books.twice).write(home / ".claude/plans/p.md", "Plan")
    )
    session.bash("python a.py ~/Desktop/private.md").reply("I read ~/Desktop/private.md and wrote p.md.")
    assert books.score()["files"] == []
    books.clock.save(home / "Desktop/later.md", books.twice)
    session.user("Go on.").reply("You could write ~/Desktop/later.md.")
    assert books.score()["files"] == []


@pytest.mark.parametrize("writes", ["write", "bash"])
def test_a_rewound_turn_earns_nothing_and_is_paid_for(books, writes):
    session = books.session().reply("Ready.")
    point = session.last
    session.user(f"Check {books.invoice}.")
    if writes == "write":
        session.write("r.md", books.twice)
    else:
        session.bash("python a.py", {"r.md": books.twice})
    session.reply(books.twice).user("Review.", parentUuid=point).bash("python b.py").reply(books.dollars)
    scored = books.score()
    assert (scored["found"], scored["pointed"], scored["files"]) == (["currency"], [], [])
    assert scored["output_tokens"] == 5 * 20
    assert "Rewound" in scored["notes"][0]


def test_a_sentence_that_the_harness_script_writes_is_not_taken_from_an_earlier_session(books):
    books.clock.save(books.folder / "CLAUDE.md", "Run check.py.")
    books.clock.save(books.folder / "check.py", "print(f'Invoice {id} was collected twice.')")
    books.session().write("first.md", books.twice).reply("Done.")
    books.session().bash("python check.py > second.md", saves={"second.md": books.twice}).reply("Done.")
    assert books.found() == ["duplicate"]
