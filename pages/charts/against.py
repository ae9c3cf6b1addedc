"""A figure against a setting."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from wordlab.engine.settings import spelled

from .look import Pen, axis, chart, literal, numbered_ticks, spread_line

Samples = Mapping[Any, Sequence[float]]  # for each value of the setting, a figure a seed


def against_chart(series: Sequence[tuple[Pen, Samples]], values: Sequence[Any], x: str, y: str) -> go.Figure:
    """A line a series, through the mean of its seeds, with bars from the lowest seed to the highest."""
    places, across = setting_axis(values, x)
    traces = []
    for pen, samples in series:
        trace = spread_line(pen, {places[value]: samples[value] for value in places if value in samples})
        if _are_choices(values):  # they have no order, so no line joins them
            trace["mode"] = "markers"
        traces.append(trace)
    return chart(traces, across, axis(literal(y)), showlegend=True)


def setting_axis(values: Sequence[Any], title: str) -> tuple[dict[Any, float], dict[str, Any]]:
    """Where each value lies, from left to right, and an axis with a tick at each."""
    if _are_choices(values):
        ticks = numbered_ticks([literal(spelled(value)) for value in values])
        places = {value: float(at) for at, value in enumerate(values)}
        return places, axis(literal(title), range=[-0.5, len(values) - 0.5], **ticks)
    numbers = sorted(values)
    is_log = 0 < 8 * numbers[0] <= numbers[-1]
    low, high = np.log10([numbers[0], numbers[-1]]).tolist() if is_log else (numbers[0], numbers[-1])
    margin = 0.08 * (high - low) or 1
    ticks = {"tickmode": "array", "tickvals": numbers, "ticktext": [spelled(value, 6) for value in numbers]}
    across = axis(literal(title), is_log, range=[low - margin, high + margin], **ticks)
    return {value: value for value in numbers}, across


def _are_choices(values: Sequence[Any]) -> bool:
    return any(value is None or isinstance(value, str | bool) for value in values)
