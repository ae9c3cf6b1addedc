"""Words on axes that the user names."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from wordlab.engine.arrays import Array

from ..language import tr
from .labels import padded_range, place_labels
from .look import Pen, axis, chart, literal, short


def arrow(tail: Array, head: Array, colour: str) -> dict[str, Any]:
    ends = {"x": head[0], "y": head[1], "ax": tail[0], "ay": tail[1], "axref": "x", "ayref": "y"}
    return {
        **ends,
        "text": "",
        "showarrow": True,
        "arrowhead": 2,
        "arrowwidth": 2.5,
        "arrowcolor": colour,
        "standoff": 5,
    }


def axes_chart(pen: Pen, words: Sequence[str], points: Array, axes: Sequence[tuple[str, str]]) -> go.Figure:
    ranges = [padded_range(np.append(column, 0), 0.18) for column in points.T]
    spots = place_labels(words, points, ranges, 300, range(len(words)), len(words))
    texts = [short(word) if at in spots else "" for at, word in enumerate(words)]
    style = {
        "text": texts,
        "textposition": [spots.get(at, "top center") for at in range(len(words))],
        "textfont": {"size": 14},
    }
    trace = go.Scatter(
        x=points[:, 0],
        y=points[:, 1],
        mode="markers+text",
        marker={"color": pen.colour, "size": 10},
        hovertext=list(map(literal, words)),
        hoverinfo="text",
        **style,
    )
    x, y = (
        axis(tr("← {low}   cosine   {high} →", low=short(low, 14), high=short(high, 14)), range=span, zeroline=True)
        for (low, high), span in zip(axes, ranges, strict=True)
    )
    return chart([trace], x, y, 370)
