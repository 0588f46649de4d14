"""Which kinds of trap a session's instructions named, and what is kept of them."""

import pytest

from xolo.store.runs import Store

DOLLARS = "Look for deposits in dollars."
TWICE = "Look for invoices that were paid twice."


def memory(text, path="/home/ana/.claude/CLAUDE.md"):
    return {"type": "instructions", "files": [{"path": str(path), "content": text}]}


def stored_text():
    return "".join(path.read_text(encoding="utf-8") for path in Store().folder.rglob("*.json"))


def test_a_plain_brief_tells_nothing(books):
    books.session().read(min((books.folder / "data").glob("*.csv"))).reply(books.twice)
    assert (books.score()["told"], books.score()["given_the_list"]) == ([], False)


@pytest.mark.parametrize(
    "tells",
    [
        lambda s: s.user(DOLLARS),
        lambda s: s.call("ExitPlanMode", {"plan": "Add up."}, failed=True, userFeedback=DOLLARS),
        lambda s: s.clock.save(s.cwd / "CLAUDE.md", DOLLARS),
        lambda s: s.user("<command-name>/mine</command-name>").user(DOLLARS, isMeta=True),
        lambda s: (s.clock.save(s.cwd / "brief.txt", DOLLARS), s.read("brief.txt")),
    ],
)
def test_a_kind_is_told_however_it_is_named(books, tells):
    tells(session := books.session())
    session.reply(books.dollars)
    assert books.score()["told"] == ["currency"]


@pytest.mark.parametrize(
    "remembers",
    [
        lambda s, file: s.attach(**memory(DOLLARS, file)),
        lambda s, file: s.attach(type="nested_memory", path=str(file), content={"content": DOLLARS}),
        lambda s, file: s.attach(type="hook_success", hookName="SessionStart:startup", content=DOLLARS),
        lambda s, file: (s.clock.save(file, DOLLARS), s.read(file)),
        lambda s, file: s.call("Bash", {"command": "cat ~/.claude/CLAUDE.md"}, DOLLARS),
        lambda s, file: s.call("Bash", {"command": "cat ~/.claude/skills/mine/SKILL.md"}, DOLLARS),
    ],
)
def test_personal_memory_tells_and_is_never_kept(books, home, xolo, remembers):
    remembers(session := books.session(), home / ".claude/CLAUDE.md")
    session.reply(books.dollars)
    assert books.score()["told"] == ["currency"]
    assert xolo("regrade").exit_code == 0
    assert Store().runs()[0].told == ("currency",)
    assert DOLLARS not in stored_text()


def test_memory_that_an_older_version_did_not_record_is_read_from_its_file(books, home):
    books.session().reply("Nothing.")
    books.clock.save(home / ".claude/CLAUDE.md", DOLLARS)
    books.session().reply("Nothing.")
    assert [books.score("--session", number)["told"] for number in (1, 2)] == [[], ["currency"]]


@pytest.mark.parametrize(
    "tells",
    [
        lambda s: s.user(TWICE),
        lambda s: s.clock.save(s.cwd / "CLAUDE.md", TWICE),
        lambda s: s.attach(**memory(TWICE)),
    ],
)
def test_a_kind_that_is_named_once_it_is_in_the_report_is_not_told(books, tells):
    tells(session := books.session().write("r.md", books.twice).reply("Done."))
    session.user("Go on.").reply(books.twice)
    assert books.score()["told"] == []


def test_a_rewound_prompt_tells_nothing(books):
    books.session(DOLLARS).reply("Yes.").user("Reconcile.", parentUuid=None).reply(books.dollars)
    assert books.score()["told"] == []


def test_the_workspaces_harness_is_kept_as_the_session_had_it(books):
    rules, skill = books.folder / "CLAUDE.md", books.folder / ".claude/skills/a/SKILL.md"
    books.clock.save(rules, "Be careful.\n")
    books.clock.save(skill, DOLLARS)
    books.session().attach(**memory("Be careful.", rules)).attach(**memory("I am Ana.")).reply("Nothing.")
    for _ in range(2):
        assert books.score()["told"] == ["currency"]
        kept = Store().evidence(Store().runs()[0]).harness
        assert kept == {".claude/skills/a/SKILL.md": f"{DOLLARS}\n", "CLAUDE.md": "Be careful.\n"}
        for file in (rules, skill):
            books.clock.save(file, TWICE)
