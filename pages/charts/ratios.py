"""Ratios as colours and as a scatter."""

import math
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from wordlab.engine.analysis import ratios as counted
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.arrays import Array
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.settings import spelled

from ..language import tr
from .labels import padded_range, place_labels
from .look import COLOURS, GREY, Pen, Trace, axis, chart, diagonal, faded, literal, numbered_ticks, short

_WITH_I = COLOURS[2]
_WITH_J = COLOURS[3]  # not the models' colours, since these stand for words
_FULL = 1.3  # the log₁₀ of the ratio at which the colour is strongest


def tint(ratio: float | None) -> str:
    """Green for i and purple for j, on a log scale. None is "only with i"."""
    level = 1.0 if ratio is None else max(-1.0, min(1.0, math.log10(max(ratio, 1e-9)) / _FULL))
    return faded(_WITH_I if level > 0 else _WITH_J, 2 / 3 * abs(level))


def ratio_chart(
    corpus: Corpus, views: Sequence[tuple[Pen, Snapshot]], i: str, j: str, probes: Sequence[str]
) -> go.Figure:
    """The counted ratios, highest first, beside those implied by each model that predicts counts."""
    found = sorted(
        counted.ratios(corpus.whole, i, j, probes), key=lambda each: -(1 if each.extent is None else each.extent)
    )
    ordered = [each.probe for each in found]
    series = [(Pen(tr("Counted"), GREY), [each.extent for each in found])]
    for pen, view in views:
        if view.run.model.predicts_counts:
            implied = counted.implied_ratios(corpus.whole, view.run.model, view.vectors, i, j, ordered)
            series.append((Pen(tr("Implied by {model}", model=pen.label), pen.colour), implied))
    figure = _diverging_bars(i, j, ordered, series)
    texts = zip(figure.data[0].text, found, strict=True)
    figure.data[0].text = [f"{text} ⚠" if text and each.is_shaky else text for text, each in texts]
    return figure


def _diverging_bars(
    i: str, j: str, probes: Sequence[str], series: Sequence[tuple[Pen, Sequence[float | None]]]
) -> go.Figure:
    """Each series has a ratio for each probe. One of 0 or infinity reaches the edge, and None has no bar."""
    finite = [abs(math.log10(r)) for _, ratios in series for r in ratios if r is not None and 0 < r < math.inf]
    edge = max(1.0, 1.15 * max(finite, default=1))
    traces = []
    names = {0: tr("only with {word}", word=short(j, 12)), math.inf: tr("only with {word}", word=short(i, 12))}
    for pen, ratios in series:
        lengths = [None if r is None else float(np.clip(math.log10(max(r, 1e-300)), -edge, edge)) for r in ratios]
        texts = ["" if r is None else names.get(r) or spelled(r, 2) for r in ratios]
        places = ["inside" if r in names else "outside" for r in ratios]
        style: Trace = {"marker": {"color": pen.colour}, "text": texts, "textposition": places, "constraintext": "none"}
        bars: Trace = {"type": "bar", "orientation": "h", "x": lengths, "y": list(range(len(probes)))}
        bars |= {"hoverinfo": "skip", "meta": {"x": list(ratios)}}
        traces.append({**bars, **style, "name": short(pen.label, 44), "textfont": {"size": 13}})
    powers = list(range(-int(edge), int(edge) + 1))
    ticks = {"tickvals": powers, "ticktext": [f"{10**p:,}" if p >= 0 else f"1/{10**-p:,}" for p in powers]}
    title = tr("← with {j}     ratio     with {i} →", i=short(i, 14), j=short(j, 14))
    x = axis(title, range=[-1.2 * edge, 1.2 * edge], zeroline=True, zerolinecolor=GREY, showgrid=True, **ticks)
    y = axis("", autorange="reversed", showgrid=False, zeroline=False, **numbered_ticks([short(k, 16) for k in probes]))
    return chart(traces, x, y, max(240, 110 + (12 + 13 * len(series)) * len(probes)), showlegend=True, bargap=0.25)


def probe_scatter(i: str, j: str, words: Sequence[str], p_i: Array, p_j: Array, probes: Sequence[str]) -> go.Figure:
    points = np.log10(np.stack([p_j, p_i], 1))
    logs = np.log10(p_i / p_j)
    span = padded_range(points)
    first = [at for at, word in enumerate(words) if word in probes]
    striking = np.argsort(-np.abs(logs) * np.sqrt(p_i + p_j))[:40]
    spots = place_labels(words, points, [span, span], 330, [*first, *striking], len(first), 16)
    marker = {
        "color": logs,
        "cmin": -_FULL,
        "cmax": _FULL,
        "size": 7,
        "colorscale": [faded(colour, 0.7) for colour in (_WITH_J, GREY, _WITH_I)],
    }
    hover = [
        tr("{word}: ratio {ratio:.3g}", word=literal(word), ratio=10**log)
        for word, log in zip(words, logs, strict=True)
    ]
    at = list(spots)
    traces = [
        go.Scatter(x=p_j, y=p_i, mode="markers", marker=marker, hovertext=hover, hoverinfo="text", showlegend=False),
        diagonal(10 ** span[0], 10 ** span[1], tr("Ratio 1")),
        go.Scatter(
            x=p_j[at],
            y=p_i[at],
            mode="text",
            text=[short(words[k]) for k in at],
            textposition=list(spots.values()),
            textfont_size=14,
            hoverinfo="skip",
            showlegend=False,
        ),
    ]
    x, y = (axis(f"P(k | {short(word)})", True, range=span, dtick=1, exponentformat="power") for word in (j, i))
    return chart(traces, x, y, 420)
