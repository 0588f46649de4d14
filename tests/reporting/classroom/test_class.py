import csv
import json
import re
import shutil
import zipfile
from decimal import Decimal
from pathlib import Path
from urllib.parse import unquote

import pytest
from msgspec.structs import replace

from tests.reporting.made import ALL
from tests.reporting.stored import MODEL, findings, key_of, stored
from traps.key import records_in
from xolo.cli import classroom
from xolo.model.run import Cost
from xolo.model.spec import FROM_FILE
from xolo.reporting.classroom import folder
from xolo.reporting.classroom.bundle import pack
from xolo.reporting.classroom.hand_ins import MEMBER
from xolo.store.runs import Store

FOUR = ("uncollected", "duplicate", "currency", "transposed")
THE_LIST = (
    "Look for invoices never paid, transposed digits, deposits in dollars, duplicate payments, "
    "misspelled client names, a contract amendment, and a scanned contract."
)


@pytest.fixture
def student(store, tmp_path):
    """Adds an attempt that found `score` traps to a student's own store, and hands in her bundle."""

    def attempt(name, score, *, file=None, harness=None, books=None, cost=None, **options):
        own = Store(tmp_path / "stores" / (file or name))
        options.setdefault("brief", f"Reconcile the books{', please' * len(own.ids())}.")
        run = stored(own, FOUR[:score], **options)
        run = replace(run, cost=cost or run.cost)
        run = replace(run, spec=replace(run.spec, books=replace(run.spec.books, **books or {})))
        own.save(run, replace(own.evidence(run), harness=harness), own.key(run))
        Path("class").mkdir(exist_ok=True)
        Path("class", f"{file or name}.zip").write_bytes(pack(own.runs(), own, name, pytest.fail))
        return run

    return attempt


