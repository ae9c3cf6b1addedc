"""A chart's data as a table, a row a point. A trace that draws its figures transformed, as on a scale of its own,
gives the figures themselves in its `meta`, as in {"x": ratios}."""

import html
import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ..language import tr
from .look import Trace

_COLUMNS = ("series", "label", "x", "x low", "x high", "y", "y low", "y high", "z")


def chart_rows(figure: go.Figure) -> list[list[object]]:
    """A header, and then every point. Columns that would be empty are left out."""
    layout = figure.layout.to_plotly_json()
    points = [point for trace in figure.data for point in _points(trace.to_plotly_json(), layout)]
    columns = [name for name in _COLUMNS if any(point.get(name) not in (None, "") for point in points)]
    header: list[object] = [_title(name, layout) for name in columns]
    return [header, *([_cell(point.get(name)) for name in columns] for point in points)]


def _points(trace: Trace, layout: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    if trace.get("mode") == "text":  # names for another trace's points
        return
    trace = {**trace, **trace.get("meta", {})}
    columns = {name: list(trace[name]) for name in "xyz" if trace.get(name) is not None}
    if trace.get("type") == "heatmap":
        cells = np.asarray(trace["z"])
        rows, across = zip(*product(*map(range, cells.shape)), strict=True)
        columns = {"x": list(across), "y": list(rows), "z": list(cells.ravel())}
    labels: Any = trace.get("hovertext", trace.get("text"))
    if np.ndim(labels) == 1:
        columns["label"] = list(labels)
    size = max(map(len, columns.values()), default=0)
    for name in "xy":
        values = columns.setdefault(name, list(range(size)))
        if bar := trace.get(f"error_{name}"):
            columns[f"{name} low"] = list(np.subtract(values, bar.get("arrayminus", bar["array"])))
            columns[f"{name} high"] = list(np.add(values, bar["array"]))
        if name not in trace.get("meta", {}):
            axis = layout.get(f"{name}axis", {})
            ticks = dict(zip(axis.get("tickvals", ()), axis.get("ticktext", ()), strict=False))
            columns[name] = [ticks.get(value, value) for value in values]
    for point in zip(*columns.values(), strict=False):
        yield {"series": trace.get("name"), **dict(zip(columns, point, strict=True))}


def _title(column: str, layout: Mapping[str, Any]) -> str:
    name, _, end = column.partition(" ")
    title = (layout.get(f"{name}axis", {}).get("title") or {}).get("text") or name
    titles = {
        "series": tr("series"),
        "label": tr("label"),
        "low": tr("{axis}, low", axis=title),
        "high": tr("{axis}, high", axis=title),
    }
    return _plain(titles.get(end or name, title))


def _cell(value: Any) -> object:
    if isinstance(value, str):
        return _plain(value)
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else f"{value:.7g}"
    return "" if value is None else value


def _plain(text: str) -> str:
    """Any tag is ours, since a user's words were escaped."""
    return html.unescape(" ".join(re.sub(r"<[^>]*>", " ", text).split()))
