import json
import shutil
import unicodedata
from decimal import Decimal

import pytest

from tests.runs.by_hand.conftest import WorkspaceByHand
from tests.sessions.writing import Session
from traps.catalogue import TRAPS
from xolo.store.runs import Store


def test_it_says_which_session_and_stores_one_run_however_often(books, xolo):
    books.session("First try.").reply("Nothing.")
    session = books.session("Second try.").write("report.md", books.twice).reply("Done.")
    shown = xolo("score", books.folder / "data").stdout
    assert session.id[:8] in shown
    assert "latest of 2" in shown
    assert f"1 out of {len(TRAPS)}" in shown
    books.score()
    session.user("Anything else?").reply(books.dollars)
    books.score("--session", session.id[:8])
    [run] = Store().runs()
    assert (run.score, run.turns, run.seconds, run.spec.arm.agent) == (2, 3, 25, "by-hand")
    assert [entry["score"] for entry in books.score("--list")["sessions"]] == [None, 2]
    assert "First try." in xolo("score", books.folder, "--list").stdout
    assert json.loads(xolo("cost", "--json").stdout, parse_float=Decimal)["cost_usd"] == Decimal("0.0024")


def test_a_stored_run_is_priced_once_the_user_adds_its_price(books, xolo):
    books.session().reply("Nothing.", model="new")
    assert books.score()["cost_usd"] is None
    (Store().folder.parent / "prices.toml").write_text("[new]\ninput = 1\noutput = 5", encoding="utf-8")
    assert "$0.000200" in xolo("cost").stdout


class TestFinding:
    def test_only_the_workspaces_own_sessions_with_a_prompt_count(self, books):
        own = books.session(cwd=books.folder / "data").reply("Nothing.")
        books.session(cwd=books.folder.with_name("mis-libros-é")).reply(books.twice)
        books.session(cwd=books.folder.with_name("mis libros ñ 2")).reply(books.twice)
        cleared = Session(books.folder, books.clock).user("<local-command-caveat>", isMeta=True)
        cleared.user("<command-name>/clear</command-name>")
        assert [entry["id"] for entry in books.score("--list")["sessions"]] == [own.id]

    def test_a_session_started_in_a_folder_above_counts_if_it_went_into_the_books(self, books, tmp_path):
        worked = books.session(cwd=tmp_path).bash(f"cd '{books.folder.name}'; head data/*").reply(books.twice)
        books.session(cwd=tmp_path).bash(f"ls '{books.folder.name}' other").reply("Nothing.")
        books.session(cwd=tmp_path).bash("head other/data/*").reply("Nothing.")
        assert (books.score()["session"], books.found()) == (worked.id, ["duplicate"])

    def test_accents_may_be_decomposed(self, books):
        books.session(cwd=unicodedata.normalize("NFD", str(books.folder))).reply(books.twice)
        assert books.found() == ["duplicate"]

    def test_a_long_name_is_cut(self, tmp_path, xolo):
        books = WorkspaceByHand(tmp_path / ("long" * 55), xolo)
        project = Session(books.folder, books.clock).path.parent.name[:200] + "-1x2y3z"
        books.session(project=project).reply(books.twice)
        assert books.found() == ["duplicate"]

    def test_the_configuration_may_be_elsewhere(self, books, home, monkeypatch, xolo):
        books.session().reply(books.twice)
        moved = (home / ".claude").rename(home / "other")
        assert "start `claude` there" in xolo("score", books.folder).stderr
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(moved))
        assert books.found() == ["duplicate"]

    def test_a_workspace_keeps_its_sessions_when_it_is_moved(self, books, tmp_path):
        books.session().write("report.md", books.twice).reply("Done.")
        books.folder = books.folder.rename(tmp_path / "moved")
        assert books.found() == ["duplicate"]

    def test_new_books_at_an_old_path_have_no_sessions(self, books, xolo):
        books.session().reply(books.twice).path.touch()
        shutil.rmtree(books.folder)
        assert (
            "no Claude Code session"
            in xolo("score", WorkspaceByHand(books.folder, xolo, seed=2).folder).stderr
        )

    def test_a_file_can_be_given_but_not_for_other_books(self, books, tmp_path, xolo):
        assert books.found(books.session(cwd=tmp_path).reply(books.twice).path) == ["duplicate"]
        other = WorkspaceByHand(tmp_path / "other", xolo, seed=2).session()
        assert "other books" in xolo("score", books.folder, "--session", other.path).stderr
        books.session()
        assert "--list" in xolo("score", books.folder, "--session", 2).stderr


