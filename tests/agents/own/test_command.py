"""A user's program or command, in the real sandbox, through the real proxy."""

import json
from pathlib import Path

import pytest

from tests.grading.writing import books
from tests.loopback import KEY, Failure, Reply, call, usage
from xolo.files.places import bundled
from xolo.store.runs import Store

EXAMPLE = bundled("examples") / "agent.py"
# Without the SDK, which takes a second or two to import.
ASK = """
import json, os, sys, urllib.request
def ask(text, **more):
    body = {"model": "claude-haiku-5-5", "max_tokens": 9, "messages": [{"role": "user", "content": text}]}
    url = os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages"
    return urllib.request.urlopen(url, json.dumps(body | more).encode()).read().decode()
"""


def finding():
    return f"{books().traps['duplicate'].invoice} was paid twice."


def steps_of(run):
    store = Store()
    return store.evidence(store.load(run["id"])).transcript.steps


@pytest.fixture
def play(serve, folder, runs):
    def run(code, *options, script=(), **beside):
        serve(script)
        folder({"agent.py": code, **beside})
        return runs("run", "--agent", "agent.py", "--seed", 1, *options)[0]

    return run


def test_a_students_agent_the_api_agent_and_claude_code_are_compared_at_their_exact_costs(serve, runs, xolo):
    def script(request):
        if "run_python" in request.tools and not request.turn:
            look = "import os; print(os.environ['ANTHROPIC_API_KEY'], sorted(os.listdir()))"
            return Reply("Looking.", call("run_python", code=look), usage=usage(1000, 100))
        return Reply(finding(), usage=usage(2000, 300))

    server = serve(script, key=KEY)
    mine, api, claude_code = runs("compare", EXAMPLE, "api", "claude-code", "--seeds", 1)

    assert [(run["agent"], run["score"], float(run["cost_usd"])) for run in (mine, api, claude_code)] == [
        ("agent.py", 1, 0.01),
        ("api", 1, 0.007),
        ("claude-code", 1, 0.007),
    ]
    arms = json.loads(xolo("compare", EXAMPLE, "api", "--seeds", 1, "--json").stdout)["arms"]
    assert [arm["label"] for arm in arms] == ["agent.py, claude-sonnet-5-6", "api, claude-sonnet-5-6"]
    assert (mine["model"], mine["turns"], mine["lower_bound"]) == ("claude-sonnet-5-6", 2, False)
    steps = [step for step in steps_of(mine) if step.tool != "Message"]
    assert [step.kind for step in steps] == ["prompt", "remark", "call", "result", "remark", "reply"]
    assert steps[3].text.startswith("held-by-xolo [")
    assert not any(KEY in request.text for request in server.requests)


def test_a_program_gets_what_it_imports_and_nothing_else_of_its_folder(play):
    code = (
        "import os, sys, dotenv\nfrom tools.money import pesos\nprint(sorted(os.listdir(sys.path[0])), pesos)"
    )
    beside = {"tools/money.py": "from .rates import pesos", "tools/rates.py": "pesos = 7"}
    run = play(code, **beside, **{".env": "KEY=private", "other.py": ""})

    assert steps_of(run)[-1].text == "['agent.py', 'tools'] 7"
    assert (run["status"], run["score"], run["model"], run["scripted"]) == ("completed", 0, None, False)


def test_an_edit_to_a_program_or_its_import_is_a_new_row_and_nothing_else_is(play, xolo):
    first = play("import words", **{"words.py": "print(1)"})
    same = play("import words", **{"other.py": "print(1)"})
    edited = play("import words", **{"words.py": "print(2)"})

    assert first["id"] == same["id"] != edited["id"]
    assert "agent version 2" in " ".join(xolo("board").stdout.split())


