"""The lessons' own figures."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from wordlab.engine.arrays import Array

from ..language import tr
from .axes import arrow
from .labels import padded_range, place_labels
from .look import COLOURS, GREY, Pen, axis, chart, diagonal, literal, numbered_ticks, short


def ratio_bars(ratios: Mapping[str, float], title: str) -> go.Figure:
    ticks = numbered_ticks([short(word) for word in ratios])
    bar = go.Bar(y=list(ratios.values()), marker_color=COLOURS[2], texttemplate="%{y:.2~r}", textposition="outside")
    return chart([bar], axis(tr("Word"), **ticks), axis(title, range=[0, 1.2 * max(*ratios.values(), 1)]), 250)


def implied_chart(pen: Pen, words: Sequence[str], counted: Array, implied: Array, probes: Sequence[str]) -> go.Figure:
    points = np.log10(np.stack([counted, implied], 1))
    span = padded_range(points, 0.15)
    first = [words.index(word) for word in probes if word in words]
    spots = place_labels(words, points, [span, span], 300, [*first, *range(len(words))], len(first), 10)
    labels: dict[str, Any] = {
        "text": [short(w) if at in spots else "" for at, w in enumerate(words)],
        "textposition": [spots.get(at, "top center") for at in range(len(words))],
    }
    dots = Pen(tr("Probes k"), pen.colour).line(
        counted, implied, mode="markers+text", size=9, hovertext=list(map(literal, words)), **labels
    )
    x, y = (axis(title, True, range=span, dtick=1) for title in (tr("Ratio in the counts"), tr("Ratio by the vectors")))
    return chart([dots, diagonal(10 ** span[0], 10 ** span[1], tr("A perfect fit"))], x, y, 400)


def bound_curves(scores: Array, curves: Mapping[str, Array], rivals: Array, chosen: float) -> go.Figure:
    titles = {
        "rank": Pen(tr("Rank"), GREY),
        "hinge": Pen(tr("Hinge bound"), COLOURS[1]),
        "logistic": Pen(tr("Logistic bound"), COLOURS[2], "dash"),
    }
    traces = [
        pen.line(scores, curves[name], shape="hv" if name == "rank" else "linear") for name, pen in titles.items()
    ]
    traces.append(
        go.Scatter(
            x=rivals,
            y=0 * rivals,
            mode="markers",
            marker={"symbol": "triangle-up", "size": 12, "color": COLOURS[0]},
            name=tr("Rivals' scores"),
        )
    )
    mark = {
        "type": "line",
        "x0": chosen,
        "x1": chosen,
        "y0": 0,
        "y1": 1,
        "yref": "paper",
        "line": {"color": COLOURS[3], "width": 3},
    }
    return chart(
        traces,
        axis(tr("The context's score")),
        axis(tr("Rank, and its bounds"), range=[-0.4, 2.2 * len(rivals)]),
        360,
        shapes=[mark],
    )


def update_chart(states: Sequence[Array]) -> go.Figure:
    """Each vector as an arrow, with the path that its tip has taken."""
    path = np.stack(states)
    traces = []
    arrows = []
    colours = {tr("word u"): COLOURS[0], tr("context v"): COLOURS[2], tr("rival v′"): COLOURS[1]}
    for row, (name, colour) in enumerate(colours.items()):
        traces.append(Pen(name, colour, "dot").line(path[:, row, 0], path[:, row, 1], mode="lines+markers"))
        arrows.append(arrow(np.zeros(2), path[-1, row], colour))
    reach = max(1.3, 1.1 * float(np.abs(path).max()))
    x, y = (axis(tr("Dimension {number}", number=n), range=[-reach, reach], zeroline=True) for n in (1, 2))
    return chart(traces, x, y, 300, annotations=arrows)


def stages_chart(pen: Pen, history: Sequence[Mapping[str, float]]) -> go.Figure:
    """From a stage 2 on. The bound parts from the loss in each stage 1, and drops back to it at each stage 2."""
    bounds = [(each["epoch"], each[name]) for each in history for name in ("bound_before", "bound") if name in each]
    renewed = [each for each in history if "bound_before" in each]
    ring = {"symbol": "circle-open", "size": 13, "color": GREY, "line": {"width": 2}}
    traces = [
        Pen(tr("True loss"), pen.colour).line([each["epoch"] for each in history], [each["loss"] for each in history]),
        Pen(tr("By old slopes"), GREY, "dash").line(*np.transpose(bounds[1:])),
        Pen(tr("Stage 2"), GREY).line(
            [each["epoch"] for each in renewed], [each["loss"] for each in renewed], mode="markers", marker=ring
        ),
    ]
    return chart(traces, axis(tr("Epoch")), axis(tr("Loss")), 280)


def ladder_chart(titles: Sequence[str], scores: Sequence[Sequence[float]], measure: str) -> go.Figure:
    """A dot a seed, and a bar at their mean. The models are kinds, so no line joins them."""
    traces = []
    colours = (COLOURS[0], COLOURS[8], COLOURS[5], COLOURS[1])
    for at, (title, seeds, colour) in enumerate(zip(titles, scores, colours, strict=True)):
        if seeds:
            mean = sum(seeds) / len(seeds)
            pen = Pen(title, colour)
            label: dict[str, Any] = {
                "text": ["", f" {mean:,.{0 if mean > 100 else 1}f}"],
                "textposition": "middle right",
            }
            traces.append(
                {**pen.line([at - 0.22, at + 0.22], [mean] * 2, mode="lines+text", **label), "name": tr("Mean")}
            )
            traces.append(pen.line([at + 0.09 * (seed - 1) for seed in range(len(seeds))], seeds, 10, mode="markers"))
    x = axis("", range=[-0.5, len(titles) - 0.35], zeroline=False, **numbered_ticks(titles))
    return chart(traces, x, axis(measure), 250, showlegend=False, margin={"l": 76, "r": 16, "t": 12, "b": 50})
