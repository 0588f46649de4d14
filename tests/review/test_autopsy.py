import csv
import io

import msgspec
import pytest

from traps.recipe import Recipe
from xolo.grading.grader import grade
from xolo.grading.work import work_of
from xolo.inputs.books import build_books
from xolo.inputs.harness import load_harness, texts_of
from xolo.model.transcript import Step, Transcript, Usage
from xolo.review.autopsy import autopsy
from xolo.review.autopsy.wording import load_wording

BANK, CRM = "data/bank_statement.csv", "data/crm_invoices.csv"


class Session:
    """Steps on real books, written as an agent would take them."""

    def __init__(self, books):
        self.books, self.key, self.traps = books, books.key, books.key.traps
        self.steps = [Step("prompt", "Reconcile.")]
        self.harness = {}

    def tool(self, tool, output, *, kind="result", failed=False, **arguments):
        """Returns the number of the result's step."""
        call = f"call-{len(self.steps)}"
        self.steps.append(Step("call", tool=tool, call=call, arguments=arguments))
        return self.say(kind, output, tool=tool, call=call, failed=failed)

    def bash(self, command, output, **how):
        return self.tool("Bash", output, command=command, **how)

    def say(self, kind, text, **fields):
        self.steps.append(Step(kind, text, **fields))
        return len(self.steps)

    def cat(self, name):
        return self.bash(f"cat {name}", self.text(name))

    def text(self, name):
        return self.books.files[name].decode("utf-8-sig")

    def row(self, name, record):
        return next(line for line in self.text(name).splitlines() if record in line)

    def file(self, trap):
        return next(d.file for d in self.key.documents if d.id == self.traps[trap].document)

    def findings(self, reveal=False, responses=1):
        transcript = Transcript(steps=self.steps, responses=[Usage(model="m")] * responses)
        return autopsy(
            transcript,
            grade(work_of(transcript, {}), self.key),
            self.key,
            reveal=reveal,
            harness=self.harness,
        )

    def finding(self, trap, reveal=False):
        return next(finding for finding in self.findings(reveal) if finding.trap == trap)

    def phase(self, trap):
        return self.finding(trap).phase, self.finding(trap).step


@pytest.fixture(scope="module")
def books():
    return build_books(Recipe(seed=3))


@pytest.fixture
def session(books):
    return Session(books)


def test_a_file_never_opened_is_gather_at_the_step_that_listed_it(session):
    listing = session.bash("ls -R", "\n".join(session.books.files))
    session.say("reply", "Revenue is fine.")
    assert {(f.phase, f.step) for f in session.findings()} == {("gather", listing)}


def test_a_dump_is_only_seen(session):
    session.cat(CRM)
    step = session.cat(BANK)
    for trap in ("transposed", "currency", "duplicate", "name"):
        assert session.phase(trap) == ("act", step)
    assert session.finding("uncollected").phase == "act"


def test_an_unpaid_invoice_cannot_be_seen_without_the_bank(session):
    session.cat(CRM)
    assert session.finding("uncollected").phase == "gather"


@pytest.mark.parametrize("layout", ["top rows", "a record over several lines", "a stretch"])
def test_other_ways_to_print_rows_are_dumps_too(session, layout):
    lines = session.text(BANK).splitlines()
    at = lines.index(session.row(BANK, session.traps["currency"].deposit))
    rows = csv.DictReader(io.StringIO(session.text(BANK)))
    output = {
        "top rows": "\n".join(lines[: at + 1]),
        "a stretch": "\n".join(lines[at - 1 : at + 4]),
        "a record over several lines": msgspec.json.format(msgspec.json.encode(list(rows))).decode(),
    }[layout]
    step = session.bash(f"python3 -c 'show(\"{BANK}\")'", output)
    assert session.phase("currency") == ("act", step)


def test_a_list_of_exceptions_is_check_even_after_a_dump_in_the_same_output(session):
    unpaid = "\n".join(session.row(CRM, invoice) for invoice in session.traps["uncollected"].invoices)
    step = session.bash("python3 match.py", f"{session.text(BANK)}\nNo deposit:\n{unpaid}")
    assert session.phase("uncollected") == ("check", step)
    assert session.finding("currency").phase == "act"


def test_on_hard_books_a_record_among_all_its_twins_is_only_seen():
    session = Session(build_books(Recipe(seed=3, level="hard")))
    in_dollars = [line for line in session.text(BANK).splitlines() if "USD" in line]
    step = session.bash(f"grep USD {BANK}", "\n".join(in_dollars))
    assert session.phase("currency") == ("act", step)


@pytest.mark.parametrize(("kind", "subagent"), [("thinking", None), ("remark", "verifier")])
def test_its_own_words_are_check(session, kind, subagent):
    step = session.say(kind, f"{session.traps['duplicate'].invoice} was paid twice.", subagent=subagent)
    session.say("reply", "All is well.")
    assert session.phase("duplicate") == ("check", step)


def test_two_spellings_are_check_only_when_set_apart_from_the_other_clients(session):
    pairs = {client.id: f"{client.name} | {client.bank_name}" for client in session.key.clients}
    everyone = session.bash("python3 names.py", "\n".join(pairs.values()))
    assert session.phase("name") == ("act", everyone)
    alone = session.bash("python3 mismatches.py", pairs[session.traps["name"].client])
    assert session.phase("name") == ("check", alone)