def test_a_streamed_request_is_metered_and_what_was_pasted_into_it_is_kept(play):
    run = play(f"{ASK}\nask('a pasted ledger', stream=True)", script=[Reply("Seen.", usage=usage(1000, 100))])

    assert (run["model"], float(run["cost_usd"])) == ("claude-haiku-5-5", 0.00015)
    assert [step.text for step in steps_of(run)[2:]] == ["a pasted ledger", "Seen."]


def test_its_files_are_graded_and_a_record_in_its_source_is_pointed_at(play):
    run = play(f"open('report.md', 'w').write({finding()!r})")

    assert (run["pointed"], run["score"]) == (["duplicate"], 0)


@pytest.mark.parametrize(
    ("code", "options", "answer", "status", "words"),
    [
        ("pass", [], None, "completed", ""),
        ("import langchain", [], None, "failed", "No module named 'langchain'"),
        ("def broken(:", [], None, "failed", "SyntaxError"),
        ("import time; time.sleep(99)", ["--timeout", 1], None, "limit", "ran out of time"),
        ("while True: ask('More.')", ["--max-turns", 2], "Yes.", "limit", "2 turns"),
        ("while True: ask('More.')", ["--max-cost", "0.00003"], "Yes.", "limit", "cost limit"),
        ("while True: ask('More.')", ["--budget", "0.00003"], "Yes.", "interrupted", "budget"),
        ("ask('Hi.')", [], Failure(400, "prompt is too long"), "limit", "outgrew"),
        ("ask('Hi.')", [], Failure(400, "messages: wrong"), "failed", "400"),
        ("ask('Hi.')", [], Failure(529), "api_error", "529"),
        ("ask('Hi.', stream=True)", [], Reply("Half", cut="drop"), "api_error", "broke off"),
    ],
)
def test_how_it_ends_decides_whether_it_is_scored(play, code, options, answer, status, words):
    run = play(f"{ASK}\n{code}", *options, script=lambda request: answer)

    assert (run["status"], run["score"] is not None) == (status, status in ("completed", "limit"))
    assert words in run["detail"]


def test_a_command_reads_only_its_mounts_and_cannot_change_them(serve, folder, runs):
    serve()
    script = 'cat "${0%/*}/note"; touch "$0" || echo read-only; cat "${0%/*}/../private"; echo "$1"'
    own = folder(
        {
            "tool/run.sh": script,
            "tool/note": "mounted\n",
            "private": "private",
            "ask.md": "Check it.",
            "two.toml": 'brief = "ask.md"\n[[arms]]\ncommand = ["sh", "./tool/run.sh"]\nmounts = ["tool"]\n'
            '[[arms]]\nagent = "nothing"',
        }
    )
    run = runs("compare", "two.toml", "--seeds", 1)[0]

    assert steps_of(run)[-1].text.split("\n") == ["mounted", "read-only", "Check it."]
    assert str(own) not in (Store().folder / run["id"] / "run.json").read_text(encoding="utf-8")
    folder({"tool/note": "edited\n"})
    assert runs("compare", "two.toml", "--seeds", 1)[0]["id"] != run["id"]


@pytest.mark.parametrize(
    ("arm", "words"),
    [
        ('command = ["true"]\nmounts = ["~"]', "holds your home"),
        ('command = ["true"]\nmounts = ["."]', "holds a key"),
        (f'command = ["true"]\nmounts = [{json.dumps(str(Path(__file__).parents[3]))}]', "Xolo itself"),
        ('command = ["true"]\nmounts = ["gone"]', "does not exist"),
        ('command = "true"', "word by word"),
        ('mounts = ["runs"]', "no command"),
        ('command = ["true"]\nmode = "plan"', "cannot set a mode"),
        ('agent = "gone.py"', "no program at"),
    ],
)
def test_an_arm_that_cannot_be_run_fairly_is_refused(serve, folder, xolo, arm, words):
    serve()
    folder({"runs/1/key.json": "{}", "two.toml": f'[[arms]]\n{arm}\n[[arms]]\nagent = "nothing"'})
    result = xolo("compare", "two.toml")

    assert result.exit_code == 2 and words in result.stderr