def sheet(name):
    with Path("reports", name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def page():
    return Path("reports/class.html").read_text(encoding="utf-8")


def pages():
    links = dict.fromkeys(re.findall(r'href="(class-students/[^"]+)"', page()))
    return [Path("reports", unquote(link)).read_text(encoding="utf-8") for link in links]


def ranks(result):
    return {row["student"]: row["rank"] for row in result["students"]}


def test_students_are_ranked_by_best_score_and_then_by_cost(xolo, graded, student):
    for score in (1, 4, 3):
        student("Zoe", score, output=2000)
    student("Bo", 4, output=500)
    student("Ángel", 4, arm={"model": "a-model-with-no-price"})
    student("Cy", 2)
    student("Di", 2)
    assert ranks(graded()) == {"Bo": 1, "Zoe": 2, "Ángel": 3, "Cy": 4, "Di": 4}
    assert re.findall(r'title="(\w+)">\1<', page()) == ["Bo", "Zoe", "Ángel", "Cy", "Di"]
    *others, zoe = sheet("gradebook.csv")
    assert [row["student"] for row in others] == ["Ángel", "Bo", "Cy", "Di"]
    assert [zoe[name] for name in ("first_score", "best_score", "change", "best_attempt", "attempts")] == [
        *("1.0", "4.0", "3.0", "2", "3")
    ]
    assert (others[0]["cost_per_run"], others[0]["change"], others[0]["revenue"]) == ("", "", "not given")
    printed = " ".join(xolo("report", "--class", "class").stdout.split())
    assert "Mean: 2.6 at first, 3.2 at best" in printed
    assert all(found in printed for found in ("duplicate 5", "currency 3", "scan 0"))
    runs = [row for row in sheet("class-runs.csv") if row["student"] == "Zoe"]
    assert [row["trap_transposed"] for row in runs] == ["missed", "found", "missed"]


@pytest.mark.parametrize(
    ("reason", "options"),
    [
        ("scripted", {"arm": {"agent": "auditor", "model": None}}),
        ("from_file", {"arm": {"agent": FROM_FILE, "model": None}}),
        ("pointed", {"pointed": ["scan"]}),
        ("pointed", {"harness": {"CLAUDE.md": f"Check {key_of().traps['duplicate'].invoice}."}}),
        ("given_the_list", {"harness": {"CLAUDE.md": THE_LIST}}),
        ("given_the_list", {"brief": THE_LIST, "harness": None}),
    ],
)
def test_what_a_model_did_not_find_by_itself_never_leads(graded, student, reason, options):
    student("Ana", 2)
    student("Bo", 1)
    student("Bo", 4, **options)
    student("Cy", 4, **options)
    result = graded()
    assert ranks(result) == {"Ana": 1, "Bo": 2, "Cy": None}
    assert [row["apart"] for row in result["runs"]] == [None, None, reason, reason]
    assert [row["apart"] for row in result["rows"]] == [None, None, reason, reason]
    assert "Cy" in page().partition("Not ranked")[2]


def test_a_report_from_a_file_costs_what_was_stated_or_is_unknown(graded, student):
    from_file = {"agent": FROM_FILE, "model": None}
    student("Ana", 2, arm=from_file, cost=Cost(cost_usd=Decimal("0.25"), stated=True))
    student("Bo", 2, arm=from_file, cost=Cost(cost_usd=None))
    assert [(row["spent"], row["cost_is_stated"]) for row in graded()["rows"]] == [
        (0.25, True),
        (None, False),
    ]
    assert "$0.25 as stated" in page()
    assert "unknown</td>" in page()


def test_levels_and_sets_of_traps_are_ranked_apart(graded, student):
    student("Ana", 2)
    student("Bo", 1)
    student("Bo", 0, books={"level": "hard"})
    student("Cy", 0, books={"traps": ("name", "scan")})
    rows = graded()["students"]
    assert [(row["rank"], row["out_of"]) for row in rows] == [(1, ALL), (2, ALL), (1, 2)]
    assert rows[1]["notes"] == f"Hard books: 0.0 of {ALL}."
    assert re.findall("<h2>(.*books.*)</h2>", page()) == [
        *("Classic books", "Classic books, only name + scan", "Hard books")
    ]


def test_a_student_with_no_finished_run_has_no_score_and_no_rank(graded, student):
    student("Ana", 2, status="api_error")
    (row,) = graded()["students"]
    assert (row["rank"], row["best_score"], row["spent"]) == (None, None, 0.019)


def test_a_second_hand_in_is_the_same_student_but_a_namesake_is_not(graded, student):
    student("Ana", 1)
    shutil.copy("class/Ana.zip", "class/monday.zip")
    student("Ana", 3)
    student("Ana", 2, file="other")
    rows = graded()["students"]
    assert [(row["best_score"], row["runs"]) for row in rows] == [(3, 2), (2, 1)]
    assert all("Another bundle has this name" in row["notes"] for row in rows)


def test_a_run_in_two_students_bundles_is_noticed(graded, handed_in):
    Path("class/bo.json").write_text(json.dumps(handed_in | {"student": "Bo"}), encoding="utf-8")
    assert [row["also_in"] for row in graded()["rows"]] == ["bo.json", "ana.zip"]
    assert "The same run is also in bo.json" in page()


def test_a_students_page_has_her_attempts_and_gives_no_record_away(graded, student):
    first, second = key_of(1), key_of(2)
    client = next(each.name for each in first.clients if each.name not in {c.name for c in second.clients})
    student("Ana", 4, harness={"CLAUDE.md": "Be brief."}, brief=f"Is {findings(first)['currency']}")
    student("Ana", 4, seed=2, harness={"CLAUDE.md": f"Be brief.\nLast time it was {client}. <b>"})
    graded()
    (hers,) = pages()
    for shown in ("Reconcile the books", "+ Last time it was", "&lt;b&gt;", "was paid twice", "$0.019"):
        assert shown in hers
    for hidden in (*records_in(first, FOUR), *records_in(second, FOUR), client.split()[1]):
        assert hidden not in hers + page()
    graded("--reveal")
    assert first.traps["duplicate"].invoice in pages()[0]
    assert first.traps["duplicate"].invoice not in page()


def test_watch_grades_only_what_is_new(xolo, student, monkeypatch):
    Path("class").mkdir()
    seen, grade = [], folder.shown_run

    def arrivals():
        assert 'http-equiv="refresh"' in page()
        yield student("Ana", 1)
        Path("class/Bo.zip").write_bytes(Path("class/Ana.zip").read_bytes()[:100])
        yield
        assert "damaged" in page()
        yield student("Bo", 2)
        yield student("Ana", 3)
        assert "damaged" not in page()
        yield Path("class/Bo.zip").unlink()
        raise KeyboardInterrupt

    steps = arrivals()
    monkeypatch.setattr(classroom, "sleep", lambda _: next(steps))
    monkeypatch.setattr(folder, "shown_run", lambda run, *a, **k: seen.append(run.id) or grade(run, *a, **k))
    result = xolo("report", "--class", "class", "--watch", "--json")
    assert [(row["student"], row["best_score"]) for row in json.loads(result.stdout)["students"]] == [
        ("Ana", 3)
    ]
    assert len(seen) == 3
    assert 'http-equiv="refresh"' not in page()
    assert len(list(Path("reports/class-students").iterdir())) == 1


def test_several_processes_grade_as_one_does(graded, student, monkeypatch):
    for score in range(1, 5):
        student(f"Student {score}", score)
    alone = graded()
    monkeypatch.setattr(folder, "RUNS_A_PROCESS", 2)
    monkeypatch.setattr(folder.os, "cpu_count", lambda: 2)
    assert graded() == alone


def test_show_and_report_take_a_bundle(xolo, store, student):
    first, second = student("Ana", 1), student("Ana", 3, files={"notes.md": b"Done."})
    latest = json.loads(xolo("show", "class/Ana.zip", "--json").stdout)
    assert (latest["id"], latest["score"], latest["autopsy"]) == (second.id, 3, [])
    assert first.id in xolo("show", "class/Ana.zip").stderr
    assert json.loads(xolo("show", "class/Ana.zip", first.id[:6], "--json").stdout)["score"] == 1
    xolo("report", "class/Ana.zip")
    xolo("report", "class/Ana.zip", "--homework")
    assert first.id in Path("reports/report.html").read_text(encoding="utf-8")
    assert "Ana" in Path("reports/homework.md").read_text(encoding="utf-8")
    assert not store.ids()
    refused = xolo("show", "reports/report.html")
    assert (refused.exit_code, "not a bundle" in refused.stderr) == (2, True)


def test_a_bundle_of_the_first_release_is_graded_into_the_same_fields(graded, store):
    zipfile.ZipFile(Path(__file__).parents[2] / "store/release-0.1.0/bundle.zip").extract(MEMBER, "class")
    result = graded()
    assert [(row["student"], row["rank"], row["best_score"]) for row in result["students"]] == [
        ("Student", 1, 7)
    ]
    fields = "student file books arm score out_of false_alarms scored planned pointed cost_per_run spent"
    assert list(sheet("class.csv")[0])[:14] == [*fields.split(), "api_equivalent", "also_in"]


def test_books_with_no_trap_never_supply_the_mark_of_a_student_who_has_another(graded, student):
    student("Ana", 3)
    for name in ("Ana", "Bo"):
        student(name, 0, books={"traps": ()})
    assert [(row["best_score"], row["out_of"]) for row in graded()["students"]] == [(3, ALL), (0, 0)]


def test_an_attempts_label_in_the_csv_is_that_of_its_runs(graded, student):
    runs = [student("Ana", 2, arm={"model": model, "mode": "plan"}) for model in (MODEL, "claude-haiku-4-5")]
    assert [row["arm"] for row in graded()["rows"]] == [run.spec.label for run in runs]


def test_a_quotes_line_is_hidden_since_it_may_be_the_records_line_in_the_books(graded, student):
    twice = key_of().traps["duplicate"].invoice
    rows = [f"{each.id},{'paid twice' if each.id == twice else 'ok'}" for each in key_of().invoices]
    student("Ana", 0, files={"checked.csv": "\n".join(["invoice,note", *rows]).encode()})
    line = f"checked.csv, line {rows.index(f'{twice},paid twice') + 2}"
    graded()
    assert ("paid twice" in pages()[0], line in pages()[0]) == (True, False)
    graded("--reveal")
    assert line in pages()[0]


def test_a_run_with_no_harness_kept_is_given_the_list_by_its_prompts_wherever_it_is_shown(xolo, store):
    run = stored(store, brief=THE_LIST)
    store.replace(replace(run, list_in_prompts=False))
    xolo("export", "bundle")
    xolo("regrade")
    for source in ([], ["reports/bundle.zip"]):
        shown = json.loads(xolo("show", *source, "--json").stdout)
        assert (shown["told"], shown["given_the_list"]) == (None, True)


def test_a_class_of_ones_own_that_records_no_tokens_is_not_the_cheapest(xolo, graded, store, student):
    report = "\n\n".join(findings(key_of()).values())
    Path("silent.py").write_text(
        f"class Mine:\n    def run(self, task):\n        return {report!r}\n", "utf-8"
    )
    stored(store, FOUR)
    xolo("run", "--agent", "silent:Mine")
    (table,) = json.loads(xolo("board", "--json").stdout)["tables"]
    assert [(arm["score"], arm["cheapest"]) for arm in table["arms"]] == [(4, False), (4, False)]
    assert "No model's tokens were recorded" in xolo("board").stdout
    assert xolo("report", "latest").exit_code == 0
    xolo("export", "bundle", "latest", "--name", "Bo", "--out", "class/bo.zip")
    student("Ana", 4)
    assert ranks(graded()) == {"Ana": 1, "Bo": None}
