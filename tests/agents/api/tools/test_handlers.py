import base64
import io
import os

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from tests.loopback import Reply, call
from xolo.agents.api.tools import handlers
from xolo.agents.api.tools.calls import ToolError
from xolo.agents.api.tools.files import Files
from xolo.sandbox import Sandbox


def read(path, **options):
    return call("Read", file_path=str(path), **options)


def edit(old, new, **options):
    return call("Edit", file_path="note.txt", old_string=old, new_string=new, **options)


def test_edit_matches_once_or_says_why_not(use, workspace):
    (workspace / "note.txt").write_bytes(b"\xef\xbb\xbfone\r\ntwo\r\ntwo\r\n")
    twice, absent, once, every = use(
        edit("two", "2"),
        edit("three", "3"),
        edit("one\ntwo", "uno\ntwo"),
        edit("two", "dós", replace_all=True),
    )

    assert twice.failed and "2 times" in twice.text
    assert absent.failed and "not in note.txt" in absent.text
    assert not once.failed and not every.failed
    assert (workspace / "note.txt").read_bytes() == "\ufeffuno\r\ndós\r\ndós\r\n".encode()


def test_file_tools_and_commands_see_the_same_files(use):
    *_, printed, read_back = use(
        call("Write", file_path="~/sum.py", content="print(2 + 2)"),
        call("Write", file_path="año nuevo/é.txt", content="¡Sí!"),
        call("Bash", command='python ~/sum.py; ln -s "$PWD/año nuevo/é.txt" link'),
        read("link"),
    )

    assert (printed.text, read_back.text) == ("4", "1\t¡Sí!")


def test_glob_and_grep(use, workspace):
    (workspace / "-a b.md").write_text("ruiz owes 12", encoding="utf-8")
    results = use(
        call("Glob", pattern="**/*"),
        call("Glob", pattern="*.csv"),
        call("Glob", pattern="d*/*.pdf"),
        call("Grep", pattern=r"D-\d,(Peña|Nobody)"),
        call("Grep", pattern="RUIZ", output_mode="files_with_matches", **{"-i": True}),
        call("Grep", pattern="D-", path="data/bank.csv", output_mode="count"),
        call("Grep", pattern="Ruiz", glob="*.md"),
    )

    both = "-a b.md\ndata/bank.csv"
    assert [result.text for result in results] == [
        *(both, "data/bank.csv", "No file matches."),
        *("data/bank.csv:2:D-1,Peña", both, "data/bank.csv:2", "No line matches."),
    ]


def test_a_bad_expression_is_an_error(use):
    assert use(call("Grep", pattern="(D-1"))[0].failed


def test_a_long_or_huge_file_is_read_in_parts(use, workspace):
    (workspace / "rows.csv").write_text("é\n" * 5000, encoding="utf-8")
    with (workspace / "note.txt").open("wb") as huge:
        huge.write(b"a row of the ledger\n" * 500_000)
        huge.truncate(50 * 10**9)
    part, start, refused = use(read("rows.csv", offset=4000, limit=2), read("note.txt"), edit("a", "b"))

    assert part.text == "4000\té\n4001\té\n[Lines 4000 to 4001 of 5000. Use offset for more.]"
    assert len(start.text) < handlers.MAX_READ and "50,000,000,000 bytes" in start.text
    assert refused.failed


