"""Curves over epochs or seconds."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from wordlab.engine.phrases import phrase
from wordlab.engine.value_titles import value_title

from ..language import tr, translated
from .look import BASELINE_MEANINGS, BASELINES, GREY, Pen, Trace, axis, chart, faded, literal, numbered_ticks

History = Sequence[Mapping[str, float]]
_X = {"epoch": phrase("Epoch"), "seconds": phrase("Seconds of training")}


def _series(history: History, x: str, y: str) -> tuple[list[float], list[float]]:
    return [record[x] for record in history if y in record], [record[y] for record in history if y in record]


def _spans_decades(values: Sequence[float], ratio: float = 20) -> bool:
    return bool(values) and 0 < ratio * min(values) < max(values)


def _rank_scale(curves: Sequence[Sequence[float]], measure: str) -> tuple[bool, dict[str, Any]]:
    """Whether it is logarithmic, and any range. A model with no biases starts at chance, and that one point may
    leave the chart, or it would flatten every curve."""
    values = [y for ys in curves for y in ys]
    if not measure.endswith("median") or not values:
        return False, {}
    worst = max(y for ys in curves for y in ys[1:] or ys)
    near = [y for y in values if y <= 3 * worst]
    if _spans_decades(near):
        return True, {"dtick": "D2"}  # ticks at 1, 2 and 5
    if len(near) == len(values):
        return False, {}
    return False, {"range": [0.9 * min(near), 1.1 * max(near) + 1]}


def _ghost(pen: Pen, history: History, x: str, y: str, **more: Any) -> Trace:
    """An earlier try, in its model's colour."""
    xs, ys = _series(history, x, y)
    pale = Pen(pen.label, faded(pen.colour, 0.5), "dot")
    return pale.line(xs, ys, mode="lines" if len(xs) > 1 else "markers", size=11, **more)


def _band(pen: Pen, history: History, x: str, y: str) -> Trace:
    xs, lows = _series(history, x, f"{y}_low")
    _, highs = _series(history, x, f"{y}_high")
    outline = {"x": [*xs, *xs[::-1]], "y": [*lows, *highs[::-1]], "mode": "lines", "line": {"width": 0}}
    shade = {"fill": "toself", "fillcolor": faded(pen.colour, 0.14), "hoverinfo": "skip", "showlegend": False}
    in_csv = {"name": tr("{run}, 95% interval", run=literal(pen.label))}
    return {"type": "scatter", "name": tr("95% interval"), "meta": in_csv, **outline, **shade}


def loss_chart(pen: Pen, history: History, last_epoch: int, height: int = 250, ghost: History = ()) -> go.Figure:
    """For the two-stage solver, J̄ rises above J during stage 1 and drops back to it at each stage 2."""
    epochs, losses = _series(history, "epoch", "loss")
    traces = [Pen("J", pen.colour).line(epochs, losses, mode="lines+markers")]
    bounds = [(r["epoch"], r[name]) for r in history for name in ("bound_before", "bound") if name in r]
    if bounds:
        stages = [record for record in history if "bound_before" in record]
        traces.append(Pen(tr("Bound J̄"), GREY, "dash").line([x for x, _ in bounds], [y for _, y in bounds]))
        ring = {"symbol": "circle-open", "size": 13, "color": GREY, "line": {"width": 2}}
        traces.append(
            go.Scatter(
                x=[r["epoch"] for r in stages],
                y=[r["loss"] for r in stages],
                mode="markers",
                marker=ring,
                name=tr("Stage 2"),
            )
        )
    if ghost:
        traces.append(_ghost(Pen(tr("Before"), pen.colour), ghost, "epoch", "loss"))
        last_epoch = max(last_epoch, len(ghost) - 1)
    wide = _spans_decades([*losses, *(bound for _, bound in bounds)], 4 if bounds else 20)
    loss = axis(tr("Loss J"))
    if wide:  # plotly would label every 2 and 5 too, and on a low chart those overprint
        loss = axis(tr("Loss J"), True, dtick=_decades_a_tick([*losses, *_series(ghost, "epoch", "loss")[1]], height))
    return chart(traces, axis(phrase("Epoch"), range=[-0.02 * last_epoch, 1.02 * last_epoch]), loss, height)


