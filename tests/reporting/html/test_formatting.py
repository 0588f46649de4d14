import pytest
from bs4 import BeautifulSoup

from xolo.reporting.html.formatting import markdown_html, plain_html

REPORT = """# Close

Two things:
**first** this.

| Invoice | Problem |
|---|--:|
| F-1 | unpaid |
| F-2 | paid twice |

- one
- two

```
a < b
c > d
```
"""


def parsed(html):
    return BeautifulSoup(html, "lxml").body


def test_tables_are_tables_and_headings_rank_below_the_pages():
    page = parsed(markdown_html(REPORT))
    assert [cell.text for cell in page.select("tbody td")] == ["F-1", "unpaid", "F-2", "paid twice"]
    assert (page.h4.text, page.strong.text, page.h1) == ("Close", "first", None)


@pytest.mark.parametrize(
    ("line", "holder", "text"),
    [(1, "h4", "Close"), (4, "p", "first"), (9, "tr", "F-2"), (12, "li", "two"), (16, "pre", "c > d")],
)
def test_a_line_can_be_linked_to(line, holder, text):
    (anchor,) = parsed(markdown_html(REPORT, {line: "here"})).select("#here")
    assert anchor.find_parent(holder)
    assert text in anchor.find_next(string=True)


@pytest.mark.parametrize("html_of", [markdown_html, plain_html])
@pytest.mark.parametrize(
    "text",
    [
        "</div></pre><script>alert(1)</script><img src=x onerror=alert(1)>",
        "[click](https://example.com) ![a](https://example.com/a.png) <https://example.com>",
        "[a]: https://example.com",
        "<table><style>* { display: none }</style>",
    ],
)
def test_tags_links_and_images_stay_text(html_of, text):
    page = parsed(html_of(text))
    assert page.text.strip() == text
    assert {tag.name for tag in page.find_all()} <= {"div", "p", "pre"}
