"""Curves over epochs or seconds."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from .look import BASELINES, GREY, Pen, axis, chart

History = Sequence[Mapping[str, float]]
MEASURES = {"median": "Median rank", "mrr": "Mean reciprocal rank", "hits": "Share in the top 10"}
_X = {"epoch": "Epoch", "seconds": "Seconds of training"}


def _series(history: History, x: str, y: str) -> tuple[list[float], list[float]]:
    return [record[x] for record in history if y in record], [record[y] for record in history if y in record]


def _spans_decades(values: Sequence[float], ratio: float = 20) -> bool:
    return bool(values) and 0 < ratio * min(values) < max(values)


def _rank_scale(curves: Sequence[Sequence[float]], measure: str) -> tuple[bool, dict[str, Any]]:
    """Whether it is logarithmic, and any range. A model with no biases starts at chance, and that one point may
    leave the chart, or it would flatten every curve."""
    values = [y for ys in curves for y in ys]
    if measure != "median" or not values:
        return False, {}
    worst = max(y for ys in curves for y in ys[1:] or ys)
    near = [y for y in values if y <= 3 * worst]
    if _spans_decades(near):
        return True, {}
    if len(near) == len(values):
        return False, {}
    return False, {"range": [0.9 * min(near), 1.1 * max(near) + 1]}


def loss_chart(pen: Pen, history: History, last_epoch: int, height: int = 250) -> go.Figure:
    """For the two-stage solver, J̄ rises above J during stage 1 and drops back to it at each stage 2."""
    epochs, losses = _series(history, "epoch", "loss")
    traces = [Pen("J", pen.colour).line(epochs, losses, mode="lines+markers")]
    bounds = [(r["epoch"], r[name]) for r in history for name in ("bound_before", "bound") if name in r]
    if bounds:
        meetings = [record for record in history if "bound_before" in record]
        traces.append(Pen("Bound J̄", GREY, "dash").line([x for x, _ in bounds], [y for _, y in bounds]))
        ring = {"symbol": "circle-open", "size": 13, "color": GREY, "line": {"width": 2}}
        traces.append(
            go.Scatter(
                x=[r["epoch"] for r in meetings],
                y=[r["loss"] for r in meetings],
                mode="markers",
                marker=ring,
                name="Stage 2",
            )
        )
    wide = _spans_decades([*losses, *(bound for _, bound in bounds)], 4 if bounds else 20)
    return chart(traces, axis("Epoch", range=[-0.02 * last_epoch, 1.02 * last_epoch]), axis("Loss J", wide), height)


def measure_chart(
    runs: Sequence[tuple[Pen, History]],
    measure: str,
    title: str,
    baselines: Mapping[str, Any] | None = None,
    x: str = "epoch",
    height: int = 250,
) -> go.Figure:
    """A model with no epochs is a single point."""
    series = [(pen, *_series(history, x, measure)) for pen, history in runs]
    end = max((xs[-1] for _, xs, _ in series if xs), default=0) or 1
    traces = [pen.line(xs, ys, mode="lines" if len(xs) > 1 else "markers", size=11) for pen, xs, ys in series if xs]
    levels = {
        name: found[measure] for name, found in (baselines or {}).items() if name in BASELINES and measure in found
    }
    traces += [BASELINES[name].line([0, end], [level, level]) for name, level in levels.items()]
    wide, span = _rank_scale([ys for _, _, ys in series] + [[level] for level in levels.values()], measure)
    empty = {} if traces else {"showticklabels": False, "range": [0, 1]}
    return chart(traces, axis(_X[x], **empty), axis(title, wide, **span, **empty), height, showlegend=True)


def score_chart(curves: Sequence[tuple[Pen, Sequence[float], Sequence[float]]], title: str) -> go.Figure:
    traces = [
        pen.line(seconds, [100 * value for value in values], mode="lines+markers") for pen, seconds, values in curves
    ]
    return chart(traces, axis(_X["seconds"]), axis(f"{title} × 100"), 300, showlegend=True)
