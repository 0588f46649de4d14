import os
import subprocess
import sys

import pytest

import xolo as library
from tests.loopback import Loopback, Reply, call, usage


def test_importing_xolo_loads_nothing_else():
    code = "import sys, xolo; print([m for m in sys.modules if m.startswith(('xolo.', 'msgspec', 'traps'))])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_generate_and_grade(tmp_path):
    workspace = library.generate(tmp_path / "books", seed=1, traps=["duplicate", "name"])
    (report := tmp_path / "report.md").write_text(
        f"Invoice {workspace.key.traps['duplicate'].invoice} was collected twice.", encoding="utf-8"
    )
    grade = library.grade(report, key=workspace.key_file)
    assert (grade.traps("found"), grade.out_of) == (["duplicate"], 2)
    assert library.grade("All is well.", key=workspace.key).score == 0
    (script := tmp_path / "audit.py").write_text("print('duplicate')", encoding="utf-8")
    for work in ([], [tmp_path / "missing.md"], [script]):
        with pytest.raises(library.InputError):
            library.grade(*work, key=workspace.key)


def test_compare_then_read_the_same_runs_as_a_data_frame(monkeypatch):
    with Loopback(lambda request: Reply("All is well.", usage=usage(input=0, output=1000))) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        comparison = library.compare("lazy", library.Arm(brief="thorough"), seeds=range(1, 3))
        again = library.run(library.Arm(brief="thorough"), seeds=[1, 2])
    assert [(arm.label, arm.scored) for arm in comparison.arms] == [("lazy", 2), ("thorough", 2)]
    assert (comparison.differences[0].ties, len(again), len(server.requests)) == (2, 2, 4)
    assert library.dataframe().groupby("brief").cost_usd.sum().to_dict() == {"lazy": 0.02, "thorough": 0.02}


def test_a_rejected_key_stops_the_sweep_with_its_cause(monkeypatch):
    with Loopback(key="the-right-key") as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "the-wrong-key")
        with pytest.raises(library.InputError, match="ANTHROPIC_API_KEY"):
            library.run(library.Arm(), seeds="1-50", jobs=1)
    assert library.dataframe().score.isna().tolist() == [True]


def test_a_report_and_its_key_are_taken_however_they_are_given(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workspace = library.generate("books", seed=1)
    finding = f"Invoice {workspace.key.traps['duplicate'].invoice} was collected twice, says bank.csv"
    (report := tmp_path / "my report.md").write_text(finding, encoding="utf-8")
    for work in ("my report.md", str(report), [report], tmp_path.glob("*.md"), finding, [finding]):
        assert library.grade(work, key=workspace).score == 1
    assert library.grade(report, key="books").score == 1
    for work in ("rr.md", "my raport.md", "out/report", "books", " ", [], None, b"text"):
        with pytest.raises(library.InputError):
            library.grade(work, key=workspace)


def test_arms_are_taken_by_name_by_path_and_in_lists(tmp_path):
    assert library.dataframe().groupby("arm").score.mean().empty
    (brief := tmp_path / "brief.txt").write_text("Look.", encoding="utf-8")
    (run,) = library.run("nothing", budget=None)
    assert library.run(library.Arm(brief=brief), agent="nothing")[0].spec.arm.agent == run.spec.arm.agent
    assert [arm.scored for arm in library.compare(["nothing", "shotgun"], seeds=1).arms] == [1, 1]
    assert library.dataframe(run).id.tolist() == [run.id]


@pytest.mark.parametrize(
    ("name", "arguments", "options", "complaint"),
    [
        ("generate", [], {"language": "es"}, "from: folder, seed, harness, level, lang, traps, invoices"),
        ("generate", [7], {}, "not int"),
        ("grade", ["All is well."], {"key": None}, "a workspace"),
        ("run", [7], {}, "not int"),
        ("run", ["nothing"], {"budget": "lots"}, "not an amount"),
        ("run", ["nothing"], {"budgt": 1}, "Did you mean 'budget'"),
        ("run", ["nothing"], {"jobs": "four"}, "whole number"),
        ("dataframe", ["runs"], {}, "store="),
    ],
)
def test_wrong_input_is_an_input_error(name, arguments, options, complaint):
    with pytest.raises(library.InputError, match=complaint):
        getattr(library, name)(*arguments, **options)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a thread choose its cores")
def test_a_sweep_takes_no_core_from_an_agents_commands_or_from_the_caller(monkeypatch):
    cores, policy = os.sched_getaffinity(0), os.sched_getscheduler(0)
    command = "python -c 'import os; print(os.sched_getaffinity(0), os.sched_getscheduler(0))'"
    with Loopback([Reply(call("Bash", command=command)), "Done."]) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        library.run(library.Arm())
    assert server.requests[1].results == [f"{cores} {policy}"]
    assert (os.sched_getaffinity(0), os.sched_getscheduler(0)) == (cores, policy)
