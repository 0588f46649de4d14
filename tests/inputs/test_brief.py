import docx
import pytest

from generator.errors import InputError
from xolo.inputs.brief import MAX_BYTES, MAX_CHARACTERS, load_brief

TEXT = 'Revisa la facturación del año.\n\nDon\'t skip the "small" items.'


@pytest.fixture
def saved(tmp_path):
    def save(data, name="brief.txt"):
        (tmp_path / name).write_bytes(data)
        return str(tmp_path / name)

    return save


@pytest.mark.parametrize("lang", ["en", "es"])
def test_lazy_has_eight_words(lang):
    assert len(load_brief("lazy", lang).text.split()) == 8


def test_a_bundled_brief_follows_the_language_under_one_label():
    english, spanish = load_brief("thorough", "en"), load_brief("thorough", "es")
    assert english.label == spanish.label == "thorough"
    assert "# Deliverable" in english.text
    assert "# Entregable" in spanish.text
    assert english.hash != spanish.hash


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_editors_file_gives_the_same_text(saved, encoding):
    brief = load_brief(saved(f"{TEXT}\n\n".replace("\n", "\r\n").encode(encoding)))
    assert (brief.label, brief.text) == ("brief.txt", TEXT)


def test_a_word_file_with_curly_quotes_is_the_same_brief(saved, tmp_path):
    document = docx.Document()
    document.add_paragraph("Revisa la facturación del año.")
    document.add_paragraph("Don’t skip the “small” items.")
    document.save(tmp_path / "mi instrucción.docx")
    assert load_brief(tmp_path / "mi instrucción.docx").hash == load_brief(saved(TEXT.encode())).hash


@pytest.mark.parametrize("name", ["brief.rtf", "brief.txt"])
def test_textedits_rich_text_is_the_same_brief(saved, name):
    rich = (
        rb"{\rtf1\ansi\ansicpg1252\cocoartf2761{\fonttbl\f0\fswiss\fcharset0 Helvetica;}"
        b"\n\\f0\\fs24 Revisa la facturaci\\'f3n del a\\'f1o.\\\n\\\n"
        b"Don\\'92t skip the \\'93small\\'94 items.}"
    )
    assert load_brief(saved(rich, name)).hash == load_brief(saved(TEXT.encode(), "plain.md")).hash


def test_another_word_is_another_brief(saved):
    assert load_brief(saved(b"Check it.")).hash != load_brief(saved(b"Check all.")).hash


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "cannot be read as text"),
        (b"%PDF-1.4\n1 0 obj", "cannot be read as text"),
        (b"PK\x03\x04 not a Word file", "cannot be read as text"),
        (b"a" * (MAX_CHARACTERS + 1), "too long"),
        (b"a" * (MAX_BYTES + 1), "too long"),
    ],
    ids=["empty", "blank", "picture", "pdf", "zip", "long", "huge"],
)
def test_an_unusable_file_gets_a_message(saved, data, message):
    with pytest.raises(InputError, match=message):
        load_brief(saved(data))


def test_a_mistyped_name_gets_the_nearest(saved):
    with pytest.raises(InputError, match="Did you mean 'thorough'"):
        load_brief("Thourough")
    with pytest.raises(InputError, match=r"Did you mean .*mine\.md\.txt"):
        load_brief(saved(b"Check it.", "mine.md.txt").removesuffix(".txt"))


@pytest.mark.parametrize("given", ["", "~nobody-here/brief.md", "Please reconcile the books. " * 20], ids=len)
def test_what_is_no_path_gets_the_choices(given):
    with pytest.raises(InputError, match="Give a text file, or one of: lazy, thorough"):
        load_brief(given)


def test_a_folder_is_no_brief(tmp_path):
    with pytest.raises(InputError, match="--harness"):
        load_brief(tmp_path)
