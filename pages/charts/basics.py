"""The figures of the course's first part."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from wordlab.engine.arrays import Array
from wordlab.engine.lessons.stepping import Descent

from ..language import tr
from .axes import arrow
from .labels import padded_range
from .look import COLOURS, GREY, Pen, axis, chart, faded, numbered_ticks, short

BLUE, ORANGE, GREEN = COLOURS[:3]
_NO_LINES = {"showgrid": False, "zeroline": False}


def strips_chart(labels: Sequence[str], vectors: Array) -> go.Figure:
    reach = float(np.quantile(np.abs(vectors), 0.95))
    strips = {
        "type": "heatmap",
        "z": vectors,
        "x": np.arange(1, vectors.shape[1] + 1),
        "zmin": -reach,
        "zmax": reach,
        "colorscale": [[0, BLUE], [0.5, "rgba(138,143,152,0.1)"], [1, ORANGE]],
        "showscale": False,
        "xgap": 1,
        "ygap": 8,
        "hovertemplate": "%{z:.2f}<extra></extra>",
    }
    down = axis("", autorange="reversed", **_NO_LINES, **numbered_ticks([short(label) for label in labels]))
    return chart([strips], axis(tr("Dimension"), **_NO_LINES), down, 300)


def bars_chart(words: Sequence[str], heights: Sequence[float], x: str, y: str) -> go.Figure:
    bars = {"type": "bar", "y": list(heights), "marker": {"color": GREEN}}
    return chart([bars], axis(x, **numbered_ticks([short(word) for word in words])), axis(y), 220)


def shades_chart(words: Sequence[str], table: Array, highest: float) -> go.Figure:
    shades = {
        "type": "heatmap",
        "z": table,
        "zmin": 0,
        "zmax": highest,
        "colorscale": [[0, "rgba(0,158,115,0.04)"], [1, GREEN]],
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
        "hovertemplate": "%{z:.2f}<extra></extra>",
    }
    ticks = {**numbered_ticks([short(word, 14) for word in words]), **_NO_LINES}
    return chart([shades], axis("", tickangle=-90, **ticks), axis("", autorange="reversed", **ticks), 330)


def step_chart(descent: Descent, step: int, stretch: int) -> go.Figure:
    """Every vector's tip before the step, with an arrow that is `stretch` times its move."""
    reach = 1.2
    word, context = descent.pairs[step]
    kinds = (
        (Pen(tr("Word vectors u"), BLUE, "dot"), "circle", descent.u, word),
        (Pen(tr("Context vectors v"), ORANGE, "dot"), "square", descent.v, context),
    )
    traces = []
    arrows = []
    for pen, symbol, path, chosen in kinds:
        before = path[step]
        after = before + stretch * (path[step + 1] - before)
        reach = max(reach, 1.15 * float(np.abs([before, after]).max()))
        x, y = before.T
        marker = {"color": faded(pen.colour, 0.5), "size": 8, "symbol": symbol}
        traces.append(pen.line(x, y, mode="markers", marker=marker, hovertext=list(map(short, descent.words))))
        own = pen.line([0, x[chosen]], [0, y[chosen]], mode="lines+markers+text", showlegend=False)
        label = {"text": ["", f"<b>{short(descent.words[chosen])}</b>"], "textposition": "top left"}
        traces.append({**own, **label, "marker": {"color": pen.colour, "size": [0, 13], "symbol": symbol}})
        moved = np.flatnonzero((after != before).any(axis=1))
        arrows += [{**arrow(before[at], after[at], pen.colour), "standoff": 0} for at in moved]
    across = axis(tr("Dimension {number}", number=1), range=[-reach, reach], zeroline=True, scaleanchor="y")
    up = axis(tr("Dimension {number}", number=2), range=[-reach, reach], zeroline=True)
    return chart(traces, across, up, 440, annotations=arrows)


def parallelogram_chart(words: Sequence[str], points: Array) -> go.Figure:
    """Of a, b, c and the answer."""
    a, b, c, _ = points
    total = b - a + c
    labels = {"text": list(map(short, words)), "textposition": ["bottom center"] * 2 + ["top center"] * 2}
    cross = {"symbol": "x", "size": 12, "color": ORANGE}
    traces = [
        {**Pen(tr("Words"), BLUE).line(points[:, 0], points[:, 1], 10, mode="markers+text"), **labels},
        Pen(tr("The sum"), ORANGE).line(total[:1], total[1:], mode="markers", marker=cross),
        Pen("", GREY, "dot").line(*np.array([a, c, [np.nan] * 2, b, total]).T, showlegend=False),
    ]
    across, up = np.vstack([points, total]).T
    bare = {"showticklabels": False, **_NO_LINES}
    x = axis("", range=padded_range(across, 0.2), **bare)
    y = axis("", range=padded_range(up, 0.25), **bare)
    return chart(traces, x, y, 320, annotations=[arrow(a, b, ORANGE), arrow(c, total, ORANGE)])


def place_chart(fractions: Sequence[float], places: Sequence[int], words: int) -> go.Figure:
    labels = [f"{place:,}" for place in places]
    line = Pen(tr("Place"), GREEN).line(
        fractions, places, 10, mode="lines+markers+text", text=labels, textposition="top center"
    )
    x = axis(tr("Share of the text"), True, tickformat=".0%", tickvals=list(fractions))
    y = axis(tr("Place (1 is right)"), True, dtick=1, range=[np.log10(words) + 0.1, -0.6])
    return chart([line], x, y, 260)