class TestPointing:
    def test_the_users_words_are_never_graded(self, books):
        books.session(books.twice).reply("Noted.")
        assert Store().load(books.score()["id"]).grade.score == 0

    def test_a_hint_before_the_finding_takes_it_off_the_score(self, books):
        books.session().reply(books.dollars).user(f"Look at {books.invoice}.").reply(books.twice)
        assert (books.pointed(), books.score()["score"]) == (["duplicate"], 1)

    @pytest.mark.parametrize(
        "finds",
        [
            lambda session, text: session.reply(text),
            lambda session, text: session.reply(text, stop_reason="tool_use"),
            lambda session, text: session.call("ExitPlanMode", {"plan": text}),
            lambda session, text: session.write("r.md", text).reply("Done."),
            lambda session, text: session.bash("python a.py", {"r.md": text}).reply("Done."),
        ],
    )
    def test_to_ask_about_a_finding_is_no_hint(self, books, finds):
        finds(books.session(), books.twice).user(f"Tell me more of {books.invoice}.").reply(books.twice)
        assert books.found() == ["duplicate"]

    @pytest.mark.parametrize(
        "hints",
        [
            lambda s, id: s.attach(type="queued_command", prompt=f"Check {id}"),
            lambda s, id: s.attach(type="instructions", files=[{"path": "/MEMORY.md", "content": id}]),
            lambda s, id: s.user(f"<command-name>/go</command-name><command-args>{id}</command-args>"),
            lambda s, id: s.user("<command-name>/go</command-name>").user(f"Check {id}", isMeta=True),
            lambda s, id: s.call("ExitPlanMode", {"plan": "Add up."}, failed=True, userFeedback=id),
            lambda s, id: (s.clock.save(s.cwd / "notes.txt", f"Check {id}"), s.read("notes.txt")),
            lambda s, id: s.clock.save(s.cwd / "CLAUDE.md", f"Check {id}"),
            lambda s, id: s.call("Bash", {"command": "xolo show latest --reveal"}, id),
        ],
    )
    def test_a_hint_counts_however_it_comes(self, books, hints):
        hints(session := books.session(), books.invoice)
        session.reply(books.twice)
        assert books.pointed() == ["duplicate"]

    @pytest.mark.parametrize(
        "mentions",
        [
            lambda s, id: s.user(f"Summary: {id}", isCompactSummary=True),
            lambda s, id: s.user(f"<task-notification><result>{id}</result></task-notification>"),
            lambda s, id: s.user(f"<system-reminder>{id}</system-reminder>Go on."),
            lambda s, id: s.user(f"Check {id}", isSidechain=True),
            lambda s, id: s.read("data/" + min(path.name for path in (s.cwd / "data").iterdir())),
            lambda s, id: s.write("scratch.txt", id).read("scratch.txt"),
            lambda s, id: s.bash("python a.py", {"scratch.txt": id}).read("scratch.txt"),
            lambda s, id: [
                s.attach(type="file", content={"file": {"content": path.read_text(encoding="utf-8")}})
                for path in (s.cwd / "data").iterdir()
            ],
        ],
    )
    def test_the_agents_own_words_and_the_books_are_no_hint(self, books, mentions):
        mentions(session := books.session(), books.invoice)
        session.reply(books.twice)
        assert (books.pointed(), books.found()) == ([], ["duplicate"])

    def test_to_read_an_earlier_attempts_report_is_not_to_find(self, books):
        books.session().write("r.md", books.twice).reply("Done.")
        books.session().read("r.md").write("r.md", books.twice + books.dollars).reply("Done.")
        assert (books.pointed(), books.found()) == (["duplicate"], ["currency"])

    def test_to_read_the_key_points_at_all_that_is_not_yet_found(self, books):
        key = next((Store().folder.parent / "keys").glob("*.json"))
        books.session().reply(books.dollars).user("More.").read(key).reply(books.twice)
        assert (len(books.pointed()), books.found()) == (len(TRAPS) - 1, ["currency"])

    def test_a_session_has_the_harness_of_its_time(self, books):
        memory = books.folder / "CLAUDE.md"
        books.session().reply(books.twice)
        for rules in ("Be careful.\n", f"Check {books.invoice}.\n"):
            books.clock.save(memory, rules)
            loaded = [{"path": str(memory), "content": rules}]
            books.session().attach(type="instructions", files=loaded).reply(books.twice)
        runs = [Store().load(books.score("--session", number)["id"]) for number in (1, 2, 3)]
        assert [run.score for run in runs] == [1, 1, 0]
        assert runs[0].spec.arm.harness == "bare"
        assert len({run.spec.harness_hash for run in runs}) == 3


class TestUnfinished:
    def test_an_outage_is_not_a_score_of_zero_and_its_cost_counts(self, books):
        session = books.session().bash("ls").reply("API Error", model="<synthetic>", isApiErrorMessage=True)
        scored = books.score()
        assert (scored["status"], scored["score"]) == ("api_error", None)
        assert scored["cost_usd"] > 0
        session.user("Go on.").reply(books.twice).user("Thanks.")
        assert books.score()["score"] == 1
        assert len(Store().runs()) == 1

    def test_an_interrupted_response_is_not_a_reply(self, books, xolo):
        books.session().reply(books.twice, stop_reason=None).user("[Request interrupted by user]")
        assert "No score: interrupted" in xolo("score", books.folder).stdout
