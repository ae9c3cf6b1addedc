"""Words as points."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go
from wordlab.engine.analysis.maps import Map
from wordlab.engine.arrays import Array

from .labels import ladder, padded_range, place_labels
from .look import COLOURS, GREY, RAMP, Pen, Trace, axis, chart, faded, literal, short

HEIGHT = 420
_FOUND, _PICKED = "#e6a800", "#009e73"


@dataclass(frozen=True, eq=False)
class Marks:
    """What to draw attention to on one map."""

    found: Sequence[str] = ()  # the searched word, and then its true neighbours
    picked: Sequence[str] = ()
    arrows: Sequence[tuple[str, str]] = ()
    colours: Array | None = None  # one for each of the sheet's words
    scale: str = ""  # the colour bar's title; without one, the colours are clusters


def _marker(pen: Pen, marks: Marks, is_3d: bool) -> dict[str, Any]:
    size = 3 if is_3d else 7
    if marks.scale:
        title = {"text": marks.scale, "side": "top"}
        bar = {"title": title, "orientation": "h", "thickness": 10, "y": 1.01, "len": 0.8}
        return {"size": size, "color": marks.colours, "colorscale": list(map(list, RAMP.items())), "colorbar": bar}
    alpha = 0.8 if marks.colours is not None else 0.45 if marks.found or marks.picked or marks.arrows else 0.7
    # In 3D, plotly brightens a faded colour until blue is cyan and orange is yellow.
    own, *palette = (colour if is_3d else faded(colour, alpha) for colour in (pen.colour, *COLOURS))
    colours = own if marks.colours is None else [palette[each % len(palette)] for each in marks.colours]
    return {"size": size, "color": colours, "opacity": alpha if is_3d else 1}


def map_chart(pen: Pen, laid: Map, marks: Marks, method: str, ranges: Sequence[Sequence[float]]) -> go.Figure:
    words, points = laid.words, laid.points
    place = {word: at for at, word in enumerate(words)}
    found, picked, ends = (
        [place[w] for w in each if w in place] for each in (marks.found, marks.picked, sum(marks.arrows, ()))
    )
    is_3d = points.shape[1] == 3

    def scatter(at: Sequence[int], **style: Any) -> Any:
        coordinates = dict(zip("xyz", points[list(at)].T, strict=False))
        hover = {"hovertext": [literal(words[k]) for k in at], "hoverinfo": "text", "customdata": list(at)}
        steady = {} if is_3d else {"unselected": {"marker": {"opacity": 1}}}
        return {
            "type": "scatter3d" if is_3d else "scatter",
            **coordinates,
            "mode": "markers",
            **hover,
            **steady,
            **style,
        }

    traces = [
        scatter(
            range(len(words) if marks.colours is None else len(marks.colours)),
            marker=_marker(pen, marks, is_3d),
        )
    ]
    edge = {"width": 1, "color": GREY}
    traces.append(
        scatter(picked, name="Selected", marker={"size": 5 if is_3d else 9, "color": _PICKED, "symbol": "square"})
    )
    traces.append(
        scatter(
            [*found[1:], *ends], name="Neighbours", marker={"size": 6 if is_3d else 11, "color": _FOUND, "line": edge}
        )
    )
    traces.append(
        scatter(
            found[:1],
            name="Found",
            marker={"size": 8 if is_3d else 16, "color": _FOUND, "symbol": "diamond", "line": edge},
        )
    )
    tall, taken = HEIGHT - (130 if marks.scale else 60), []
    if found and not is_3d:
        rungs, on_left, box = ladder([words[k] for k in found], points[found], ranges, tall)
        traces += _leaders([words[k] for k in found], points[found], rungs, on_left)
        taken = [box]
    wanted = [*ends, *picked]
    # The very commonest words say little, so they are labelled last.
    others = [k for k in np.roll(np.arange(len(words)), -(len(words) // 5)).tolist() if k not in found]
    order = [] if is_3d else [*wanted, *others]  # a turning cloud would hide them, so in 3D words show on hover
    spots = place_labels(words, points[:, :2], ranges[:2], tall, order, len(wanted), taken=taken)
    texts = [f"<b>{short(words[k])}</b>" if k in wanted else short(words[k]) for k in spots]
    traces.append(
        scatter(
            list(spots),
            mode="markers+text",
            marker={"size": 7, "color": "rgba(0,0,0,0)"},
            text=texts,
            textposition=list(spots.values()),
            textfont={"size": 14},
            hoverinfo="skip",
        )
    )
    axes = [
        axis(f"{method} {n + 1}", range=span, showticklabels=False, zeroline=False, showgrid=is_3d)
        for n, span in enumerate(ranges)
    ]
    if is_3d:
        scene = {
            f"{name}axis": {"title": {"text": a["title"]["text"]}, "showticklabels": False}
            for name, a in zip("xyz", axes, strict=True)
        }
        flag = {"ax": 70, "ay": -110, "arrowcolor": _FOUND, "font": {"size": 16}}
        named = [
            {**dict(zip("xyz", points[k].tolist(), strict=True)), "text": f"<b>{short(words[k])}</b>", **flag}
            for k in found[:1]
        ]
        return chart(traces, {}, {}, HEIGHT, showlegend=False, scene={**scene, "annotations": named})
    arrows = [
        arrow(points[place[tail]], points[place[head]])
        for tail, head in marks.arrows
        if tail in place and head in place
    ]
    return chart(traces, axes[0], axes[1], HEIGHT, showlegend=False, dragmode="select", annotations=arrows)


def _leaders(words: Sequence[str], points: Array, rungs: Array, on_left: bool) -> list[Trace]:
    """Labels, the first in bold, each with a line to its point. plotly's annotations take far longer to draw."""
    path = np.stack([rungs, points, np.full_like(rungs, np.nan)], 1).reshape(-1, 2)
    texts = [short(word) if at else f"<b>{short(word)}</b>" for at, word in enumerate(words)]
    labels = {"text": texts, "textposition": "middle left" if on_left else "middle right", "textfont": {"size": 14}}
    plain = {"type": "scatter", "hoverinfo": "skip"}
    return [
        {**plain, "x": path[:, 0], "y": path[:, 1], "mode": "lines", "line": {"color": _FOUND, "width": 1}},
        {**plain, "x": rungs[:, 0], "y": rungs[:, 1], "mode": "text", "cliponaxis": False, **labels},
    ]


