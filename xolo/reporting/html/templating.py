"""Fills the templates. Every value has private text removed, and is escaped for HTML or Markdown."""

import datetime
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from traps.catalogue import TRAPS
from xolo.reporting import figures, sentences
from xolo.reporting.board import books_title, notes_on
from xolo.reporting.details import ALARMS_QUOTED
from xolo.reporting.fields import outcomes
from xolo.reporting.html.formatting import markdown_html, plain_html
from xolo.reporting.html.links import links_in
from xolo.reporting.statistics.summary import pesos_surfaced
from xolo.reporting.wording import phrase
from xolo.review.disclosure import alarms_listed
from xolo.review.masking import BLANK
from xolo.text import escaping
from xolo.text.numbers import count, dollars
from xolo.text.privacy import Privacy


def render(template: str, **values: object) -> str:
    html, private = template.endswith(".html"), Privacy()
    escape = escaping.printable if html else escaping.markdown
    made_safe = cache(lambda text: escape(private(text)))  # a large page says the same few things many times
    environment = Environment(
        loader=PackageLoader("xolo.reporting.html"),
        autoescape=html,
        finalize=lambda v: made_safe(v) if isinstance(v, str) and not isinstance(v, Markup) else v,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["fenced"] = lambda text, *language: Markup(escaping.fenced(private(text), *language))
    environment.filters["markdown"] = lambda text, anchors=None: markdown_html(made_safe(text), anchors)
    environment.filters["plain"] = lambda text, anchors=None: plain_html(made_safe(text), anchors)
    environment.filters["css_string"] = lambda text: Markup(escaping.css_string(private(text)))
    environment.globals.update(
        figures=figures,
        sentences=sentences,
        links_in=links_in,
        BLANK=BLANK,
        ALARMS_QUOTED=ALARMS_QUOTED,
        dollars=dollars,
        count=count,
        phrase=phrase,
        notes_on=notes_on,
        alarms_listed=alarms_listed,
        outcomes=outcomes,
        books_title=books_title,
        pesos_surfaced=pesos_surfaced,
        about={name: trap.summary for name, trap in TRAPS.items()},
        now=datetime.datetime.now(datetime.UTC),
    )
    return environment.get_template(template).render(values)
