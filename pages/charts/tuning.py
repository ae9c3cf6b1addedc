"""What a sweep has found."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from wordlab.engine.settings import spelled
from wordlab.engine.tuning.grids import Lead
from wordlab.engine.tuning.judge import GOALS
from wordlab.engine.tuning.plan import position
from wordlab.engine.tuning.report import Report, values_of

from ..language import tr
from .against import against_chart, setting_axis
from .look import GREY, Pen, Trace, axis, chart, literal, model_pen, numbered_pens, numbered_ticks

Drawn = Sequence[tuple[Pen, Report]]  # studies that are comparable


def overlaid_curves(report: Report) -> go.Figure:
    """One line a seed, one colour a value."""
    (name,) = report.plan.space
    by_value = report.by_value()
    traces = []
    for pen, trials in zip(
        numbered_pens([f"{name} {spelled(v, 3)}" for v in by_value]), by_value.values(), strict=True
    ):
        for at, trial in enumerate(trials):
            traces.append(
                pen.line(
                    list(trial.curve), list(trial.curve.values()), showlegend=not at, legendgroup=pen.label, opacity=0.8
                )
            )
    return chart(traces, axis(tr("Epoch")), axis(GOALS[report.plan.goal]), showlegend=True)


def value_chart(studies: Drawn, setting: str) -> go.Figure:
    plan = studies[0][1].plan
    (values,) = plan.space.values()
    series = [(pen, {value: values_of(each) for value, each in found.results().items()}) for pen, found in studies]
    return against_chart(series, values, setting, GOALS[plan.goal])


def lead_chart(pens: Sequence[Pen], leads: Mapping[Any, Lead], values: Sequence[Any], setting: str) -> go.Figure:
    """The second pen's lead, in the colour of whichever is clearly ahead."""
    places, x = setting_axis(values, setting)
    traces: list[Trace] = []
    for value, lead in leads.items():
        winner = pens[1] if lead.size > 0 else pens[0]
        pen = Pen(tr("Within chance"), GREY)
        if lead.is_clear:
            pen = Pen(tr("{run} leads", run=winner.label), winner.colour)
        bar = {"array": [lead.high - lead.size], "arrayminus": [lead.size - lead.low], "color": pen.colour}
        is_new = all(trace["legendgroup"] != pen.label for trace in traces)
        style: Trace = {"mode": "markers", "error_y": bar, "legendgroup": pen.label, "showlegend": is_new}
        traces.append(pen.line([places[value]], [lead.size], 11, **style))
    zero = {"rangemode": "tozero", "zeroline": True, "zerolinecolor": GREY, "zerolinewidth": 2}
    return chart(traces, x, axis(literal(tr("{run}’s lead", run=pens[1].label)), **zero), showlegend=True)


def progress_chart(studies: Drawn) -> go.Figure:
    """A dot for each complete trial, and a line for the best so far."""
    traces = []
    for pen, report in studies:
        numbers, values, best = report.best_so_far()
        traces.append(pen.line(numbers, values, mode="markers", showlegend=False))
        traces.append(pen.line(numbers, best, shape="hv", name=literal(tr("{run}, best so far", run=pen.label))))
    return chart(traces, axis(tr("Trial")), axis(GOALS[studies[0][1].plan.goal]), showlegend=True)


def parallel_chart(report: Report) -> go.Figure:
    """Parallel coordinates as plain lines, which need no WebGL and follow the theme. Pruned trials stop short."""
    columns: dict[str, Any] = dict(report.plan.space)
    if values := [trial.value for trial in report.trials if trial.value is not None]:
        columns["goal"] = [min(values), max(values)]
    best = report.best
    traces = []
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
                name=tr("Trial {number}", number=trial.number),
                hoverinfo="name",
                meta={"y": [found.get(name) for name in columns]},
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
    titles = [tr("goal") if name == "goal" else literal(name) for name in columns]
    ticks = {**numbered_ticks(titles), "showgrid": True}
    y = axis(tr("Place in its range"), range=[-0.14, 1.14], showticklabels=False, showgrid=False, zeroline=False)
    return chart(
        traces,
        axis(tr("Setting (the thick line is the best trial)"), range=[-0.4, len(columns) - 0.6], **ticks),
        y,
        280,
        showlegend=False,
        annotations=ends,
    )


def importance_chart(shares: Mapping[str, float], model: str) -> go.Figure:
    bar = go.Bar(
        x=list(shares.values()), y=list(map(literal, shares)), orientation="h", marker_color=model_pen(model).colour
    )
    return chart([bar], axis(tr("Importance"), tickformat=".0%"), axis(tr("Setting"), autorange="reversed"), 280)
