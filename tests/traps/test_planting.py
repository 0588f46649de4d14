import hashlib
import subprocess
import sys
from collections import Counter

import pdfplumber
import pytest

import generator
from generator.errors import InputError, XoloError
from generator.pdf_pages import page_texts
from generator.resources import resource
from generator.text import fold
from generator.writers.contract_text import draft_amendment, draft_contract
from generator.writers.tables import tables
from traps.catalogue import TRAPS
from traps.planting import check, key_for, plant, write_books
from traps.recipe import Recipe

# If a change moves one of these, raise generator.VERSION and add the new fingerprints under it.
FINGERPRINTS = {
    1: {
        ("classic", "en"): "cd8fa48511a51136",
        ("classic", "es"): "da2935b83285cc89",
        ("hard", "en"): "452ce98590d34cad",
        ("hard", "es"): "7118d266ce3e2afa",
    }
}


def fingerprint(level, lang):
    digest = hashlib.sha256()
    for seed in (1, 2, 3):
        books, entries = plant(Recipe(seed=seed, level=level, lang=lang))
        digest.update(b"".join(tables(books).values()))
        for client in books.clients:
            contract = client.contract
            digest.update(f"{contract.file} {contract.copy} {draft_contract(books, client).text}".encode())
            if amendment := contract.amendment:
                digest.update(f"{amendment.file} {draft_amendment(books, client, amendment).text}".encode())
        for entry in entries.values():
            digest.update(f"{' '.join(entry.records)} {entry.at_stake}".encode())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize(("level", "lang"), FINGERPRINTS[1])
def test_a_seed_gives_the_same_records_on_any_machine(level, lang):
    assert fingerprint(level, lang) == FINGERPRINTS[generator.VERSION][level, lang]


@pytest.fixture(scope="module", params=["classic", "hard"])
def keys(request):
    return [key_for(Recipe(seed=seed, level=request.param)) for seed in range(20)]


def by_id(key):
    return {record.id: record for record in (*key.clients, *key.invoices, *key.deposits, *key.documents)}


def test_ids_are_unique(keys):
    for key in keys:
        assert len(by_id(key)) == sum(map(len, (key.clients, key.invoices, key.deposits, key.documents)))


def test_no_two_traps_share_even_a_client(keys):
    for key in keys:
        records = by_id(key)
        clients = Counter(
            client
            for entry in key.traps.values()
            for client in {getattr(records[record], "client", record) for record in entry.records}
        )
        assert list(key.traps) == list(TRAPS)
        assert set(clients.values()) == {1}


def test_the_seed_moves_every_trap(keys):
    for trap in TRAPS:
        assert len({key.traps[trap].records for key in keys}) >= 8


def test_three_invoices_of_about_100_000_pesos_are_past_due_and_unpaid(keys):
    for key in keys:
        entry, records = key.traps["uncollected"], by_id(key)
        assert len(entry.invoices) == 3
        assert 90_000 < entry.at_stake == sum(records[i].amount for i in entry.invoices) < 110_000
        for invoice in entry.invoices:
            assert records[invoice].due < key.closing
            assert sum(deposit.amount for deposit in key.deposits if invoice in deposit.invoices) == 0


def test_the_totals_add_up_and_every_trap_has_pesos_at_stake(keys):
    for key in keys:
        assert key.totals.billed == key.totals.collected + key.totals.outstanding
        assert key.totals.outstanding >= key.traps["uncollected"].at_stake
        assert all(entry.at_stake > 0 for entry in key.traps.values())


def test_look_alikes_are_sound_and_only_hard_books_have_twins(keys):
    for key in keys:
        planted = {record for entry in key.traps.values() for record in entry.records}
        assert planted.isdisjoint(record for records in key.lookalikes.values() for record in records)
        assert [trap for trap, twins in key.twins.items() if twins] == (
            [name for name, trap in TRAPS.items() if trap.twins] if key.recipe.level == "hard" else []
        )


def test_hard_traps_are_subtler():
    key = key_for(Recipe(seed=4, level="hard"))
    records, traps = by_id(key), key.traps
    assert len(traps["transposed"].invoices) > 1
    assert traps["transposed"].invoices == records[traps["transposed"].deposit].invoices
    wire = records[traps["currency"].deposit]
    assert wire.dollars * 15 < wire.amount == records[traps["currency"].invoice].amount
    whole, *parts = (records[deposit].amount for deposit in traps["duplicate"].deposits)
    assert len(parts) == 2
    assert sum(parts) == whole
    client = records[traps["duplicate"].invoice].client
    assert (client, whole) in {(records[i].client, records[i].amount) for i in key.lookalikes["not_yet_due"]}


@pytest.mark.parametrize("traps", [(), ("duplicate", "scan")])
def test_only_the_chosen_traps_are_planted(traps):
    assert tuple(key_for(Recipe(seed=1, traps=traps)).traps) == traps


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (Recipe(seed=1, invoices=10**9), "from 60 to 200,000 invoices"),
        (Recipe(seed=1, level="hard", invoices=100), "from 550 to 200,000 invoices"),
        (Recipe(seed=1, invoices=0), "not 0"),
        (Recipe(seed=1, traps=("fraud",)), "no trap named 'fraud'"),
        (Recipe(seed=1, version=0), "version 0 of the generator"),
    ],
)
def test_a_recipe_that_cannot_be_made_is_refused(recipe, message):
    with pytest.raises(InputError, match=message):
        check(recipe)


def test_a_trap_without_words_is_told_which_file_is_missing():
    with pytest.raises(XoloError, match=r"unwritten\.toml is missing"):
        resource("traps", "words/unwritten.toml", dict)


def test_the_catalogue_loads_no_heavy_library():
    code = "import sys, traps.planting; print({'faker', 'pandas', 'reportlab', 'PIL'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.fixture(scope="module", params=[("classic", "es"), ("hard", "en")], ids="-".join)
def written(request, tmp_path_factory):
    level, lang = request.param
    folder = tmp_path_factory.mktemp("año fiscal")
    return folder, write_books(Recipe(seed=918273645, level=level, lang=lang), folder)


def text_in(path):
    text = " ".join(page_texts(path.read_bytes())) if path.suffix == ".pdf" else path.read_text("utf-8")
    return " ".join(fold(text).split())


def test_nothing_about_the_files_gives_a_trap_away(written):
    folder, key = written
    paths = [path for path in folder.rglob("*") if path.is_file()]
    assert {path.relative_to(folder).as_posix() for path in paths} == set(key.sources)
    assert len({path.stat().st_mtime for path in paths}) == 1
    assert not any(str(key.recipe.seed) in text_in(path) for path in paths)
    metadata = set()
    for document in key.documents:
        with pdfplumber.open(folder / document.file) as pdf:
            metadata.add(str(pdf.metadata))
    assert len(metadata) == 1


def test_each_clue_stands_in_its_file_except_what_only_the_image_holds(written):
    folder, key = written
    for name, entry in key.traps.items():
        for clue in TRAPS[name].evidence(entry, key):
            text = text_in(folder / clue.file)
            assert any(fold(words) in text for words in clue.texts) == (not entry.only_in_image), clue


def test_on_hard_books_the_conflict_clause_is_pages_from_the_change(written):
    folder, key = written
    entry = key.traps["amendment"]
    (clue,) = TRAPS["amendment"].evidence(entry, key)
    pages = [" ".join(page.split()) for page in page_texts((folder / clue.file).read_bytes())]
    assert f"{entry.new_fee:,}" in pages[0]
    assert clue.texts[0] in pages[2 if key.recipe.level == "hard" else 0]
