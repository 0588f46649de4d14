"""How sentences are cut, and how ids, names, amounts and dates are read in them."""

import pytest
from msgspec.structs import replace

from benchmarks.cases import case_books
from benchmarks.corpus import CORPUS, labelled_work
from xolo.grading.text.mentions import Id, scan
from xolo.grading.text.phrases import Meaning, Phrasebook
from xolo.grading.text.records import Name, records_of
from xolo.grading.text.tokens import Number, sentences

SHORT_IDS = labelled_work(CORPUS / "pilot")[0].key
"""Its ids are like INV-2026-010, DEP-0007 and MSA-09."""


def read(text, key, column=""):
    """The mentions in brief: an id, with ? if it is unsure; a client's id; an amount; or a month/day."""

    def brief(mention):
        if isinstance(mention, Id):
            return mention.record.id + "?" * (not mention.sure)
        if isinstance(mention, Name):
            return "+".join(sorted(mention.clients))
        if isinstance(mention, Number):
            return f"{mention.cents / 100:.10g}"
        return "{}/{}".format(*mention.readings[0]).removesuffix("/None") + "m"

    return " ".join(map(brief, scan(text, records_of(key), column).mentions.values()))


@pytest.mark.parametrize(
    "text",
    [
        "See Inv. Twelve now.|Then stop.",
        "It came on Feb. 3 and went.|It came in Feb.|Then it went.",
        "Invoice no. 12 is late.|I said no.|Then I left.",
        "Ask J. Alba.|Ask Alba, S.A. de C.V.|They know.",
        "It came.|3 more followed.",
        "2. Overdue.|I counted 3.|Then I left.|Was it 2?|Yes.",
    ],
)
def test_a_sentence_ends_at_a_full_stop_that_is_no_abbreviation(text):
    assert list(sentences(text.replace("|", " "))) == text.split("|")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("INV-2026-010, INV-10, inv 2026 010, 2026-010", "INV-2026-010 " * 4),
        ("invoice 10, 21 and 40", "INV-2026-010 INV-2026-021 INV-2026-040"),
        ("invoice 10, 3 late", "INV-2026-010 3"),
        ("invoice 10, 021 late", "INV-2026-010 INV-2026-021"),
        ("invoice 10 late", "INV-2026-010"),
        ("the invoice was late by a week or 10", "10"),
        ("the invoice of March, 10", "3m 10"),
        ("no invoice, 10", "10"),
        ("deposit 7", "DEP-0007"),
        ("#10", "INV-2026-010"),
        ("la 10", "INV-2026-010"),
        ("only 010", "INV-2026-010"),
        ("only 10", "10"),
        ("NC-010", "10"),
        ("FACTURA010", "INV-2026-010"),
        ("invoice 10 days late", "10"),
        ("the invoice 10th in line", "10"),
        ("2026 010", "2026 INV-2026-010"),
        ("in 2026, 010", "2026 INV-2026-010"),
        ("INV-2026-001 to INV-2026-010", ""),
        ("INV-2026-010 to INV-2026-021", "INV-2026-010 INV-2026-021"),
        ("INV-2026-010 through INV-2026-021", ""),
        ("INV-2026-010 through DEP-0007", "INV-2026-010 DEP-0007"),
    ],
)
def test_an_id_may_be_shortened(text, expected):
    assert read(text, SHORT_IDS) == expected.strip()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("only 3683", "INV-3683"),
        ("only 508", "MSA-508?"),
        ("MXN 3683, $3683, 3,683 and 3683k", "3683 3683 3683 3683000"),
        ("only 3836", "MOV343836?"),
        ("the one ending in 3836", "MOV343836"),
        ("Alcántar, S. de R.L.", "C-04"),
        ("1.234,50 or 1 234.5", "1234.5 1234.5"),
        ("44 mil 80", "44080"),
        ("mil doscientos", "1200"),
        ("a hundred and twenty", "120"),
        ("twenty 5", "20 5"),
        ("ten and twelve", "10 12"),
        ("twenty thirty", "20 30"),
        ("fifteen three", "15"),
        ("2.5 million", "2500000"),
        ("a million", ""),
        ("3 de febrero, February 4", "2/3m 2/4m"),
        ("45 February", "45 2m"),
        ("it may do, in may", "5m"),
    ],
)
def test_amounts_dates_and_bare_numbers(text, expected):
    assert read(text, case_books()) == expected


@pytest.mark.parametrize(
    ("column", "text", "expected"),
    [
        ("Invoice", "10", "INV-2026-010"),
        ("Invoices", "10", "10"),
        ("Invoice age", "10", "10"),
        ("Deposit no.", "7", "DEP-0007"),
        ("Deposit", "7", "7"),
        ("Invoice", "DEP-0007, 10", "DEP-0007 INV-2026-010"),
    ],
)
def test_a_columns_heading_says_what_its_bare_numbers_are(column, text, expected):
    assert read(text, SHORT_IDS, column) == expected


@pytest.mark.parametrize(("text", "slack"), [("36,000", 1000), ("36,482", 1), ("4,000", 1), ("36.4", 0.1)])
def test_a_round_amount_may_have_been_rounded(text, slack):
    (amount,) = scan(text, records_of(case_books())).mentions.values()
    assert (amount.slack + 1) / 100 == slack


def test_a_legal_form_is_part_of_the_name():
    words = scan("Alcántar S de RL de CV paid, and Santana de nuevo", records_of(case_books())).words
    assert words == ["<client>", "paid", ",", "and", "<client>", "de", "nuevo"]


def test_a_uuid_or_its_first_part_names_its_invoice():
    invoice = next(each for each in case_books().invoices if not each.aliases[0][:8].isdigit())
    assert (
        read(f"{invoice.aliases[0]} or {invoice.aliases[0][:8]}", case_books())
        == f"{invoice.id} {invoice.id}"
    )


def renamed(client_id, **names):
    key = case_books()
    return replace(key, clients=tuple(replace(c, **names) if c.id == client_id else c for c in key.clients))


def test_a_word_that_the_bank_cut_short_names_its_client_only_after_the_trade():
    key = renamed("C-04", name="Farmacias Andrade SA de CV", bank_name="FARMACIAS ANDRA")
    assert (read("Farmacias Andra", key), read("andra", key)) == ("C-04", "")


def test_a_trade_a_legal_form_or_an_initial_is_no_name():
    assert read("Farmacias, SA de CV, JL", renamed("C-04", name="Farmacias JL Alcántar SA de CV")) == ""


def test_an_amendments_own_number_is_no_id_and_nor_is_a_year():
    key = case_books()
    key = replace(key, invoices=(*key.invoices, replace(key.invoices[0], id="INV-2027")))
    assert (read("amendment 1", key), read("by the end of 2027", key)) == ("1", "2027")


@pytest.mark.parametrize(
    ("phrase", "text", "positions"),
    [
        ("paid ~2 in full", "paid in time in full", (0, 3, 4)),
        ("paid ~2 full", "paid , in full", None),
        ("paid ... full", "paid , in full", (0, 3)),
        ("paid in? full", "paid full", (0, 1)),
        ("^paid", "- paid", (1,)),
        ("^paid", "not paid", None),
        ("pa* @amount", "paying half", (0, 1)),
    ],
)
def test_the_notation_of_phrases(phrase, text, positions):
    cues = Phrasebook([(phrase, Meaning("hints"))], {"amount": ["half"]}).find(text.split())
    assert [cue.at for cue in cues] == ([positions] if positions else [])
