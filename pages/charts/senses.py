"""One word's passages as points."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from wordlab.engine.transformer.senses import Occurrence, Uses

from .look import GREY, chart, literal, short
from .word_map import marks


def senses_chart(uses: Uses, layer: int, names: Sequence[str], picked: int | None) -> go.Figure:
    """The axes are the same at every layer, so the points are seen to spread. Each holds its passage's number."""
    traces = []
    for group, (colour, shape) in enumerate(marks(len(names), False)):
        members = np.flatnonzero(uses.groups == group).tolist()
        outline = {"color": GREY, "width": [3 if at == picked else 0 for at in members]}
        sizes = [18 if at == picked else 10 for at in members]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": short(names[group], 40),
                "x": uses.points[layer, members, 0].tolist(),
                "y": uses.points[layer, members, 1].tolist(),
                "customdata": members,
                "hovertext": [_glimpse(uses.passages[at]) for at in members],
                "hoverinfo": "text",
                "marker": {"color": colour, "symbol": shape, "size": sizes, "line": outline, "opacity": 0.85},
                "unselected": {"marker": {"opacity": 0.85}},
            }
        )
    plain = {"showticklabels": False, "showgrid": False, "zeroline": False, "fixedrange": True}
    x, y = ({**plain, "range": [side.min() - 0.03, side.max() + 0.03]} for side in uses.points.T.astype(float))
    margin = {"l": 4, "r": 4, "t": 30, "b": 4}
    return chart(traces, x, y, 320, showlegend=True, margin=margin, hovermode="closest")


def _glimpse(passage: Occurrence) -> str:
    before = " ".join(passage.before.split()[-3:])
    after = " ".join(passage.after.split()[:3])
    return f"{literal(before)} <b>{literal(passage.word)}</b> {literal(after)}"
