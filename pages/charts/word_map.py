"""What a map of words shows, whether the page's own component or plotly draws it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from wordlab.engine.analysis.topics import Clusters
from wordlab.engine.arrays import Array

from ..language import tr, translated
from .axes import arrow
from .labels import padded_range, place_labels
from .look import GREY, RAMP, Trace, literal, short

# Each cluster has a shape as well as a colour. The shapes' names are plotly's.
CLUSTER_MARKS = (
    ("#1f8ad1", "circle"),
    ("#e06a10", "triangle-up"),
    ("#009e73", "square"),
    ("#d65fa6", "diamond"),
    ("#d9a400", "cross"),
    ("#8c7ae6", "triangle-down"),
    ("#2fb7cf", "x"),
    ("#e0434b", "circle-open"),
    ("#7fae1f", "star"),
    ("#a07c50", "square-open"),
)
_FRAME: dict[str, Any] = dict.fromkeys(("showticklabels", "showgrid", "zeroline"), False)
_FRAME |= {"showline": True, "mirror": True, "linecolor": GREY, "ticks": ""}
_ALL_LABELLED = 25  # words; a list of no more keeps every label, even where two must overlap
_FEW = 60  # words; a map of no more never zooms to the found word


@dataclass(frozen=True, eq=False)
class WordMap:
    """One model's map."""

    title: str
    colour: str
    words: Sequence[str]  # the earlier a word comes, the sooner it gets a label
    points: Array  # (words, 2)
    found: Sequence[str] = ()  # a word, and then its neighbours; any that `words` lacks are passed over
    note: str = ""  # a line under the map
    arrows: Sequence[tuple[str, str]] = ()
    frames: Mapping[int, Array] = field(default_factory=dict)  # the points at each epoch, to play
    has_origin: bool = False  # the points are the vectors themselves, so the axes are drawn, at one scale
    picked: Sequence[str] = ()  # words that the reader has selected
    region: Sequence[Sequence[float]] = ()  # the x and y ranges to show, if not all

    def as_seen(self, zoom: Sequence[int], epoch: int | None) -> "WordMap":
        """As the page's component shows it, with this map's part of the view's zoom, and paused at `epoch`."""
        seen = self
        if len(zoom) == 4:
            spread = np.vstack([self.points, [0, 0]]) if self.has_origin else self.points
            shares = np.reshape(zoom, (2, 2)) / 10_000
            seen = replace(seen, region=(spread.min(0)[:, None] + shares * np.ptp(spread, axis=0)[:, None]).tolist())
        if len(self.frames) > 1:
            shown = max((each for each in self.frames if epoch is None or each <= epoch), default=min(self.frames))
            seen = replace(
                seen, title=tr("{title}, epoch {epoch}", title=self.title, epoch=shown), points=self.frames[shown]
            )
        return seen


def described(panel: WordMap) -> str:
    """Its title and note on one line."""
    return tr("{title}. {note}", title=panel.title, note=panel.note)


def marks(count: int, is_ramp: bool) -> list[tuple[str, str]]:
    """A colour and a shape for each group of words. A ramp is for groups that have an order."""
    chosen = [CLUSTER_MARKS[at % len(CLUSTER_MARKS)] for at in range(count)]
    if not is_ramp:
        return chosen
    colours = sample_colorscale([list(stop) for stop in RAMP.items()], np.linspace(0, 1, count).tolist())
    return [(colour, shape) for colour, (_, shape) in zip(colours, chosen, strict=True)]


