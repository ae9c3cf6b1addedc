"""Distributions of ranks, and each model's own diagnostics."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from wordlab.engine.analysis.distribution import Bounds, doubling_shares, log_places
from wordlab.engine.arrays import Array
from wordlab.engine.measures.ranks import Ranks

from ..language import tr
from .look import Pen, axis, chart, diagonal, faded


def _rank_axis(**more: Any) -> dict[str, Any]:
    return axis(tr("Rank + 1 (1 is best)"), True, dtick=1, **more)


def histogram(series: Sequence[tuple[Pen, Ranks]], size: int) -> go.Figure:
    traces = []
    for pen, ranks in series:
        edges, shares = doubling_shares(ranks, size)
        traces.append(pen.line(edges, np.append(shares, shares[-1]), shape="hv"))
    return chart(traces, _rank_axis(), axis(tr("Share of pairs"), tickformat=".0%", rangemode="tozero"))


def cumulative(series: Sequence[tuple[Pen, Ranks]], size: int) -> go.Figure:
    """A dot marks each median."""
    places = log_places(size, 120)
    traces = [pen.line(places, ranks.shares_up_to(places)) for pen, ranks in series]
    for pen, ranks in series:
        low, high = ranks.interval()
        bar = {"array": [high - ranks.median], "arrayminus": [ranks.median - low], "color": pen.colour}
        median = pen.line([ranks.median + 1], [0.5], 10, mode="markers", error_x=bar, showlegend=False)
        traces.append({**median, "name": tr("{run}: median", run=median["name"])})
    start = math.log10(max(1, min(places[np.argmax(ranks.shares_up_to(places) > 0.03)] for _, ranks in series)))
    x = _rank_axis(range=[start, math.log10(size) + 0.02])
    return chart(traces, x, axis(tr("Share at this rank or better"), tickformat=".0%", range=[0, 1.02]))


def _cloud(pen: Pen, x: Array, y: Array) -> go.Scatter:
    return go.Scatter(x=x, y=y, mode="markers", marker={"color": faded(pen.colour, 0.35), "size": 5}, name=tr("Pairs"))


def bound_chart(pen: Pen, bounds: Bounds) -> go.Figure:
    traces = [
        _cloud(pen, bounds.ranks + 1, bounds.bounds + 1),
        diagonal(1, float(bounds.ranks.max() + 1), tr("Bound = rank")),
    ]
    return chart(traces, axis(tr("True rank + 1"), True, dtick=1), axis(tr("Bound + 1"), True, dtick=1))


def pull_chart(pen: Pen, bounds: Bounds, height: int = 340) -> go.Figure:
    traces = [
        Pen(tr("Whole pull"), pen.colour).line(bounds.places, bounds.whole_pulls, mode="lines+markers"),
        Pen(tr("Per rival"), pen.colour, "dot").line(bounds.places, bounds.pulls, mode="lines+markers"),
    ]
    return chart(
        traces, axis(tr("True rank + 1"), True, dtick=1), axis(tr("Pull (best ranks: 1)"), True, dtick=1), height
    )


def fit_chart(pen: Pen, wanted: Array, fitted: Array, target: str) -> go.Figure:
    traces = [_cloud(pen, wanted, fitted), diagonal(float(wanted.min()), float(wanted.max()), tr("A perfect fit"))]
    return chart(traces, axis(tr("True {target}", target=target)), axis(tr("Fitted {target}", target=target)))
