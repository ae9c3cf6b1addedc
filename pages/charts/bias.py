"""How words lean between the two ends of an axis, and how far they drift between two texts."""

from collections.abc import Collection, Mapping, Sequence

import plotly.graph_objects as go

from wordlab.engine.analysis.drift import Drift

from ..language import tr
from .look import COLOURS, GREY, Pen, axis, chart, numbered_ticks, short


def lean_chart(series: Sequence[tuple[Pen, Mapping[str, float]]], x: Collection[str], a: str, b: str) -> go.Figure:
    """One row a word, X's above Y's."""
    words = sorted(series[0][1], key=lambda word: (word not in x, -series[0][1][word]))
    rows = list(range(len(words)))
    traces = [pen.line([leans.get(word) for word in words], rows, 10, mode="markers") for pen, leans in series]
    labels = [f"{short(word, 16)} ({'X' if word in x else 'Y'})" for word in words]
    between = sum(word in x for word in words) - 0.5
    line = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": between, "y1": between, "line": {"color": GREY}}
    title = tr("← to B ({b}, …)     lean     to A ({a}, …) →", a=short(a, 10), b=short(b, 10))
    across = axis(title, zeroline=True, zerolinecolor=GREY)
    down = axis("", autorange="reversed", zeroline=False, **numbered_ticks(labels))
    return chart(traces, across, down, 120 + 18 * len(words), showlegend=True, shapes=[line])


def drift_chart(drifts: Sequence[Drift]) -> go.Figure:
    rows = list(range(len(drifts)))
    bars = {"type": "bar", "orientation": "h", "x": [each.drift for each in drifts], "y": rows, "name": tr("Drift")}
    tick = {"symbol": "line-ns", "size": 16, "line": {"width": 3, "color": COLOURS[3]}}
    noise = {"type": "scatter", "mode": "markers", "x": [each.noise for each in drifts], "y": rows, "marker": tick}
    traces = [{**bars, "marker": {"color": COLOURS[2]}}, {**noise, "name": tr("As far as chance goes")}]
    down = axis("", autorange="reversed", zeroline=False, **numbered_ticks([short(each.word, 16) for each in drifts]))
    return chart(traces, axis(tr("Drift: 1 − cosine")), down, 120 + 22 * len(drifts))
