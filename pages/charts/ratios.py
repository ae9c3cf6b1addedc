"""Ratios as colours and as a scatter."""

import math
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from wordlab.engine.arrays import Array

from .labels import padded_range, place_labels
from .look import COLOURS, GREY, axis, chart, diagonal, faded, literal, short

_WITH_I, _WITH_J = COLOURS[2], COLOURS[3]  # not the models' colours, since these stand for words
_FULL = 1.3  # the log₁₀ of the ratio at which the colour is strongest


def tint(ratio: float | None) -> str:
    """Green for i and purple for j, on a log scale. None is "only with i"."""
    level = 1.0 if ratio is None else max(-1.0, min(1.0, math.log10(max(ratio, 1e-9)) / _FULL))
    return faded(_WITH_I if level > 0 else _WITH_J, 2 / 3 * abs(level))


def probe_scatter(i: str, j: str, words: Sequence[str], p_i: Array, p_j: Array, probes: Sequence[str]) -> go.Figure:
    points, logs = np.log10(np.stack([p_j, p_i], 1)), np.log10(p_i / p_j)
    span = padded_range(points)
    first = [at for at, word in enumerate(words) if word in probes]
    striking = np.argsort(-np.abs(logs) * np.sqrt(p_i + p_j))[:40]
    spots = place_labels(words, points, [span, span], 330, [*first, *striking], len(first), 16)
    marker = {
        "color": logs,
        "cmin": -_FULL,
        "cmax": _FULL,
        "size": 7,
        "colorscale": [faded(colour, 0.7) for colour in (_WITH_J, GREY, _WITH_I)],
    }
    hover = [f"{literal(word)}: ratio {10**log:.3g}" for word, log in zip(words, logs, strict=True)]
    at = list(spots)
    traces = [
        go.Scatter(x=p_j, y=p_i, mode="markers", marker=marker, hovertext=hover, hoverinfo="text", showlegend=False),
        diagonal(10 ** span[0], 10 ** span[1], "Ratio 1"),
        go.Scatter(
            x=p_j[at],
            y=p_i[at],
            mode="text",
            text=[short(words[k]) for k in at],
            textposition=list(spots.values()),
            textfont_size=14,
            hoverinfo="skip",
            showlegend=False,
        ),
    ]
    x, y = (axis(f"P(k | {short(word)})", True, range=span, dtick=1, exponentformat="power") for word in (j, i))
    return chart(traces, x, y, 420)
