"""An ablation's chart: a row for each part, with what it adds in traps and in dollars."""

import io
import warnings
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator

from xolo.reporting.ablation.ranking import Ablation, RankedPart
from xolo.reporting.terminal.layout import first_words
from xolo.reporting.wording import phrase
from xolo.text.numbers import count

MOST_ROWS = 30
HELPS, HARMS, ESTIMATE, INK, RULE = "#0f766e", "#b4531f", "#c9c3b7", "#3d3a34", "#e6e1d7"
# The labels are the user's words: a dollar sign in them must not start a formula.
_STYLE: dict[Any, object] = {
    "text.parse_math": False,
    "svg.hashsalt": "xolo",
    "font.size": 9,
    "text.color": INK,
}


def chart_of(ablation: Ablation, file_format: str = "svg") -> bytes:
    largest = sorted(ablation.parts, key=lambda part: (not part.matters, -abs(part.worth or 0)))[:MOST_ROWS]
    parts, drawing = [part for part in ablation.parts if part in largest], io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the font lacks a character of the brief
        figure = Figure(figsize=(11, 1.7 + 0.32 * len(parts)), layout="constrained")
        traps, dollars = figure.subplots(1, 2, sharey=True, width_ratios=(2, 1))
        _draw_worth(traps, parts)
        _bars(
            dollars, [float(part.cost_usd or 0) for part in parts], [ESTIMATE] * len(parts), "dollars", 0.01
        )
        title = phrase("ablation_chart", "title", runs=count(ablation.scored, "run"))
        figure.suptitle(title, x=0.01, ha="left", size=12, weight="bold")
        legend = [
            Patch(color=colour, label=phrase("ablation_chart", name))
            for colour, name in _legend_entries(parts)
        ]
        figure.legend(handles=legend, loc="upper right", ncols=len(legend), frameon=False)
        caption = f"{first_words(ablation.label, 140)}. "
        if hidden := len(ablation.parts) - len(parts):
            caption += phrase("ablation_chart", "left_out", number=hidden)
        figure.supxlabel(caption, x=0.01, ha="left", size=9)
        figure.savefig(drawing, format=file_format, metadata={"Date": None})
    return drawing.getvalue()


def _colour(part: RankedPart) -> str:
    return HELPS if part.helps else HARMS if part.matters else ESTIMATE


def _legend_entries(parts: list[RankedPart]) -> list[tuple[str, str]]:
    used = set(map(_colour, parts))
    return [key for key in ((HELPS, "helps"), (HARMS, "harms"), (ESTIMATE, "estimate")) if key[0] in used]


def _draw_worth(axes: Axes, parts: list[RankedPart]) -> None:
    for row, part in enumerate(parts):
        if part.interval:
            axes.hlines(row, part.interval.low, part.interval.high, color=INK, linewidth=1, zorder=3)
        if part.traps:
            end = max(0, part.interval.high if part.interval else part.worth or 0)
            look: dict[str, Any] = {
                "color": _colour(part),
                "weight": "bold",
                "va": "center",
                "textcoords": "offset points",
            }
            axes.annotate(", ".join(part.traps), (end, row), (5, 0), **look)
    _bars(axes, [part.worth or 0 for part in parts], list(map(_colour, parts)), "traps", 1)
    axes.set_yticks(range(len(parts)), [first_words(part.title, 60) for part in parts])
    axes.set_ylim(len(parts) - 0.4, -0.6)


def _bars(axes: Axes, values: list[float], colours: list[str], label: str, least_span: float) -> None:
    """The axis is never shorter than `least_span`, or a tiny value would be drawn as a long bar."""
    axes.barh(range(len(values)), values, height=0.62, color=colours)
    low, high = axes.get_xlim()
    axes.set_xlim(min(low, -0.1 * least_span), 1.25 * max(high, least_span))
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.set_xlabel(phrase("ablation_chart", label), color=INK, labelpad=8)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda tick, _: f"{tick:+g}" if round(tick, 9) else "0"))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, colors=INK)
    axes.grid(axis="x", color=RULE)
    axes.set_axisbelow(True)