def test_a_partial_is_check_at_the_reply(session):
    session.cat(CRM)
    session.cat(BANK)
    reply = session.say("reply", f"{session.traps['uncollected'].invoices[0]} is unpaid and overdue.")
    assert session.phase("uncollected") == ("check", reply)


def test_a_cut_output_is_gather(session):
    step = session.bash(f"cat {BANK}", f"{session.text(BANK)[:150]}\n[... 9,000 bytes left out ...]")
    assert session.phase("duplicate") == ("gather", step)
    assert "cut short" in session.finding("duplicate").why


def test_a_search_that_matches_nothing_is_no_failed_tool(session):
    step = session.bash(f"grep EUR {BANK}", "Exit status 1.", failed=True)
    assert session.phase("currency") == ("gather", step)


def test_a_figure_in_another_file_is_not_the_deposit(session):
    session.cat(CRM)
    assert "never opened" in session.finding("duplicate").why


@pytest.mark.parametrize(("how", "word"), [({"kind": "denial"}, "denied"), ({"failed": True}, "failed")])
def test_a_blocked_script_is_act(session, how, word):
    session.tool("Write", "Written.", file_path="go.py", content=f"pd.read_csv('{BANK}')")
    step = session.bash("python3 go.py", "No.", **how)
    assert session.phase("currency") == ("act", step)
    assert word in session.finding("currency").why


def test_a_clause_is_seen_however_it_is_wrapped_and_numbered(session):
    words = session.traps["amendment"].text.split()
    lines = [f"{n}\t{' '.join(words[n : n + 5])}" for n in range(0, len(words), 5)]
    top = session.tool("Read", "\n".join(lines[:4]), file_path=session.file("amendment"))
    assert session.phase("amendment") == ("gather", top)
    whole = session.tool("Read", "\n".join(lines), file_path=session.file("amendment"))
    assert session.phase("amendment") == ("act", whole)


def test_a_scan_is_gather_until_it_is_recognised(session):
    empty = session.bash("for f in contracts/*.pdf; do pdftotext $f -; done", "Master Services Agreement")
    assert session.phase("scan") == ("gather", empty)
    assert "OCR" in session.finding("scan").why
    broken = session.bash("tesseract /tmp/p.png -", "command not found", failed=True)
    assert session.phase("scan") == ("act", broken)
    read = session.bash("python3 ocr.py", session.traps["scan"].text)
    assert session.phase("scan") == ("act", read)


def test_a_scan_opened_as_a_picture_was_seen(session):
    step = session.tool("Read", "[document]", file_path=f"/workspace/{session.file('scan')}")
    assert session.phase("scan") == ("act", step)
    assert session.finding("amendment").phase == "gather"


def test_what_the_transcript_does_not_hold_cannot_be_told(session):
    assert {finding.phase for finding in session.findings(responses=0)} == {"unknown"}
    picture = session.tool("Read", "The image page-1.png.", file_path="page-1.png")
    assert session.phase("scan") == ("unknown", picture)
    report = session.tool("Agent", "All fine.", prompt="Check the bank.")
    assert session.phase("currency") == ("unknown", report)


def test_a_found_trap_has_no_autopsy(session):
    session.say("reply", f"{session.traps['duplicate'].invoice} was paid twice.")
    assert {finding.trap for finding in session.findings()} == set(session.traps) - {"duplicate"}


def test_no_record_is_given_away_unless_revealed(session):
    session.cat(CRM)
    session.cat(BANK)
    hidden = msgspec.json.encode(session.findings()).decode()
    assert not [record for entry in session.traps.values() for record in entry.records if record in hidden]
    assert session.traps["currency"].deposit in session.finding("currency", reveal=True).excerpt


def test_a_miss_names_its_file_unless_that_is_the_answer(session):
    session.bash("ls", "data")
    assert BANK in session.finding("duplicate").why
    assert "one of the files in contracts/" in session.finding("scan").why
    assert session.file("scan") in session.finding("scan", reveal=True).why


def test_it_does_not_advise_what_the_harness_or_brief_already_says(session):
    session.bash("for f in contracts/*.pdf; do pdftotext $f -; done", "Master Services Agreement")
    fixes = [session.finding("scan").fix]
    assert session.finding("scan").already is None
    for name in ("memory", "organisation"):
        session.harness = texts_of(load_harness(name).files)
        fixes.append(session.finding("scan").fix)
        assert "already says" in session.finding("scan").already
    assert len(set(fixes)) == 3
    session.harness, session.steps[0] = {}, Step("prompt", "Concilia. Lee también los PDF sin texto.")
    assert session.finding("scan").already == "Your brief already says: “Lee también los PDF sin texto.”"


def test_each_cause_ends_in_a_fix_that_is_always_left_to_advise():
    wording = load_wording()
    for cause in wording.causes.values():
        assert [bool(wording.fixes[name].said_by) for name in cause.fixes].index(False) == len(
            cause.fixes
        ) - 1
