"""The page's two charts. An arm is marked by its number, so no text from a user or an agent is drawn."""

import io
import re
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from xolo.model.run import Run
from xolo.reporting.statistics.summary import Summary

PALETTE = tuple(f"colour{number}" for number in range(1, 9))
STAND_INS = {name: f"#0000{n:02x}" for n, name in enumerate((*PALETTE, "muted", "rule", "card"), 1)}
"""Matplotlib draws in these, and each is then replaced by the stylesheet's variable of that name."""
MUTED, RULE, CARD = (STAND_INS[name] for name in ("muted", "rule", "card"))
NUMBERED = 12
"""Past this many arms, the rest are plain dots."""
MARKER = 17
"""A marker's diameter, in points."""
SIZE = (4.6, 3.3)
MARGINS = {"left": 0.11, "right": 0.97, "bottom": 0.16, "top": 0.98}
_UNNEEDED = re.compile(r"""(?<=<g) id="[^"]*"|font-family: [^;"]*;? ?|<style.*?</style>""")


class Series(NamedTuple):
    number: int
    summary: Summary
    runs: Sequence[Run]

    @property
    def colour(self) -> str:
        """The name of a variable in the stylesheet."""
        return PALETTE[(self.number - 1) % len(PALETTE)] if self.number <= NUMBERED else "muted"


def score_against_cost(arms: Sequence[Series], out_of: int) -> Markup:
    """Some arm must have a cost above 0. Those with an unknown cost or no score are left out."""
    placed = [
        (arm, float(arm.summary.cost_per_run), arm.summary.score)
        for arm in arms
        if arm.summary.cost_per_run is not None and arm.summary.score is not None
    ]
    axes = _axes(out_of, "Cost of a run, in US dollars")
    span = max(cost for _, cost, _ in placed)
    axes.set_xlim(-0.07 * span, 1.15 * span)
    ticks = [tick for tick in MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, span) if tick <= 1.1 * span]
    axes.set_xticks(
        ticks,
        [rf"\${tick:,.9f}".rstrip("0").rstrip(".") if tick < 0.1 else rf"\${tick:,.2f}" for tick in ticks],
    )
    for arm, cost, _ in placed[:NUMBERED]:
        if interval := arm.summary.interval:
            axes.vlines(
                cost, interval.low, interval.high, color=STAND_INS[arm.colour], alpha=0.4, linewidth=3
            )
    _draw_markers(axes, placed)
    return _svg(axes)


def score_over_time(arms: Sequence[Series], out_of: int) -> Markup:
    """Runs are spaced evenly, in order. On a time axis, the runs of one sweep would overlap."""
    runs = sorted((run for arm in arms for run in arm.runs if run.grade), key=lambda r: r.started.timestamp())
    place = {run.id: number for number, run in enumerate(runs, 1)}
    axes = _axes(out_of, "Runs, in the order that they started")
    axes.set_xlim(1 - 0.12 * len(runs), 1.12 * len(runs))
    ticks = sorted({1, (len(runs) + 1) // 2, len(runs)})
    axes.set_xticks(ticks, [f"{runs[tick - 1].started.astimezone():%b %d, %H:%M}" for tick in ticks])
    ends, dots = [], []
    for arm in arms:
        points = sorted((place[run.id], len(run.found)) for run in arm.runs if run.grade)
        if points:
            times, scores = zip(*points, strict=True)
            so_far = [total / count for count, total in enumerate(accumulate(scores), 1)]
            if arm.number <= NUMBERED:
                axes.plot(times, so_far, color=STAND_INS[arm.colour], linewidth=1.6)
            dots += [(time, score, STAND_INS[arm.colour]) for time, score in points]
            ends.append((arm, float(times[-1]), so_far[-1]))
    times, scores, colours = zip(*dots, strict=True)
    axes.scatter(times, scores, s=18, color=colours, alpha=0.35, linewidths=0)
    _draw_markers(axes, ends)
    return _svg(axes)


def _axes(out_of: int, x_label: str) -> Axes:
    axes = Figure(figsize=SIZE).subplots(gridspec_kw=MARGINS)
    axes.set_ylim(-0.08 * out_of, 1.08 * out_of)
    axes.set_yticks(range(out_of + 1))
    axes.set_ylabel(f"Traps found, out of {out_of}", color=MUTED)
    axes.set_xlabel(x_label, color=MUTED, labelpad=8)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, colors=MUTED, labelsize=9)
    axes.grid(axis="y", color=RULE)
    axes.set_axisbelow(True)
    return axes


def _draw_markers(axes: Axes, placed: Sequence[tuple[Series, float, float]]) -> None:
    """Draw each arm's number in a circle, or a square if scripted. Overlapping markers move sideways."""
    if rest := [(x, y) for arm, x, y in placed if arm.number > NUMBERED]:
        axes.scatter([x for x, _ in rest], [y for _, y in rest], s=18, color=MUTED, linewidths=0)
    reach = MARKER * axes.figure.dpi / 72
    taken: list[tuple[float, float]] = []
    for arm, x, y in (each for each in placed if each[0].number <= NUMBERED):
        left, up = axes.transData.transform((x, y))
        shift, step = 0, 1 if x < fmean(axes.get_xlim()) else -1
        while any(abs(left + shift * reach - a) < 0.7 * reach > abs(up - b) for a, b in taken):
            shift += step
        taken.append((left + shift * reach, up))
        aside = axes.transData + ScaledTranslation(shift * MARKER / 72, 0, axes.figure.dpi_scale_trans)
        shape, size = ("s", MARKER - 1) if arm.summary.scripted else ("o", MARKER + 1)
        axes.plot(
            x,
            y,
            shape,
            color=STAND_INS[arm.colour],
            ms=size,
            mec=CARD,
            transform=aside,
            clip_on=False,
            zorder=3,
        )
        look = {"color": CARD, "size": 9, "weight": "bold", "ha": "center", "va": "center_baseline"}
        axes.text(x, y, str(arm.number), look, transform=aside)


def _svg(axes: Axes) -> Markup:
    """The chart as an element of the page, so that it follows dark mode and forced colours."""
    drawing, figure = io.StringIO(), axes.get_figure(root=True)
    assert figure
    with matplotlib.rc_context({"svg.hashsalt": "xolo", "svg.fonttype": "none"}):
        no_metadata = dict.fromkeys(("Date", "Creator", "Type", "Format"))
        figure.savefig(drawing, format="svg", transparent=True, metadata=no_metadata)
    svg = _UNNEEDED.sub("", " ".join(drawing.getvalue().split()))
    for name, stand_in in STAND_INS.items():
        svg = svg.replace(stand_in, f"var(--{name})")
    return Markup(svg[svg.index("<svg") :])
