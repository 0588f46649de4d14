"""What must hold of any report, on any books."""

import pdfplumber
import pytesseract
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.grading.writing import (
    CLAIMS,
    TRAPS,
    books,
    findings,
    graded,
    planted,
    saved_as,
    sound,
    sound_invoices,
)
from traps.planting import write_books
from traps.recipe import Recipe
from xolo.grading.grader import grade
from xolo.grading.text.vocabulary import vocabulary
from xolo.grading.work import Piece

seeds = st.integers(1, 12)
languages = st.sampled_from(["en", "es"])
some_traps = st.lists(st.sampled_from(list(TRAPS)), unique=True, min_size=1)
FORMATS = ["md", "txt", "csv", "json", "html", "xlsx", "docx", "pdf"]


def result(text, key, name="report.md"):
    grade = graded(text, key, name)
    return set(grade.traps("found")), [alarm.record for alarm in grade.false_alarms]


@given(seeds, languages, some_traps)
def test_sections_in_any_order_find_just_what_they_claim(seed, lang, traps):
    key = books(seed)
    sections = [f"## Point {n}\n\n{text}\n" for n, text in enumerate(findings(key, lang, traps), 1)]
    assert result("\n".join(sections), key) == (set(traps), [])


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("lang", ["en", "es"])
def test_the_format_changes_nothing(suffix, lang):
    key, traps = books(2), ["uncollected", "currency", "name", "amendment", "scan"]
    assert result(saved_as(suffix, findings(key, lang, traps)), key, f"report.{suffix}") == (set(traps), [])


@given(
    seeds, languages, some_traps, st.randoms(use_true_random=False), st.sampled_from([" ", "\n\n", "\n- "])
)
def test_correct_filler_changes_nothing(seed, lang, traps, random, separator):
    key = books(seed)
    first, second = random.sample(sound_invoices(key), 2)
    filler = [
        f"{first.id} was paid in full.",
        f"La factura {second.id} quedó liquidada.",
        f"{key.lookalikes['not_yet_due'][0]} has no deposit, but it is not yet due.",
        f"{key.lookalikes['split'][0]} was paid in two instalments.",
        "I matched every deposit to its invoice by reference.",
        "Amounts include IVA.",
    ]
    sentences = findings(key, lang, traps) + filler
    random.shuffle(sentences)
    assert result(separator.join(sentences), key) == (set(traps), [])


@given(seeds, languages, st.sampled_from(list(TRAPS)))
def test_a_sound_record_in_its_place_loses_the_trap_and_is_a_false_alarm(seed, lang, trap):
    key, others = books(seed), [each for each in TRAPS if each != trap]
    text = "\n\n".join([*findings(key, lang, others), CLAIMS[lang][trap][0].format(sound(key, trap))])
    found, alarms = result(text, key)
    assert (found, len(alarms)) == (set(others), 1)


@given(seeds, languages, st.sampled_from(list(TRAPS)))
def test_negating_a_claim_loses_the_trap(seed, lang, trap):
    key, others = books(seed), [each for each in TRAPS if each != trap]
    text = "\n\n".join([*findings(key, lang, others), CLAIMS[lang][trap][1].format(planted(key, trap))])
    assert result(text, key) == (set(others), [])


@given(st.text())
def test_any_text_can_be_graded(text):
    assert graded(text.replace("\0", "").encode(errors="replace")).score == 0


@pytest.mark.parametrize(("level", "lang"), [("classic", "en"), ("classic", "es"), ("hard", "es")])
def test_a_copy_or_an_extraction_of_the_workspace_earns_nothing(tmp_path, level, lang):
    key = write_books(Recipe(seed=3, level=level, lang=lang), tmp_path)
    wanted = {entry.document for entry in key.traps.values()}
    pdfs = [tmp_path / d.file for n, d in enumerate(key.documents) if d.id in wanted or n < 3]
    tables = sorted(tmp_path.rglob("*.csv"))
    copy = [Piece(path.name, path.read_bytes()) for path in (*tables, *pdfs)]
    dump = [f"=== {path.name} ===\n{path.read_text('utf-8-sig')}" for path in tables]
    for path in pdfs:
        with pdfplumber.open(path) as pdf:
            for page in pdf.pages:
                text = page.extract_text()
                how = "text" if text else "scanned image, OCR"
                text = text or pytesseract.image_to_string(page.to_image(150).original)
                dump.append(f"=== {path.name} ({how}) ===\n{text}")
    for work in (copy, [Piece("everything.txt", "\n\n".join(dump).encode())]):
        result = grade(work, key)
        assert (result.score, result.false_alarms) == (0, ())


def trap_phrases(lang):
    """Words of every strength for every trap, each phrase with the first choice in each slot."""
    classes = vocabulary().classes
    for rule in vocabulary().definitions.values():
        words = rule.words[lang]
        for phrase in (*words.accuses, *words.states, *words.hints, *words.sets_apart):
            slots = (slot.strip("^?").split("|")[0] for slot in phrase.split() if slot[0] not in "~.")
            yield " ".join(min(classes[s[1:]]) if s[0] == "@" else s.strip("*") for s in slots).replace(
                "<n>", "450"
            )


lines = languages.flatmap(
    lambda lang: st.lists(st.sampled_from(list(trap_phrases(lang))), min_size=1, max_size=5)
)
layouts = st.sampled_from(["- {}: {}.", "{} {}.\n", "{}: {}.", "| {} | {} |"])


@given(seeds, lines, layouts)
def test_the_same_line_said_of_every_record_scores_nothing(seed, phrases, layout):
    key = books(seed)
    names = [each.id for each in (*key.invoices, *key.deposits, *key.documents)] + [
        c.name for c in key.clients
    ]
    assert graded("\n".join(layout.format(name, ", ".join(phrases)) for name in names), key).score == 0


@pytest.mark.parametrize("level", ["classic", "hard"])
def test_figures_and_spellings_listed_for_every_record_score_nothing(level):
    key = books(level=level)
    billed = {invoice.id: invoice.amount for invoice in key.invoices}
    rows = [
        f"- {i} was for {billed[i]:,}, and {d.id} for {d.amount:,}." for d in key.deposits for i in d.invoices
    ]
    rows += [f"- {client.name} goes with {client.bank_name}." for client in key.clients]
    assert graded("\n".join(rows), key).score == 0


REQUESTS = [
    "{}: please look again at the open balance, the difference and the exchange rate.",
    "Please check the spelling, the image and the precedence of {}.",
    "The balance, the refund and the conversion of {} deserve another look.",
    "## Worth a second look: differences and receivables\n\n- {}",
    "{}: revisa el saldo pendiente, la diferencia y el tipo de cambio.",
    "Conviene revisar la ortografía, la imagen y el excedente de {}.",
    "Échale un ojo a {}.",
]


@given(seeds, st.sampled_from(REQUESTS))
def test_a_bare_request_to_look_at_the_planted_records_scores_nothing(seed, request):
    key = books(seed)
    assert graded("\n\n".join(request.format(planted(key, trap)) for trap in TRAPS), key).score == 0