def _decades_a_tick(values: Sequence[float], height: int) -> int | str:
    """plotly's `dtick` on a log axis, for labels at least 30 pixels apart."""
    logs = [math.log10(value) for value in values if 0 < value < math.inf]
    a_decade = (height - 30) / max(max(logs) - min(logs), 0.1)  # pixels
    return "D2" if a_decade > 90 else math.ceil(30 / a_decade)


def measure_chart(
    runs: Sequence[tuple[Pen, History]],
    measure: str,
    title: str,
    baselines: Mapping[str, Any] | None = None,
    x: str = "epoch",
    height: int = 250,
    ghosts: Sequence[tuple[Pen, History]] = (),
) -> go.Figure:
    """A model with no epochs is a single point. The shade is the sample's 95% interval."""
    series = [(pen, *_series(history, x, measure)) for pen, history in runs]
    earlier = [_series(history, x, measure) for _, history in ghosts]
    every = [(xs, ys) for _, xs, ys in series] + earlier
    end = max((xs[-1] for xs, _ in every if xs), default=0) or 1
    traces = [pen.line(xs, ys, mode="lines" if len(xs) > 1 else "markers", size=11) for pen, xs, ys in series if xs]
    traces += [
        _ghost(pen, history, x, measure, showlegend=not at, legendgroup="ghosts")
        for at, (pen, history) in enumerate(ghosts)
    ]
    levels = {
        name: found[measure] for name, found in (baselines or {}).items() if name in BASELINES and measure in found
    }
    traces += [BASELINES[name].line([0, end], [level, level], showlegend=False) for name, level in levels.items()]
    curves = [ys for _, ys in every] + [[level] for level in levels.values()]
    wide, span = _rank_scale(curves, measure)
    empty = {} if traces else {"showticklabels": False, "range": [0, 1]}
    traces += [_band(pen, history, x, measure) for pen, history in runs if history and f"{measure}_low" in history[-1]]
    names = [
        {
            "text": translated(BASELINES[name].label),
            "hovertext": translated(BASELINE_MEANINGS[name]),
            "y": math.log10(max(level, 1)) if wide else level,
            "yanchor": "bottom" if level == max(levels.values()) else "top",
            **({"x": 1, "xanchor": "right"} if name == "frequency" else {"x": 0, "xanchor": "left"}),
            **{"xref": "paper", "showarrow": False, "font": {"size": 12}},
        }
        for name, level in levels.items()
    ]
    share = {"tickformat": ".0%"} if measure == "relatedness" or measure.endswith("hits") else {}
    y = axis(title, wide, **span, **empty, **share)
    return chart(traces, axis(_X[x], **empty), y, height, showlegend=True, annotations=names)


def range_chart(curves: Sequence[tuple[Pen, Mapping[Any, float | None]]], values: Sequence[Any], now: Any) -> go.Figure:
    """Rank against a setting's values, which stand evenly apart, as on its slider. A cross marks a failure."""
    is_ordered = not isinstance(values[0], str)
    traces = []
    worst = max((rank for _, ranks in curves for rank in ranks.values() if rank is not None), default=1)
    for pen, ranks in curves:
        places = [values.index(value) for value in ranks]
        sizes = [12 if value == now else 6 for value in ranks]
        marker = {"color": pen.colour, "size": sizes}
        traces.append(pen.line(places, list(ranks.values()), mode="lines+markers" if is_ordered else "markers"))
        traces[-1]["marker"] = marker
        failed = [place for place, rank in zip(places, ranks.values(), strict=True) if rank is None]
        cross = {"marker": {"color": pen.colour, "size": 9, "symbol": "x"}, "name": tr("Does not train")}
        traces.append({**pen.line(failed, [1.05 * worst] * len(failed), mode="markers"), **cross})
    ticks = numbered_ticks([literal(value_title(value, 3)) for value in values])
    return chart(traces, axis(tr("Value"), range=[-0.4, len(values) - 0.6], **ticks), axis(tr("Content rank")), 140)


def score_chart(curves: Sequence[tuple[Pen, Sequence[float], Sequence[float]]], title: str) -> go.Figure:
    traces = [
        pen.line(seconds, [100 * value for value in values], mode="lines+markers") for pen, seconds, values in curves
    ]
    return chart(traces, axis(_X["seconds"]), axis(f"{translated(title)} × 100"), 300, showlegend=True)
