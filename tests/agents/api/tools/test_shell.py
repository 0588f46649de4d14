import sys
import uuid
from pathlib import Path

import msgspec
import pytest

from tests.loopback import KEY, Reply, call
from xolo.agents.api.tools import shell
from xolo.model.recorder import Recorder, Stop

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's namespaces and limits")


def bash(command, **options):
    return call("Bash", command=command, **options)


def is_running(name):
    def command_line(path):
        try:
            return path.read_bytes()
        except OSError:
            return b""

    return any(name.encode() in command_line(path) for path in Path("/proc").glob("[0-9]*/cmdline"))


def test_a_command_leaves_no_state_and_cannot_break_the_next(use):
    commands = [
        "cd data; X=1; set -e; exit 3",
        "if (",
        "cat; exec >&-",
        'echo "[$X]" >&2; ls',
        "printf 'a\\0b'",
    ]
    left, broken, silent, fresh, binary = use(*map(bash, commands))

    assert (left.failed, left.text) == (True, "Exit status 3.")
    assert broken.failed and "syntax error" in broken.text
    assert (silent.text, fresh.text, binary.text) == ("(No output.)", "[]\ndata", "a\0b")


@on_linux
def test_a_command_that_never_ends_is_ended_with_all_its_children(play):
    def next_turn(request):
        survivors.append(is_running(name))
        return Reply(bash("cat ~/kept"))

    name, survivors = uuid.uuid4().hex, []
    endless = f"setsid bash -c 'trap \"\" TERM; exec -a {name} sleep 99' & sleep 99"
    episode = play([Reply(bash("echo yes > ~/kept"), bash(endless, timeout=200)), next_turn, "Done."])

    assert "took more than 0.2 seconds" in episode.results[1].text
    assert survivors == [False]
    assert episode.results[2].text == "yes"


@on_linux
def test_nothing_outlives_the_run(use):
    name = uuid.uuid4().hex
    [started] = use(bash(f"(exec -a {name} sleep 99) & echo started"))

    assert started.text == "started" and not is_running(name)


def test_a_command_is_ended_when_the_run_must_stop(play, workspace):
    class OutOfTime(Recorder):
        def check(self):
            if (workspace / "begun").exists():
                raise Stop("limit", "It ran out of time.")

    assert play([Reply(bash("touch begun; sleep 99"))], recorder=OutOfTime()).stop.status == "limit"


def test_long_output_keeps_its_ends_and_a_flood_is_ended(use):
    long, flood = use(bash("echo first; yes ñ€ | head -n 100001; echo last"), bash("yes"))

    assert set(long.text) >= {"ñ", "€"} and "Ã" not in long.text
    assert long.text.startswith("first") and long.text.endswith("last") and "bytes left out" in long.text
    assert flood.failed and "printed more than" in flood.text
    assert max(len(long.text), len(flood.text)) < shell.MAX_SHOWN + 200


@on_linux
def test_a_command_cannot_fill_memory_or_make_a_vast_file(use):
    memory, disk = use(bash("python -c 'bytearray(3 << 30)'"), bash("truncate -s 2G vast"))

    assert "MemoryError" in memory.text and disk.failed


def test_no_credential_reaches_a_command_or_the_transcript(play):
    episode = play([Reply(bash("env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline")), "Done."])

    assert "PATH=" in episode.results[0].text
    assert KEY.encode() not in msgspec.json.encode(episode.transcript)
