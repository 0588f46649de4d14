import json
import os
import subprocess

import pytest

from generator.errors import InputError
from xolo.files.writing import write_files
from xolo.inputs.harness import harness_in, load_harness, write_harness
from xolo.inputs.harness_files import MAX_BYTES, MAX_FILES

OLD_FIGURES = "\n".join(f"F-{n} is short by {n},500.00" for n in range(10, 30))


@pytest.fixture
def project(tmp_path):
    def write(files, name="mi año"):
        write_files({k: v.encode() if isinstance(v, str) else v for k, v in files.items()}, tmp_path / name)
        return tmp_path / name

    return write


def hooks(command):
    return {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": command}]}]}}


def test_a_project_gives_its_instructions_and_what_they_need(project):
    needed = {
        "CLAUDE.md": "See @docs/house\\ rules.md and follow `docs/how to close.md`.",
        "docs/house rules.md": "Also @tone.",
        "docs/tone": "Be brief. Back to @../CLAUDE.md",
        "docs/how to close.md": "Fill in templates/report.md.",
        "templates/report.md": "Total: 1,000.00",
        "data/CLAUDE.md": "Amounts include IVA.",
        ".claude/settings.json": json.dumps(hooks('"$CLAUDE_PROJECT_DIR"/bin/guard')),
        "bin/guard": "#!/bin/sh\npython3 tools/check.py",
        "tools/check.py": "from money import cents",
        "tools/money.py": "cents = 100",
        ".claude/skills/close/SKILL.md": "Run ${CLAUDE_SKILL_DIR}/go.py",
        ".claude/skills/close/go.py": "pass",
        ".claude/skills/close/reference.md": "Then run add.js, and `python -m tools.total`.",
        ".claude/skills/close/scripts/add.js": "require('./cents')",
        ".claude/skills/close/scripts/cents.js": "100",
        "tools/total.py": "pass",
    }
    unneeded = dict.fromkeys(
        ["notes.md", "analysis.py", ".claude/skills/.DS_Store", ".claude/todos/a.json"], "x"
    )
    harness = load_harness(project(needed | unneeded))
    assert set(harness.files) == set(needed)
    assert (harness.label, harness.left_out) == ("mi año", {})


def test_old_books_reports_and_credentials_stay_behind_even_if_imported(project):
    behind = {
        "data/bank.csv": "id,amount",
        "contracts/a.pdf": "%PDF-1.4",
        "report.md": "F-12 is unpaid.",
        "reports/june.md": "F-12 is unpaid.",
        "cierre-junio.md": OLD_FIGURES,
        ".claude/skills/close/example.csv": OLD_FIGURES,
        ".claude/skills/close/last.xlsx": b"PK\x03\x04\0\0",
        ".env": "TOKEN=1",
        "secrets/bank.txt": "1234",
        ".claude/hooks/credentials.json": "{}",
        ".claude/settings.local.json": "{}",
    }
    harness = load_harness(project(behind | {"CLAUDE.md": " ".join(f"@{name}" for name in behind)}))
    assert list(harness.files) == ["CLAUDE.md"]
    assert set(harness.left_out) == set(behind)


def test_credentials_are_taken_out_of_instructions(project):
    variables = {"ANTHROPIC_BASE_URL": "http://127.0.0.1:1", "CRM_TOKEN": "hunter2", "TZ": "UTC"}
    settings = json.dumps({"apiKeyHelper": "cat key", "env": variables})
    files = load_harness(
        project({"CLAUDE.md": "Use sk-ant-api03-abcdefgh", ".claude/settings.json": settings})
    ).files
    assert b"abcdefgh" not in files["CLAUDE.md"]
    assert json.loads(files[".claude/settings.json"]) == {}


def test_only_what_is_known_to_be_instructions_is_taken_and_the_rest_is_named(project):
    data = [
        *("gcp-sa.json", "deploy.txt", "config/db.yaml", "bin/passwords", ".config/notes.md"),
        *(f".claude/skills/close/{name}" for name in (".envrc", ".pgpass", "login.toml", "old.sh", "a.png")),
    ]
    hook = {"type": "http", "url": "http://localhost", "headers": {"X-Sesame": "CANARY"}}
    settings = {
        "env": {"DATABASE_URL": "CANARY"},
        "someNewHelper": "CANARY",
        "hooks": {"Stop": [{"hooks": [hook]}]},
        "alwaysThinkingEnabled": False,
    }
    instructions = {
        "CLAUDE.md": "Use gcp-sa.json, deploy.txt, @config/db.yaml, ./bin/passwords and .config/notes.md.",
        ".claude/settings.json": json.dumps(settings),
    }
    harness = load_harness(project(dict.fromkeys(data, "CANARY") | instructions))
    assert set(harness.files) == set(instructions)
    assert b"CANARY" not in b"".join(harness.files.values())
    assert set(json.loads(harness.files[".claude/settings.json"])) == {"hooks", "alwaysThinkingEnabled"}
    assert set(harness.left_out) == {
        *data,
        ".claude/settings.json#env",
        ".claude/settings.json#someNewHelper",
    }


def test_settings_that_do_not_parse_stop_a_run_and_are_not_kept_from_work_by_hand(project):
    folder = project({"CLAUDE.md": "Be exact.", ".claude/settings.json": '{"env": {"DB": "CANARY"},}'})
    assert list(harness_in(folder).files) == ["CLAUDE.md"]
    with pytest.raises(InputError, match="not valid JSON: line 1, column 2"):
        load_harness(folder)


def test_the_bundled_harnesses_keep_their_hashes():
    hashes = [load_harness(name).hash for name in ("bare", "memory", "organisation")]
    assert hashes == ["e3b0c44298fc", "81ecb41046f5", "1432ed5dfa4f"]


def test_links_are_followed_only_to_what_may_be_taken(project):
    outside = project({"private.md": "mine", "skill/SKILL.md": "mine"}, "outside")
    folder = project(
        {"rules.txt": "Be exact.", ".env": "TOKEN=1", ".claude/rules/a.md": "@../../../outside/private.md"}
    )
    (folder / "CLAUDE.md").symlink_to("rules.txt")
    (folder / ".claude/rules/b.md").symlink_to(outside / "private.md")
    (folder / ".claude/rules/c.md").symlink_to(folder / ".env")
    (folder / ".claude/rules/circle").symlink_to(folder / ".claude/rules")
    (folder / ".claude/rules/self.md").symlink_to("self.md")
    (folder / ".claude/skills").symlink_to(outside)
    harness = load_harness(folder)
    assert list(harness.files) == [".claude/rules/a.md", "CLAUDE.md"]
    assert set(harness.left_out) == {".claude/rules/b.md", ".claude/rules/c.md", ".claude/skills"}


def test_a_hook_saved_on_windows_with_an_absolute_path_runs_in_another_folder(project, tmp_path):
    folder = project({"guard.sh": b"\xef\xbb\xbf#!/bin/sh\r\necho guarded\r\n"})
    project({".claude/settings.json": json.dumps(hooks(f'"{folder}/guard.sh"'))})
    write_harness(load_harness(folder).files, tmp_path / "workspace")
    (folder / "guard.sh").unlink()
    settings = json.loads((tmp_path / "workspace/.claude/settings.json").read_bytes())
    command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    environment = os.environ | {"CLAUDE_PROJECT_DIR": str(tmp_path / "workspace")}
    assert subprocess.check_output(command, shell=True, env=environment) == b"guarded\n"


def test_the_hash_follows_the_words_and_not_the_editor(project):
    plain = load_harness(project({"CLAUDE.md": "Sé exacto.\nSiempre.\n"}, "a"))
    notepad = load_harness(project({"claude.md": "Sé\xa0exacto. \r\nSiempre.".encode("utf-16")}, "b"))
    edited = load_harness(project({"CLAUDE.md": "Sé exacto.\nA veces.\n"}, "c"))
    assert plain.hash == notepad.hash != edited.hash


@pytest.mark.parametrize("name", ["bare", "memory", "organisation"])
def test_a_rung_is_recognised_in_a_workspace_that_was_worked_in(project, name):
    workspace = project({"data/bank.csv": "id", "report.md": "Done.", "work/match.py": "pass"})
    write_harness(load_harness(name).files, workspace)
    assert harness_in(workspace)[:3] == load_harness(name)[:3]


def test_an_edited_copy_does_not_pass_for_the_rung(project):
    assert load_harness(project({"CLAUDE.md": "Mine."}, "memory")).label == "./memory"


def test_a_harness_never_replaces_the_books(project):
    workspace = project({"README.md": "Closing date"})
    write_harness({"README.md": b"An old closing date"}, workspace)
    assert (workspace / "README.md").read_bytes() == b"Closing date"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"project/CLAUDE.md": "Be exact."}, "holds no instructions"),
        ({"CLAUDE.md.txt": "Be exact."}, "holds no instructions"),
        ({"CLAUDE.md": b"PK\x03\x04\0\0"}, "not plain text"),
        ({"CLAUDE.md": "a" * (MAX_BYTES + 1)}, "passes the limit"),
        ({f".claude/rules/{n}.md": "a" for n in range(MAX_FILES + 1)}, "passes the limit"),
    ],
)
def test_an_unusable_folder_gets_a_message(project, files, message):
    with pytest.raises(InputError, match=message):
        load_harness(project(files))


def test_a_mistyped_name_gets_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'organisation'"):
        load_harness("organization")


def test_a_subagent_leaves_behind_the_variables_of_its_servers(project):
    start = "---\nname: a\nmcpServers:\n  - crm:\n"
    end = "      command: crm\n---\nIn YAML, write:\n  env: test\n"
    files = {".claude/agents/a.md": f"{start}      env:\n        CRM: CANARY\n{end}"}
    assert harness_in(project(files)).files == {".claude/agents/a.md": (start + end).encode()}