def map_figure(
    panels: Sequence[WordMap], clusters: Clusters | None = None, is_ramp: bool = False, zoom_to_found: bool = False
) -> go.Figure:
    """The same maps in plotly, side by side: for 3D, a notebook or a report."""
    names = [translated(name) for name in clusters.names] if clusters else []
    group_of = dict(zip(clusters.words, clusters.of.tolist(), strict=True)) if clusters else {}
    traces: list[Trace] = []
    layout: dict[str, Any] = {"height": 520, "margin": dict.fromkeys("lrb", 8) | {"t": 36}, "annotations": []}
    for at, panel in enumerate(panels):
        number = str(at + 1) if at else ""
        span = [at / len(panels) + 0.01, (at + 1) / len(panels) - 0.01]
        ranges = _ranges(panel, zoom_to_found)
        if panel.points.shape[1] == 3:
            blank = {f"{name}axis": {"title": {"text": ""}, "showticklabels": False} for name in "xyz"}
            where = {"scene": f"scene{number}"}
            layout[f"scene{number}"] = {"domain": {"x": span}, **blank}
        else:
            where = {"xaxis": f"x{number}", "yaxis": f"y{number}"}
            layout[f"xaxis{number}"] = {**_FRAME, "range": ranges[0], "anchor": f"y{number}", "domain": span}
            layout[f"yaxis{number}"] = {**_FRAME, "range": ranges[1], "anchor": f"x{number}"}
            layout["annotations"] += _arrows(panel, number)
        groups = np.array([group_of.get(word, -1) for word in panel.words])
        for group, (colour, shape) in [
            (-1, (GREY if names else panel.colour, "circle")),
            *enumerate(marks(len(names), is_ramp)),
        ]:
            legend = {"name": literal(names[group]) if group >= 0 else "", "showlegend": not at and group >= 0}
            trace = _points(panel, np.flatnonzero(groups == group), colour, shape)
            traces.append({**trace, **where, **legend, "legendgroup": str(group)})
        if picked := _places(panel, panel.picked):
            rings = _points(panel, np.array(picked), GREY, "circle-open")
            rings["marker"]["size"] *= 2
            traces.append({**rings, **where, "name": tr("Selected"), "showlegend": not at})
        traces.append({**_labels(panel, ranges), **where, "showlegend": False})
        bold = f"<b>{literal(translated(panel.title))}</b>"
        title = {"text": bold, "x": span[0], "y": 1, "xanchor": "left", "yanchor": "bottom"}
        layout["annotations"].append({**title, "xref": "paper", "yref": "paper", "showarrow": False})
    return go.Figure(traces, {**layout, "legend": {"orientation": "h", "y": 0}}, _validate=False)


def _places(panel: WordMap, words: Iterable[str]) -> list[int]:
    return [panel.words.index(word) for word in words if word in panel.words]


def _ranges(panel: WordMap, zoom_to_found: bool) -> list[list[float]]:
    if panel.region:
        return [list(each) for each in panel.region]
    found = _places(panel, panel.found) if zoom_to_found and len(panel.words) > _FEW else []
    if len(found) > 1:
        return [padded_range(column, 0.3) for column in panel.points[found].T]
    return [padded_range(column) if len(column) else [0, 1] for column in panel.points.T]


def _arrows(panel: WordMap, number: str) -> list[dict[str, Any]]:
    axes = {"xref": f"x{number}", "axref": f"x{number}", "yref": f"y{number}", "ayref": f"y{number}"}
    ends = [panel.points[_places(panel, pair)] for pair in panel.arrows]
    return [{**arrow(each[0], each[1], panel.colour), **axes} for each in ends if len(each) == 2]


def _at(panel: WordMap, chosen: Array) -> Trace:
    coordinates = dict(zip("xyz", panel.points[chosen].T.tolist(), strict=False))
    return {"type": "scatter3d" if "z" in coordinates else "scatter", **coordinates}


def _points(panel: WordMap, chosen: Array, colour: str, shape: str) -> Trace:
    marker = {"size": 3} if panel.points.shape[1] == 3 else {"size": 6, "symbol": shape}  # 3D has few shapes
    hover = {"hovertext": [literal(panel.words[at]) for at in chosen], "hoverinfo": "text"}
    return {**_at(panel, chosen), "mode": "markers", "marker": {"color": colour, **marker}, **hover}


def _labels(panel: WordMap, ranges: Sequence[Sequence[float]]) -> Trace:
    """A turning cloud would hide most labels, so in 3D only the found words have one."""
    found = _places(panel, [*panel.found, *(word for pair in panel.arrows for word in pair)])
    spots = dict.fromkeys(found, "top center")
    if panel.points.shape[1] == 2 and len(panel.words):
        order = [*found, *_places(panel, panel.picked), *range(len(panel.words))]
        is_list = len(panel.words) <= _ALL_LABELLED
        spots = place_labels(panel.words, panel.points, ranges, 420, order, len(order) if is_list else len(found))
        if is_list:
            spots = {at: spots.get(at, "top center") for at in order}
    texts = [f"<b>{short(panel.words[at])}</b>" if at in found else short(panel.words[at]) for at in spots]
    unseen = {"size": 6, "opacity": 0}  # a marker keeps each label off its point
    style = {
        "mode": "markers+text",
        "marker": unseen,
        "text": texts,
        "textposition": list(spots.values()),
        "hoverinfo": "skip",
    }
    halo = {"textfont": {"shadow": "auto"}} if panel.points.shape[1] == 2 else {}
    return {**_at(panel, np.array(list(spots), int)), **style, **halo}
