"""A corpus's frequencies and counts."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from wordlab.engine.arrays import Array

from ..language import tr
from .look import COLOURS, GREY, Pen, axis, chart, literal, numbered_ticks, short


def zipf_chart(places: Array, frequency: Array, words: Sequence[str], vocabulary: int) -> go.Figure:
    traces = []
    for pen, part in (
        (Pen(tr("In the vocabulary"), COLOURS[2]), places <= vocabulary),
        (Pen(tr("Dropped"), GREY), places > vocabulary),
    ):
        hover = [f"{literal(words[at])}: {frequency[at]:,}×" for at in np.flatnonzero(part).tolist()]
        traces.append(pen.line(places[part], frequency[part], mode="markers", hovertext=hover, hoverinfo="text"))
    return chart(
        traces, axis(tr("Place in the order of frequency"), True, dtick=1), axis(tr("Occurrences"), True, dtick=1), 420
    )


def count_map(words: Sequence[str], counts: Array, numbers: bool = False, height: int = 420) -> go.Figure:
    """Coloured by log(1 + X)."""
    ticks = {
        **numbered_ticks([short(word, 14) for word in words]),
        "tickfont": {"size": 14 if numbers else 11},  # a phone has little room for a large table's columns
        "showgrid": False,
        "zeroline": False,
    }
    hover = [
        [f"{literal(w)}, {literal(c)}: {x:,.2f}" for c, x in zip(words, row, strict=True)]
        for w, row in zip(words, counts, strict=True)
    ]
    marks = 10 ** np.arange(int(np.log10(max(counts.max(), 1))) + 1)
    bar = {
        "title": {"text": "X"},
        "tickvals": np.log1p(marks),
        "ticktext": [f"{mark:,}" for mark in marks],
        "thickness": 10,
    }
    printed = [[f"{x:.2g}" if x else "" for x in row] for row in counts]
    cells = {"text": printed, "texttemplate": "%{text}"} if numbers else {}
    scale = [[0, "rgba(0,158,115,0.04)"], [1, f"rgba(0,158,115,{0.6 if numbers else 1})"]]  # pale enough for text on it
    trace = go.Heatmap(
        z=np.log1p(counts),
        meta={"z": counts.tolist()},
        zmin=0,
        colorscale=scale,
        hovertext=hover,
        hoverinfo="text",
        colorbar=bar,
        showscale=not numbers,
        xgap=1,
        ygap=1,
        **cells,
    )
    return chart(
        [trace], axis(tr("Context"), tickangle=-90, **ticks), axis(tr("Word"), autorange="reversed", **ticks), height
    )
