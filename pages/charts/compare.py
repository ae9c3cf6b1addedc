"""How two runs differ, and how far they agree."""

import re
from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from wordlab.engine.analysis.distribution import BAND_TITLES
from wordlab.engine.analysis.verdict import Row, figure, title

from ..language import tr, translated
from .look import GREY, Pen, axis, chart, numbered_ticks, short


def overlap_chart(series: Sequence[tuple[Pen, Sequence[float | None]]]) -> go.Figure:
    bars = [
        go.Bar(
            x=[translated(band) for band in BAND_TITLES.values()],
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
        axis(tr("Words, by frequency")),
        axis(tr("Neighbours in common"), tickformat=".0%", range=[0, 1.1]),
        showlegend=True,
    )


def _apart(label: str, other: str, most: int = 16) -> str:
    """Too long a label keeps only the words that the other lacks."""
    own, others = (re.findall(r"[^\s(),（），、]+", each) for each in (label, other))
    differing = " ".join(word for word in own if word not in others)
    return short(differing if differing and len(label) > most else label, most)


def difference_chart(pens: tuple[Pen, Pen], rows: Mapping[str, Row]) -> go.Figure:
    """The measures have different units, so each gap is drawn as a share of the larger of its two figures."""
    traces = []
    labels = []
    reach = 0.1
    for at, (name, row) in enumerate(rows.items()):
        found = row.difference
        toward_b = (1 if found.lower_is_better else -1) / max(abs(found.a), abs(found.b), found.high - found.low, 1e-9)
        gap = found.difference * toward_b
        low, high = sorted((found.low * toward_b, found.high * toward_b))
        colour = {"a": pens[0].colour, "b": pens[1].colour}.get(found.verdict, GREY)
        bar = {"array": [high - gap], "arrayminus": [gap - low], "color": colour, "thickness": 3, "width": 6}
        measure = translated(title(name))
        dot = Pen(measure, colour).line([gap], [at], 13, mode="markers", error_x=bar, hoverinfo="skip")
        dot["marker"]["symbol"] = "circle-open" if found.verdict == "unclear" else "circle"
        traces.append(dot)
        both = tr("{first} against {second}", first=figure(name, found.a), second=figure(name, found.b))
        labels.append(f"{short(measure, 22)}<br>{both}")
        reach = max(reach, abs(low), abs(high))
    a, b = (translated(pen.label) for pen in pens)
    left = tr("{run} leads", run=_apart(a, b))
    right = tr("{run} leads", run=_apart(b, a))
    unit = tr("As % of the larger, with 95% intervals")
    across = f"← {left}      {right} →<br><span style='font-size:13px'>{unit}</span>"
    zero = {"zeroline": True, "zerolinecolor": GREY, "zerolinewidth": 2, "tickformat": ".0%"}
    y = axis("", range=[len(rows) - 0.5, -0.5], zeroline=False, **numbered_ticks(labels))
    return chart(
        traces, axis(across, range=[-1.08 * reach, 1.08 * reach], **zero), y, 110 + 52 * len(rows), showlegend=False
    )
