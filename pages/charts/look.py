"""What all charts share. The first colours are near Okabe and Ito's, shifted to show on white and on black."""

import html
import json
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go

from wordlab.engine.models import MODELS, model_class
from wordlab.engine.phrases import phrase

from ..language import translated

COLOURS = (
    "#1f8ad1",
    "#e06a10",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#e6a800",
    "#9c7a4d",
    "#8c7ae6",
    "#1fb5ad",
    "#d65fa6",
    "#e0434b",
)
GREY = "#8a8f98"
RAMP = {0: "#56b4e9", 0.5: "#8c7ae6", 1: "#e06a10"}  # no end of it vanishes on white or on black
LONGEST_LABEL = 28  # letters
Trace = dict[str, Any]  # in plotly.js's own spelling, with no shorthand such as marker_size
_DASHES = ("solid", "longdash", "dashdot", "longdashdot")


def faded(colour: str, alpha: float) -> str:
    """Use this for a cloud of points. With plotly's `opacity`, the browser gives each point a layer of its own.
    plotly parses the colour again for every point, and hex fastest."""
    return f"{colour}{round(255 * alpha):02x}"


def literal(text: object) -> str:
    """plotly reads tags in every label."""
    return html.escape(translated(str(text)), quote=False)


def text_width(text: str) -> float:
    """In Latin letters. A Chinese character takes nearly two."""
    return sum(1.8 if unicodedata.east_asian_width(character) in ("W", "F") else 1 for character in text)


def short(text: str, most: int = LONGEST_LABEL) -> str:
    """No wider than `most` Latin letters."""
    text = translated(text)
    if text_width(text) <= most:
        return literal(text)
    start = text[: most - 1]
    while text_width(start) > most - 1:
        start = start[:-1]
    return literal(f"{start}…")


@dataclass(frozen=True)
class Pen:
    label: str
    colour: str
    dash: str = "solid"

    def line(self, x: Any, y: Any, size: int = 6, shape: str = "linear", **more: Any) -> Trace:
        style = {"color": self.colour, "dash": self.dash, "width": 2 if self.colour == GREY else 3, "shape": shape}
        usual = {"mode": "lines", "line": style, "marker": {"color": self.colour, "size": size}}
        return {"type": "scatter", "x": x, "y": y, "name": short(self.label, 44), **usual, **more}


BASELINES = {"frequency": Pen(phrase("By frequency"), GREY, "dot"), "counts": Pen(phrase("By counts"), GREY, "dash")}
BASELINE_MEANINGS = {
    "frequency": phrase("“By frequency” always guesses the commonest words first."),
    "counts": phrase("“By counts” uses no vectors: it guesses the words that stood nearby most often."),
}


def pens(models: Sequence[str], labels: Sequence[str]) -> list[Pen]:
    """A model keeps its colour everywhere. A second run of it takes a spare colour, and a dashed line."""
    order = [model.name for model in MODELS]
    own = [COLOURS[order.index(name) % len(COLOURS)] if name in order else "" for name in models]
    spare = [colour for colour in COLOURS if colour not in own]
    chosen = []
    for at, label in enumerate(labels):
        repeat = models[:at].count(models[at])
        colour = own[at]
        if repeat or not colour:
            colour = spare.pop(0) if spare else COLOURS[at % len(COLOURS)]
        chosen.append(Pen(label, colour, _DASHES[repeat % len(_DASHES)]))
    return chosen


def numbered_pens(labels: Sequence[str]) -> list[Pen]:
    return [
        Pen(label, COLOURS[at % len(COLOURS)], _DASHES[at // len(COLOURS) % len(_DASHES)])
        for at, label in enumerate(labels)
    ]


def axis(title: str, log: bool = False, /, **more: Any) -> dict[str, Any]:
    scale = {"type": "log", "minorloglabels": "complete"} if log else {}
    return {
        "title": {"text": translated(title), "font": {"size": 15}, "standoff": 12},
        "tickfont": {"size": 14},
        "automargin": True,
        **scale,
        **more,
    }


def numbered_ticks(labels: Sequence[str]) -> dict[str, Any]:
    """Labels at 0, 1, 2, …. Given them as values, plotly would read a word such as 1984 as a number."""
    return {"tickmode": "array", "tickvals": list(range(len(labels))), "ticktext": list(map(translated, labels))}


def chart(traces: Sequence[Any], x: dict[str, Any], y: dict[str, Any], height: int = 340, **layout: Any) -> go.Figure:
    legend = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "font": {"size": 14}}
    has_legend = layout.pop("showlegend", len(traces) > 1)
    margin = {"l": _room(y, 76), "r": 16, "t": 50 if has_legend else 12, "b": _room(x, 68)}
    usual = {"margin": margin, "font": {"size": 14}, "legend": legend, "showlegend": has_legend}
    # Checking every property in Python took half of a redraw's time.
    return go.Figure(list(traces), {"xaxis": x, "yaxis": y, "height": height, **usual, **layout}, _validate=False)


def compact(figure: go.Figure, left: int = 44, legend: bool = False) -> go.Figure:
    """For a small chart under a heading that says what its axes are."""
    layout = figure.layout  # update_layout would take a tenth of the workbench's redraw
    for each in (layout.xaxis, layout.yaxis):
        each.title = None
        each.tickfont = {"size": 12}
        each.nticks = 6
    layout.margin = {"l": left, "r": 8, "t": 28 if legend else 4, "b": 24}
    layout.showlegend = legend
    layout.legend.font = {"size": 12}
    layout.legend.y = 1
    return figure


def _room(axis: dict[str, Any], with_ticks: int) -> int:
    """Pixels of margin that an axis usually needs. plotly finds more for long labels, but by drawing all twice."""
    if not axis:
        return 10
    return with_ticks if axis.get("showticklabels", True) else 36


def diagonal(low: float, high: float, label: str) -> Trace:
    return Pen(label, GREY, "dash").line([low, high], [low, high])


def lines(series: Sequence[tuple[Pen, Any, Any]], x: dict[str, Any], y: dict[str, Any], height: int = 280) -> go.Figure:
    return chart([pen.line(xs, ys) for pen, xs, ys in series], x, y, height)


def spread_line(pen: Pen, samples: Mapping[Any, Sequence[float]]) -> Trace:
    """The mean at each x, with a bar from the lowest sample to the highest."""
    means = [sum(each) / len(each) for each in samples.values()]
    above, below = (
        [abs(end(each) - mean) for each, mean in zip(samples.values(), means, strict=True)] for end in (max, min)
    )
    return pen.line(
        list(samples), means, mode="lines+markers", error_y={"array": above, "arrayminus": below, "color": pen.colour}
    )


def model_pen(name: str) -> Pen:
    return pens([name], [model_class(name).title])[0]


def as_json(figure: go.Figure) -> dict[str, Any]:
    """Without its template, since the colours in Streamlit's are only placeholders."""
    saved = json.loads(figure.to_json())
    saved["layout"].pop("template", None)
    return saved
