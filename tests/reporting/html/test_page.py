import json
import shlex
import shutil
from decimal import Decimal
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from msgspec.structs import replace

from tests.reporting.made import ALL
from tests.reporting.stored import MODEL, findings, key_of, stored
from traps.catalogue import TRAPS
from xolo.inputs.workspace import MARKER
from xolo.model.run import Cost
from xolo.model.spec import FROM_FILE
from xolo.model.transcript import Step
from xolo.reporting.html import page

HOSTILE = '</pre></details><script>document.title="run"</script><img src=x onerror=alert(1)>$\\frac{$'
SCRIPT = {"agent": "auditor", "model": None}
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


def report(xolo, *options):
    (path,) = json.loads(xolo("report", "--json", *options).stdout)["files"]
    return Path(path)


def html(xolo, *options):
    return report(xolo, *options).read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_in_a_browser_it_is_self_contained_inert_and_fits_a_phone(xolo, store):
    from playwright.sync_api import sync_playwright

    steps = [Step("plan", HOSTILE), Step("call", tool=HOSTILE, arguments={HOSTILE: "x" * 500})]
    stored(
        store,
        brief=HOSTILE,
        says=HOSTILE,
        steps=steps,
        files={"<b>.md": HOSTILE.encode()},
        arm={"brief": HOSTILE},
    )
    stored(store, seed=2, status="api_error")
    stored(store, seed=2, arm={"model": "mystery-1"})
    pages = report(xolo), Path(json.loads(xolo("report", "--homework", "--json").stdout)["files"][0])
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        requests = []
        tab.on("request", lambda request: requests.append(request.url))
        for path, charts in zip(pages, (2, 0), strict=True):
            tab.goto(path.as_uri())
            tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
            assert HOSTILE in tab.inner_text("main")
            assert tab.locator("script").count() == 0
            assert tab.locator("svg").count() == charts
            for width in (360, 840, 1000, 1280):
                tab.set_viewport_size({"width": width, "height": 800})
                assert tab.evaluate("document.documentElement.scrollWidth") == width
        assert [url for url in requests if not url.startswith("data:")] == [path.as_uri() for path in pages]


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_homework_prints_her_name_on_every_page_and_follows_dark_mode_only_on_screen(xolo, store):
    import pypdfium2
    from playwright.sync_api import sync_playwright

    for number in range(12):
        stored(store, brief=f"Brief {number}.\n" * (number + 1))
    name = 'Ana "</style>" Pérez'
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        tab = browser.new_page(color_scheme="dark")
        tab.goto(
            Path(
                json.loads(xolo("report", "--homework", "--name", name, "--json").stdout)["files"][0]
            ).as_uri()
        )
        pages = [each.get_textpage().get_text_range() for each in pypdfium2.PdfDocument(tab.pdf())]
        red_in_the_ink = "parseInt(getComputedStyle(document.body).color.slice(4))"
        on_screen = tab.evaluate(red_in_the_ink)
        tab.emulate_media(media="print")
        assert on_screen > 128 > tab.evaluate(red_in_the_ink)
    assert len(pages) > 1
    assert all(name in each for each in pages)
    assert "Seed 1" in pages[-1]
    for each in pages:  # each attempt but the first is on one page with what changed
        assert each.count(MODEL) - each.count("Attempt 1 2026") == each.count("What changed")


def parsed(xolo):
    return BeautifulSoup(html(xolo), "lxml")


def test_every_link_has_its_target_and_a_row_links_to_its_runs_by_id(xolo, store):
    runs = [stored(store, repeat=repeat) for repeat in (1, 2, 3)]
    whole = parsed(xolo)
    ids = [each["id"] for each in whole.select("[id]") if not each.find_parent("svg")]
    assert len(ids) == len(set(ids))
    assert {link["href"][1:] for link in whole.select("a")} <= set(ids)
    assert [link.text for link in whole.select(".board a")] == [runs[2].id, "and 2 more"]


@pytest.mark.parametrize("name", ["report.md", "report.csv", "report.html"])
def test_a_quote_links_to_its_row_in_a_table(xolo, store, name):
    invoice = key_of().traps["duplicate"].invoice
    rows = [("Item", "Note"), *((f"Check {n}", "fine") for n in range(40)), (invoice, "was paid twice")]
    head, *body = (f"| {' | '.join(row)} |" for row in rows)
    text = {
        "report.md": "\n".join([head, "|---|---|", *body]),
        "report.csv": "\n".join(map(",".join, rows)),
        "report.html": "<table>" + "".join(f"<tr><td>{a}<td>{b}" for a, b in rows),  # all on one line
    }
    stored(store, [], files={name: text[name].encode()})
    whole = parsed(xolo)
    row = whole.select_one(whole.select_one("cite a")["href"]).find_parent("tr")
    assert [cell.text for cell in row.select("td")] == [invoice, "was paid twice"]
    assert row.find_parent("details").has_attr("open")


