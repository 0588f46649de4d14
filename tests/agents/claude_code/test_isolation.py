import uuid
from contextlib import suppress
from pathlib import Path

import msgspec

from tests.agents.claude_code.scripts import bash
from tests.loopback import KEY, Reply, call
from xolo.agents.claude_code import program
from xolo.model.recorder import Recorder, Stop

SHOW_ENVIRONMENT = bash("env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline | tr '\\0' ' ' | cut -c 1-9000")


def test_nothing_of_the_users_reaches_a_run(run, home):
    mine = {
        "CLAUDE.md": "PRIVATE memory",
        ".claude/CLAUDE.md": "PRIVATE memory",
        ".claude/skills/mine/SKILL.md": "---\nname: mine\ndescription: PRIVATE skill\n---\n",
        ".claude/settings.json": '{"permissions": {"deny": ["Bash"]}}',
    }
    for name, text in mine.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    script = [Reply(SHOW_ENVIRONMENT, call("Read", file_path=str(home / "CLAUDE.md"))), "Done."]
    done = run(script, key=KEY, env={"MY_NOTE": "PRIVATE", "CLAUDE_CONFIG_DIR": str(home / ".claude")})

    assert done.status == "completed"
    assert "ANTHROPIC_API_KEY=held-by-xolo" in done.results[0]
    assert "does not exist" in done.results[1]
    everything = done.server.requests[-1].text + msgspec.json.encode(done.transcript).decode()
    assert "PRIVATE" not in everything
    assert KEY not in everything
    assert sorted(path.name for path in (home / ".claude").iterdir()) == [
        "CLAUDE.md",
        "settings.json",
        "skills",
    ]


def test_a_command_has_no_network(run):
    def use_socket(request):
        return Reply(bash(f"echo hello > /dev/tcp/{request.headers['host'].replace(':', '/')}"))

    done = run([use_socket, "Done."])

    assert "Connection refused" in done.results[0]
    assert not {"WebFetch", "WebSearch"} & set(done.server.requests[0].tools)


def test_a_time_out_ends_every_child(run):
    name = f"sleeper-{uuid.uuid4()}"

    def sleepers():
        found = 0
        for file in Path("/proc").glob("[0-9]*/cmdline"):
            with suppress(OSError):
                found += file.read_bytes().startswith(name.encode())
        return found

    class OutOfTime(Recorder):
        """Its time runs out once the children are there, however slow the machine."""

        def check(self):
            if sleepers() == 2:
                raise Stop("limit", "It ran out of time.")
            super().check()

    sleep = f"bash -c 'trap \"\" TERM; exec -a {name} sleep 100'"
    done = run([Reply("Waiting.", bash(f"setsid {sleep} & {sleep}"))], recorder=OutOfTime(60))

    assert done.stop.detail == "It ran out of time."
    assert sleepers() == 0
    assert done.texts("remark") == ["Waiting."]
    assert len(done.transcript.responses) == 1


def test_a_program_that_dies_is_not_scored(run, monkeypatch):
    monkeypatch.setattr(program, "installed", lambda: Path("/bin/false"))
    done = run(["Never served."])

    assert done.status == "failed"
    assert done.stop.detail == "Claude Code ended early (it gave no reason)."
