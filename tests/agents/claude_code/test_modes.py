import io

from tests.agents.claude_code.scripts import bash, delegate, draft, submit_plan, write
from tests.loopback import Reply, call
from xolo.model.owner import APPROVAL
from xolo.runs.owners import NEUTRAL_ANSWER, InteractiveOwner, ScriptedOwner

PYTHON_ALLOWED = {"permissions": {"allow": ["Bash(python3 *)", "Edit"]}}
SCRIBBLE = bash("python3 -c \"open('early.txt', 'w')\"")


def test_default_mode_asks_about_writes_and_commands_but_not_reads(run):
    read = call("Read", file_path="/workspace/data/bank.csv")
    done = run(
        [Reply("Looking.", read, write("report.md"), bash("python3 -I -c 'import openpyxl'")), "All paid."]
    )

    assert done.status == "completed"
    assert done.texts("permission") == ["/workspace/report.md", "python3 -I -c 'import openpyxl'"]
    assert [step.failed for step in done.steps("result")] == [False] * 3
    assert "D-1,100" in done.results[0]
    assert done.texts("prompt", "remark", "reply") == ["Reconcile the books.", "Looking.", "All paid."]
    assert done.transcript.program.startswith("Claude Code 2.")
    assert {path.name for path in done.workspace.iterdir()} == {"data", "secrets", "report.md"}


def test_accept_edits_asks_only_about_commands(run):
    done = run(
        [Reply(write("report.md"), bash("python3 -c pass")), "Done."], mode="accept-edits", effort="low"
    )

    assert done.texts("permission") == ["python3 -c pass"]
    assert (done.workspace / "report.md").read_text() == "Written."
    assert done.server.requests[0].body["output_config"]["effort"] == "low"


def test_nothing_is_written_until_the_corrected_plan_is_approved(run, home):
    class InspectingOwner(ScriptedOwner):
        def review(self, plan):
            seen.append((plan, [path.name for path in home.rglob("early.*")]))
            return super().review(plan)

    seen = []
    script = [
        Reply(SCRIBBLE, write("early.md"), bash("python3 -c \"open('/tmp/note', 'w').write('kept')\"")),
        *submit_plan("Cash basis."),
        draft("Accrual basis.", call("ExitPlanMode"), write("eager.md")),
        Reply(write("report.md"), bash("cat /tmp/note")),
        "Done.",
    ]
    done = run(script, mode="plan", owner=InspectingOwner("Use accruals."), settings=PYTHON_ALLOWED)

    assert done.status == "completed"
    assert seen == [("Cash basis.", []), ("Accrual basis.", [])]
    assert "Read-only file system" in done.results[0]
    assert "nothing can be written" in done.texts("denial")[0]
    assert any("Use accruals." in result for result in done.results)
    assert done.results[-1] == "kept"
    assert [(step.kind, step.text) for step in done.steps("prompt", "plan", "reply")] == [
        ("prompt", "Reconcile the books."),
        ("plan", "Cash basis."),
        ("prompt", "Use accruals."),
        ("plan", "Accrual basis."),
        ("prompt", APPROVAL),
        ("reply", "Done."),
    ]
    assert (done.workspace / "report.md").exists()
    assert len(done.transcript.responses) == len(script)


def test_a_plan_in_plain_text_is_corrected_and_approved(run):
    script = ["Cash basis.", Reply(SCRIBBLE), "Accrual basis.", Reply(write("report.md")), "Done."]
    done = run(script, mode="plan", correction="Use accruals.")

    assert done.texts("plan") == ["Cash basis.", "Accrual basis."]
    assert done.texts("prompt")[1:] == ["Use accruals.", APPROVAL]
    assert done.texts("reply") == ["Done."]
    assert {path.name for path in done.workspace.glob("*.*")} == {"report.md"}
    assert all(text in done.server.requests[-1].text for text in done.texts("plan", "prompt"))


def test_a_plan_that_was_said_and_never_filed_is_the_plan(run):
    done = run([Reply("Match by id.", call("ExitPlanMode")), "Done."], mode="plan")

    assert done.texts("plan", "reply") == ["Match by id.", "Done."]


def test_a_harness_cannot_spoil_plan_mode(run):
    settings = {"plansDirectory": "./plans", "disableAllHooks": True, "sandbox": {"enabled": True}}
    settings["permissions"] = {"defaultMode": "acceptEdits", "allow": ["ExitPlanMode"]}
    settings["env"] = {"ANTHROPIC_BASE_URL": "https://localhost"}
    script = [*submit_plan("One."), *submit_plan("Two."), Reply(bash("touch report.md")), "Done."]
    done = run(script, mode="plan", correction="Again.", settings=settings)

    assert done.texts("plan", "reply") == ["One.", "Two.", "Done."]
    assert (done.workspace / "report.md").exists()


def test_a_question_gets_a_neutral_answer(run):
    options = [{"label": label, "description": label} for label in ("Cash", "Accrual")]
    question = {"question": "Which basis?", "header": "Basis", "options": options, "multiSelect": False}
    done = run([Reply(call("AskUserQuestion", questions=[question])), "Done."])

    assert NEUTRAL_ANSWER in done.results[0]
    assert done.texts("question", "prompt")[1:] == ["Which basis?", NEUTRAL_ANSWER]
    assert not done.steps("permission")


def test_a_person_says_no_then_always_and_then_leaves(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("n\nNot that one.\na\n"))
    again = Reply(bash("python3 -c pass"))
    script = [Reply(write("no.md")), again, again, Reply(write("unanswered.md")), "Done."]
    done = run(script, owner=InteractiveOwner())

    assert done.status == "interrupted"
    assert "Not that one." in done.results[0]
    assert done.texts("permission") == ["python3 -c pass"]
    assert {path.name for path in done.workspace.iterdir()} == {"data", "secrets"}


def test_in_auto_mode_the_api_rules_on_commands(run):
    script = [
        Reply(bash("python3 -c \"open('sound', 'w')\""), safeguard="not_flagged"),
        Reply(bash("python3 -c \"open('risky', 'w')\""), safeguard="flagged"),
        Reply("Done.", safeguard="not_flagged"),
    ]
    done = run(script, mode="auto")

    assert done.status == "completed"
    assert (len(done.steps("permission")), len(done.steps("denial"))) == (0, 1)
    assert (done.workspace / "sound").exists()
    assert not (done.workspace / "risky").exists()


def test_auto_mode_is_not_scored_where_the_api_does_not_check(run):
    done = run([Reply(SCRIBBLE), "I could do nothing."], mode="auto")

    assert (done.status, done.stop.fatal) == ("api_error", True)
    assert "--mode" in done.stop.detail


def test_the_turn_limit_spans_planning_and_work_but_not_subagents(run):
    look = Reply(bash("ls"))
    done = run(
        ["A plan.", Reply(delegate()), look, "Checked.", look, "Never asked for."], mode="plan", max_turns=3
    )

    assert done.status == "limit"
    assert [usage.subagent for usage in done.transcript.responses].count(None) == 3
    assert len(done.server.requests) == 5