def test_it_opens_with_the_result_which_a_script_or_the_list_never_leads(xolo, store):
    stored(store)
    assert parsed(xolo).select_one(".result").text == f"The agent found 2 of {ALL} traps, for $0.019."
    every = list(findings(key_of()))
    stored(store, every, arm=SCRIPT)
    store.replace(replace(stored(store, every, brief="The list."), told=tuple(TRAPS)))
    whole = parsed(xolo)
    assert f"found 2 of {ALL} traps" in whole.select_one(".result").text
    assert "given the list" in whole.select(".run > summary")[-1].text


def test_a_run_is_told_in_full(xolo, store):
    stored(store, steps=[Step("plan", "First the bank.")], files={"notes.md": "Señas".encode("utf-16")})
    text = html(xolo)
    for said in (
        "Reconcile these books",
        "First the bank.",
        "Señas",
        findings(key_of())["duplicate"],
        "gather",
    ):
        assert said in text


def test_a_missed_trap_is_given_away_only_on_request(xolo, store):
    missed = key_of().traps["currency"].deposit
    stored(store, steps=[Step("thinking", f"{missed} looks odd.")], files={f"{missed}.txt": missed.encode()})
    stored(store, ["currency"], arm=SCRIPT)  # as `make demo` leaves on the first seeds
    assert missed not in html(xolo)
    assert findings(key_of())["currency"] in html(xolo, "--reveal")


def test_a_page_of_baselines_says_so(xolo, store):
    stored(store, arm=SCRIPT)
    assert "These are scripted baselines" in html(xolo)


def test_a_large_store_is_cut_and_says_where_the_rest_is(xolo, store, monkeypatch):
    monkeypatch.setattr(page, "MAX_DETAILED_RUNS", 2)
    flood = [Step("result", "many words " * 100_000)] * 3
    oldest, *_ = [stored(store, repeat=repeat, steps=flood) for repeat in (1, 2, 3)]
    text = html(xolo)
    assert len(text) < page.MAX_CHARACTERS_SHOWN
    assert "more characters" in text
    assert f"xolo report {oldest.id}" in text
    assert "many words" in html(xolo, oldest.id)


def test_a_run_whose_transcript_is_lost_keeps_its_score(xolo, store):
    run = stored(store)
    (store.folder_of(run) / "evidence.json").unlink()
    text = html(xolo)
    assert f"2 of {ALL}" in text
    assert f"Run {run.id} is damaged" in text


def test_it_goes_into_reports_but_never_into_a_workspace(xolo, store, tmp_path, monkeypatch):
    stored(store, status="api_error")
    assert report(xolo) == tmp_path / "reports" / "report.html"
    workspace = tmp_path / "books"
    (workspace / "data").mkdir(parents=True)
    (workspace / MARKER).touch()
    monkeypatch.chdir(workspace / "data")
    assert not report(xolo).is_relative_to(workspace)
    for command in (["report"], ["report", "--homework"], ["export", "bundle"], ["export", "atif"]):
        result = xolo(*command, "--out", "here")
        assert (result.exit_code, "is in the workspace" in result.stderr) == (2, True)
    assert not any((workspace / "data").iterdir())


def test_an_empty_store_gets_a_message(xolo, store):
    result = xolo("report")
    assert (result.exit_code, "There is no run" in result.stderr) == (2, True)


def test_a_run_with_a_trap_that_was_since_taken_out_is_still_told(xolo, store, monkeypatch):
    stored(store)
    monkeypatch.setattr("xolo.review.autopsy.TRAPS", {})
    assert xolo("report").exit_code == 0
    assert "has no such trap" in xolo("show").stdout


def test_the_commands_on_a_bundles_page_work_without_the_students_store(xolo, store, monkeypatch):
    monkeypatch.setattr(page, "MAX_DETAILED_RUNS", 1)
    runs = [stored(store, repeat=repeat) for repeat in (1, 2)]
    xolo("export", "bundle", "--out", "Ana P.zip")
    shutil.rmtree(store.folder)
    codes = [each.text for each in BeautifulSoup(html(xolo, "Ana P.zip"), "lxml").select("code")]
    commands = [code.replace("RUN", runs[0].id) for code in codes if code.startswith("xolo ")]
    assert [xolo(*shlex.split(command)[1:]).exit_code for command in commands] == [0, 0, 0]


def test_cost_is_not_charted_when_none_is_known_to_be_above_nothing(xolo, store):
    stored(store, arm=SCRIPT)
    stored(store, arm={"model": "mystery-1"})
    assert [each.contents[0].strip() for each in parsed(xolo).select("figure h3")] == ["Score over time"]


def test_a_total_says_that_only_part_of_it_was_stated(xolo, store):
    stored(store)
    store.replace(
        replace(
            stored(store, arm={"agent": FROM_FILE, "model": None}),
            cost=Cost(cost_usd=Decimal(1), stated=True),
        )
    )
    assert "$1.02, partly as stated" in parsed(xolo).select_one(".facts").text
