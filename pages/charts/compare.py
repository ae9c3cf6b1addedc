"""How far two runs agree."""

from collections.abc import Sequence

import plotly.graph_objects as go
from wordlab.engine.analysis.distribution import BANDS

from .look import Pen, axis, chart, short


def overlap_chart(series: Sequence[tuple[Pen, Sequence[float | None]]]) -> go.Figure:
    bars = [
        go.Bar(
            x=BANDS,
            y=means,
            name=short(pen.label, 44),
            marker_color=pen.colour,
            texttemplate="%{y:.0%}",
            textposition="outside",
        )
        for pen, means in series
    ]
    return chart(
        bars,
        axis("Words, by frequency"),
        axis("Neighbours in common", tickformat=".0%", range=[0, 1.1]),
        showlegend=True,
    )