def arrow(tail: Array, head: Array, colour: str = _FOUND) -> dict[str, Any]:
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


def shared_ranges(tables: Sequence[Array]) -> list[list[float]]:
    """Wider across, which leaves room for a column of labels."""
    return [padded_range(column, 0.08 if at else 0.2) for at, column in enumerate(np.concatenate(tables).T)]


def film_chart(
    pen: Pen, words: Sequence[str], epochs: Sequence[int], frames: Sequence[Array], found: Sequence[str]
) -> go.Figure:
    """Labels are chosen for the last frame, where the chart opens."""
    ranges = shared_ranges(frames)
    first = [words.index(word) for word in found if word in words]
    spots = place_labels(
        words, frames[-1], ranges, HEIGHT - 150, [*first, *range(len(words) // 5, len(words))], len(first), 30
    )
    at = list(spots)
    lit = {"color": [_FOUND if k in first else pen.colour for k in at], "size": 9}

    def traces(points: Array) -> list[dict[str, Any]]:
        return [
            {"type": "scatter", "x": points[:, 0], "y": points[:, 1]},
            {"type": "scatter", "x": points[at, 0], "y": points[at, 1]},
        ]

    cloud, named = traces(frames[-1])
    cloud |= {
        "mode": "markers",
        "marker": {"color": faded(pen.colour, 0.35), "size": 5},
        "hovertext": list(map(literal, words)),
        "hoverinfo": "text",
    }
    named |= {
        "mode": "markers+text",
        "marker": lit,
        "text": [short(words[k]) for k in at],
        "textposition": list(spots.values()),
        "hoverinfo": "skip",
        "textfont": {"size": 14},
    }
    pace = {
        "frame": {"duration": 450, "redraw": False},
        "transition": {"duration": 450, "easing": "linear"},
        "mode": "immediate",
    }
    steps = [{"label": str(epoch), "method": "animate", "args": [[str(epoch)], pace]} for epoch in epochs]
    slider = {
        "steps": steps,
        "active": len(steps) - 1,
        "x": 0.22,
        "len": 0.78,
        "y": -0.08,
        "currentvalue": {"prefix": "Epoch ", "xanchor": "right"},
    }
    play = {
        "type": "buttons",
        "showactive": False,
        "x": 0,
        "xanchor": "left",
        "y": -0.2,
        "buttons": [{"label": "▶ Play", "method": "animate", "args": [[str(e) for e in epochs], pace]}],
    }
    axes = [
        axis(f"PCA {n + 1}", range=span, showticklabels=False, zeroline=False, showgrid=False)
        for n, span in enumerate(ranges)
    ]
    figure = chart([cloud, named], axes[0], axes[1], HEIGHT, showlegend=False, sliders=[slider], updatemenus=[play])
    figure.frames = [{"name": str(epoch), "data": traces(points)} for epoch, points in zip(epochs, frames, strict=True)]
    return figure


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
        axis(f"← {short(low, 14)}   cosine   {short(high, 14)} →", range=span, zeroline=True)
        for (low, high), span in zip(axes, ranges, strict=True)
    )
    return chart([trace], x, y, 370)