def test_a_pdf_gives_its_text_or_says_that_it_has_none(use, workspace):
    pdf = Canvas(str(workspace / "a contract.pdf"))
    pdf.drawString(72, 700, "Pago a 30 días")
    pdf.showPage()
    pdf.drawImage(ImageReader(Image.new("L", (9, 9))), 0, 0)
    pdf.save()
    (workspace / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    (workspace / "pypdfium2.py").write_text("print('a file of the agent ran')", encoding="utf-8")
    contract, broken = use(read("a contract.pdf"), read("broken.pdf"))

    assert "Pago a 30 días" in contract.text and contract.text.count("no text") == 1
    assert broken.failed and "broken.pdf cannot be read" in broken.text


def test_a_page_with_no_text_is_shown(play, workspace, monkeypatch):
    monkeypatch.setattr(handlers, "MAX_PAGES_SHOWN", 2)
    pdf = Canvas(str(workspace / "scan.pdf"), pagesize=(600, 800))
    pdf.drawString(72, 700, "A cover")
    for shade in (0, 100, 200):
        pdf.showPage()
        pdf.drawImage(ImageReader(Image.new("L", (9, 9), shade)), 0, 0, 600, 800)
    pdf.save()
    episode = play([Reply(read("scan.pdf"), read("scan.pdf", offset=7), read("scan.pdf", limit=2)), "Done."])

    def shades(result):
        data = (base64.b64decode(block["source"]["data"]) for block in result["content"][:-1])
        return [Image.open(io.BytesIO(picture)).getpixel((500, 1500))[0] for picture in data]

    first, later, cover = episode.server.requests[1].body["messages"][-1]["content"]
    assert (shades(first), shades(later)) == ([0, 100], [200])
    assert ".pdf is attached: 2, 3. Use offset" in episode.results[0].text
    assert isinstance(cover["content"], str)


def test_parsing_is_ended_when_it_takes_too_long(use, workspace, monkeypatch, tmp_path):
    monkeypatch.setattr(handlers, "PARSING_SECONDS", 0.1)
    (tmp_path / "image.py").write_text("import time; time.sleep(99)", encoding="utf-8")
    monkeypatch.setattr(handlers, "PARSERS", tmp_path)
    Image.new("L", (9, 9)).save(workspace / "a.png")

    assert "took more than" in use(read("a.png"))[0].text


def test_an_image_is_shown_at_a_size_that_the_api_takes(play, workspace):
    Image.new("1", (9000, 90)).save(workspace / "wide.tiff")
    (workspace / "false.png").write_text("no picture", encoding="utf-8")
    episode = play([Reply(read("wide.tiff"), read("false.png")), "Done."])

    shown, refused = episode.server.requests[1].body["messages"][-1]["content"]
    source = shown["content"][0]["source"]
    assert source["media_type"] == "image/png"
    assert Image.open(io.BytesIO(base64.b64decode(source["data"]))).size == (2000, 20)
    assert refused["is_error"]


def test_file_tools_stay_inside(use, workspace):
    outside = workspace.parent / "key.json"
    outside.write_text("the answers", encoding="utf-8")
    (workspace / "absolute").symlink_to(outside)
    (workspace / "relative").symlink_to("../key.json")
    (workspace / "folder").symlink_to(workspace.parent)
    (workspace / "loop").symlink_to("loop")
    names = [outside, "../key.json", "absolute", "relative", "folder/key.json", "loop"]
    reads = use(*map(read, names), *(call("Grep", pattern="answers", path=str(name)) for name in names))
    searches = use(call("Grep", pattern="answers"), call("Glob", pattern="key.json"))
    use(*(call("Write", file_path=str(name), content="changed") for name in names))

    assert all(result.failed for result in reads)
    assert [result.text for result in searches] == ["No line matches.", "No file matches."]
    assert outside.read_text(encoding="utf-8") == "the answers"


@pytest.mark.parametrize("swapped", ["data", "data/bank.csv"])
def test_a_link_swapped_in_after_the_check_is_not_followed(workspace, swapped):
    with Sandbox(workspace) as sandbox:
        files = Files(sandbox)
        path = files.resolve("data/bank.csv")
        (workspace / swapped).symlink_to((workspace / swapped).rename(workspace.parent / "outside"))

        with pytest.raises((OSError, ToolError)), files.open(path, "rb"):
            pass


def test_odd_files_get_a_message(use, workspace):
    os.mkfifo(workspace / "note.txt")
    (workspace / "book.xlsx").write_bytes(b"PK\x03\x04\0\0")
    write = call("Write", file_path="note.txt", content="x")
    results = use(
        read("note.txt"), write, edit("a", "b"), *map(read, ["data", ".", "absent", "book.xlsx", "x" * 300])
    )

    assert [result.failed for result in results] == [True] * 8
    assert str(workspace.parent) not in "".join(result.text for result in results)
