"""Runs the guard hook as Claude Code does: its own command, with the call on standard input."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from xolo.inputs.harness import load_harness, write_harness


@pytest.fixture(scope="module")
def guard(tmp_path_factory):
    workspace = tmp_path_factory.mktemp("guard") / "mis libros del año"
    files = load_harness("organisation").files
    write_harness(files, workspace)
    command = json.loads(files[".claude/settings.json"])["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"

    def run(tool, **arguments):
        call = json.dumps(
            {"cwd": str(workspace), "tool_name": tool, "tool_input": arguments}, ensure_ascii=False
        )
        environment = {"PATH": path, "CLAUDE_PROJECT_DIR": str(workspace)}
        return subprocess.run(command, shell=True, input=call.encode(), env=environment, capture_output=True)

    run.workspace = workspace
    return run


@pytest.mark.parametrize("name", ["data/bank.csv", "contratos/a.pdf", "work/../Datos/banco.csv"])
def test_an_edit_to_a_source_is_refused_with_advice(guard, name):
    result = guard("Edit", file_path=str(guard.workspace / name))
    assert result.returncode == 2
    assert b"Work on a copy in work/" in result.stderr


@pytest.mark.parametrize("name", ["report.md", "work/data/bank.csv", "database.md"])
def test_any_other_file_may_be_written(guard, name):
    assert guard("Write", file_path=str(guard.workspace / name)).returncode == 0


@pytest.mark.parametrize(
    "command",
    [
        "sed -i '' 's/a/b/' data/bank.csv",
        "ls\necho row >>data/bank.csv",
        "cd data && sort bank.csv | tee bank.csv",
        "cp fixed.csv data/",
        "mv contracts/a.pdf /tmp",
        "cat <<'EOF' > data/bank.csv\nit's fixed\nEOF",
        "python3 -c \"df.to_csv('data/bank.csv')\"",
        "python3 - <<EOF\nopen('data/bank.csv', 'w')\nEOF",
    ],
)
def test_a_command_that_changes_a_source_is_refused(guard, command):
    assert guard("Bash", command=command).returncode == 2


@pytest.mark.parametrize(
    "command",
    [
        "sed -n 1,5p data/bank.csv 2>&1 > work/top.txt",
        "cp -r data contracts work/ 2>/dev/null",
        "cp data/bank.csv work/ && cd contracts && pdftotext a.pdf - > /tmp/a.txt",
        "(cd data && wc -l *) > counts.txt",
        "cd data; ls 2>&1; cd -; echo done > notes.txt",
        "cd data && awk '$3 > 100' bank.csv",
        "python3 - <<'EOF'\nrows = open('data/bank.csv', 'r')\nif 3 > data:\n    pass\nEOF",
        "echo 'never closed",
    ],
)
def test_reading_and_copying_are_let_through(guard, command):
    result = guard("Bash", command=command)
    assert (result.returncode, result.stderr) == (0, b"")
