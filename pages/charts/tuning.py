"""What a sweep has found."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go
from wordlab.engine.settings import spelled
from wordlab.engine.tuning.judge import GOALS
from wordlab.engine.tuning.plan import position
from wordlab.engine.tuning.report import Report

from .look import GREY, Pen, axis, chart, literal, model_pen, numbered_pens, numbered_ticks, spread_line


def overlaid_curves(report: Report) -> go.Figure:
    """One line a seed, one colour a value."""
    (name,), by_value, traces = report.plan.space, report.by_value(), []
    for pen, trials in zip(
        numbered_pens([f"{name} {spelled(v, 3)}" for v in by_value]), by_value.values(), strict=True
    ):
        for at, trial in enumerate(trials):
            traces.append(
                pen.line(
                    list(trial.curve), list(trial.curve.values()), showlegend=not at, legendgroup=pen.label, opacity=0.8
                )
            )
    return chart(traces, axis("Epoch"), axis(GOALS[report.plan.goal]), showlegend=True)


def value_chart(report: Report) -> go.Figure:
    (name,), by_value = report.plan.space, report.by_value()
    samples = {
        at: done
        for at, trials in enumerate(by_value.values())
        if (done := [t.value for t in trials if t.value is not None])
    }
    ticks = numbered_ticks([literal(spelled(value, 3)) for value in by_value])
    x = axis(literal(name), range=[-0.4, len(by_value) - 0.6], **ticks)
    trace = spread_line(model_pen(report.plan.model), samples)
    if isinstance(next(iter(by_value)), str | bool):  # choices have no order, so no line joins them
        trace["mode"] = "markers"
    return chart([trace], x, axis(GOALS[report.plan.goal]))


def progress_chart(report: Report) -> go.Figure:
    (numbers, values, best), colour = report.best_so_far(), model_pen(report.plan.model).colour
    traces = [
        Pen("Each trial", GREY).line(numbers, values, mode="markers"),
        Pen("Best so far", colour).line(numbers, best, shape="hv"),
    ]
    return chart(traces, axis("Trial"), axis(GOALS[report.plan.goal]), 280)


def parallel_chart(report: Report) -> go.Figure:
    """Parallel coordinates as plain lines, which need no WebGL and follow the theme. Pruned trials stop short."""
    columns: dict[str, Any] = dict(report.plan.space)
    if values := [trial.value for trial in report.trials if trial.value is not None]:
        columns["goal"] = [min(values), max(values)]
    best, traces = report.best, []
    for trial in sorted(report.trials, key=lambda each: each is best):
        found = {**trial.settings, "goal": trial.value}
        heights = [None if found.get(name) is None else position(found[name], ends) for name, ends in columns.items()]
        style = {
            "color": model_pen(report.plan.model).colour if trial.value is not None else GREY,
            "width": 5 if trial is best else 1.3,
        }
        traces.append(
            go.Scatter(
                y=heights,
                mode="lines",
                line=style,
                opacity=1 if trial is best else 0.5,
                name=f"Trial {trial.number}",
                hoverinfo="name",
            )
        )
    ends = [
        {
            "x": at,
            "y": height,
            "text": literal(spelled(end, 3)),
            "showarrow": False,
            "yshift": 22 * height - 11,
            "font": {"size": 12},
        }
        for at, both in enumerate(columns.values())
        for height, end in ((0, both[0]), (1, both[-1]))
    ]
    ticks = {**numbered_ticks(list(map(literal, columns))), "showgrid": True}
    y = axis("Place in its range", range=[-0.14, 1.14], showticklabels=False, showgrid=False, zeroline=False)
    return chart(
        traces,
        axis("Setting (the thick line is the best trial)", range=[-0.4, len(columns) - 0.6], **ticks),
        y,
        280,
        showlegend=False,
        annotations=ends,
    )


def importance_chart(shares: Mapping[str, float], model: str) -> go.Figure:
    bar = go.Bar(
        x=list(shares.values()), y=list(map(literal, shares)), orientation="h", marker_color=model_pen(model).colour
    )
    return chart([bar], axis("Importance", tickformat=".0%"), axis("Setting", autorange="reversed"), 280)
