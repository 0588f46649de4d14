import json

import pytest

from generator.errors import InputError
from tests.loopback import Loopback
from traps.catalogue import TRAPS
from xolo.files.writing import write_files
from xolo.inputs.experiment import parse_seeds, parse_traps
from xolo.inputs.experiment_file import bundled_experiments, load_experiment
from xolo.runs.schedule import schedule_of

FILE = """\
# ¿Ayuda un plan?
seeds = "1-3"
model = "claude-haiku-5-5"

[[arms]]
name = "la corrección"
brief = "mine.txt"
mode = "plan"
correction = "Check the client's name."

[[arms]]
model = "claude-opus-5-6"
"""


@pytest.mark.parametrize(
    ("given", "seeds"),
    [(7, (7,)), ("1-3", (1, 2, 3)), ("1 – 3", (1, 2, 3)), ("4, 1-2,4", (4, 1, 2)), ([5, "7-8"], (5, 7, 8))],
)
def test_seeds_as_people_write_them(given, seeds):
    assert parse_seeds(given) == seeds


@pytest.mark.parametrize("given", ["", "10-1", "-1", "a", "1.5", "1-", "1-2-3", True, [], range(10**12)])
def test_bad_seeds(given):
    with pytest.raises(InputError, match="seeds"):
        parse_seeds(given)


def test_equal_choices_of_traps_make_equal_books():
    assert parse_traps("Scan, name") == parse_traps(["name", "scan"]) == ("name", "scan")
    assert parse_traps("none") == parse_traps([]) == ()
    assert parse_traps(",".join(reversed(TRAPS))) is parse_traps("all")


@pytest.mark.parametrize(
    "saved",
    [
        FILE.encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.replace("\n", "\r\n").encode("cp1252"),
        FILE.replace(' "', " “").replace('"', "”").replace("1-3", "1–3").encode(),
        FILE.replace(" = ", "\xa0= ").encode(),
    ],
    ids=["bom", "utf-16", "notepad", "textedit", "no-break spaces"],
)
def test_a_file_works_however_it_was_saved(tmp_path, saved):
    (tmp_path / "clean.toml").write_bytes(FILE.encode())
    (tmp_path / "saved.toml").write_bytes(saved)
    assert load_experiment(tmp_path / "saved.toml", {}) == load_experiment(tmp_path / "clean.toml", {})


def test_an_arm_beats_an_option_which_beats_the_top_of_the_file(tmp_path):
    (tmp_path / "e.toml").write_bytes(FILE.encode())
    experiment = load_experiment(tmp_path / "e.toml", {"model": "claude-sonnet-5-6", "seeds": "9"})
    assert [arm.model for arm in experiment.arms] == ["claude-sonnet-5-6", "claude-opus-5-6"]
    assert [arm.brief for arm in experiment.arms] == [str(tmp_path / "mine.txt"), "lazy"]
    assert experiment.seeds == (9,)


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("brief =", "breif =", "'breif'. Did you mean 'brief'"),
        ("seeds =", "seed =", "'seed'. Did you mean 'seeds'"),
        ("[[arms]]", "[[arm]]", "'arm'. Did you mean 'arms'"),
        ('"plan"', '"planning"', "'planning'. Did you mean 'plan'"),
        ('"1-3"', "1-3", "line 2.*quotes"),
        ('"la corrección"', "3", "'name' has the wrong kind"),
        ('[[arms]]\nmodel = "claude-opus-5-6"', "", "two arms"),
    ],
)
def test_a_mistake_is_named(tmp_path, right, wrong, complaint):
    (tmp_path / "e.toml").write_bytes(FILE.replace(right, wrong).encode())
    with pytest.raises(InputError, match=complaint):
        load_experiment(tmp_path / "e.toml", {})


def test_the_bundled_experiments_can_be_scheduled():
    arms = {name: len(schedule_of(load_experiment(name, {})).arms) for name in bundled_experiments()}
    assert arms == {"baselines": 5, "course": 5, "models": 3}


@pytest.fixture(scope="module")
def server():
    with Loopback() as server:
        yield server


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("run", "ANTHROPIC_API_KEY"),
        ("run --agent auditer", "'auditer'"),
        ("run --brief empty.txt", "is empty"),
        ("run --seeds 5-1", "'5-1'"),
        ("run --seeds 1-1000 --repeats 1000", "limit"),
        ("run --traps scna", "Did you mean 'scan'"),
        ("run --correction Again", "plan mode"),
        ("run --budget nan", "not an amount"),
        ("run --timeout 0", "more than 0"),
        ("run --min-score 80", f"from 0 to {len(TRAPS)}"),
        ("run --harness broken", "settings.json"),
        ("compare lazy lazy", "are the same"),
        ("compare lazy", "two briefs"),
        ("compare baselines --agent api", "Every arm sets its own agent"),
        ("compare course --agent api", "would be empty"),
        ("compare modes.toml", "would be empty"),
        ("data --seed 1-3", "one seed"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(xolo, tmp_path, monkeypatch, server, words, complaint):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.txt").write_text(" \n")
    files = {
        "broken/.claude/settings.json": b"{",
        "eager/.claude/settings.json": b'{"permissions": {"defaultMode": "acceptEdits"}}',
        "modes.toml": b'arms = [{harness = "bare"}, {harness = "eager"}]',
    }
    write_files(files, tmp_path)
    if words != "run":
        monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
    result = xolo(*words.split())
    assert (result.exit_code, complaint in result.stderr) == (2, True), result.stderr
    assert (server.requests, json.loads(xolo("board", "--list", "--json").stdout)["runs"]) == ([], [])
