"""A report as one HTML file. It holds plotly.js itself, and its content policy lets it request nothing."""

import json
from collections.abc import Iterable, Sequence
from datetime import date
from html import escape
from itertools import repeat

from babel.dates import format_date
from plotly.offline import get_plotlyjs

from wordlab.engine.storage.pins import Cell, Credit, Pin

from ..language import language, tr, translated

# plotly's 3D charts build their shaders' code as they run.
_POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:"
_STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 680px; margin: 2rem auto; padding: 0 1rem; color: #222; }
h1, h2, p, td, pre, a { overflow-wrap: anywhere; }
h2 { font-size: 1.2rem; margin: 2.2rem 0 0.4rem; break-after: avoid; }
.about { font-size: 0.9rem; color: #555; }
.note, .about, pre { white-space: pre-wrap; }
.note { border-left: 3px solid #1f8ad1; padding-left: 0.8rem; }
table { border-collapse: collapse; width: 100%; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: 0.2rem 0.5rem; border-bottom: 1px solid #ddd; overflow-wrap: break-word; }
td small { display: block; color: #555; }
.from, pre { font-size: 0.78rem; color: #555; margin: 0.2rem 0; }
.chart, tr, .from { break-inside: avoid; }
@media print { body { margin: 0 auto; } .modebar-container { display: none; } section { break-inside: avoid; } }
"""
_DRAW = """
for (const chart of document.querySelectorAll(".chart")) {
  const { data, layout } = JSON.parse(chart.dataset.figure);
  const modeBarButtons = [["zoom2d", "resetScale2d"]];
  Plotly.newPlot(chart, data, layout, { responsive: true, displaylogo: false, modeBarButtons });
}
"""


def document(title: str, author: str, pins: Sequence[Pin]) -> str:
    sources = list({repr(source): source for pin in pins for source in pin.sources}.values())
    today = format_date(date.today(), "long", locale=language())
    byline = " · ".join(filter(None, [author, today, tr("made with Wordlab")]))
    appendix = tr("Settings and seeds")
    return "\n".join(
        [
            f'<!doctype html><html lang="{language()}"><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">',
            f"<title>{escape(title)}</title><style>{_STYLE}</style>",
            f"<h1>{escape(title)}</h1><p>{escape(byline)}</p>",
            *(_section(number, pin, sources) for number, pin in enumerate(pins, 1)),
            f"<h2>{escape(appendix)}</h2>" if sources else "",
            *(_source(number, source) for number, source in enumerate(sources, 1)),
            f"<script>{get_plotlyjs()}</script><script>{_DRAW}</script></html>",
        ]
    )


def _section(number: int, pin: Pin, sources: list[Credit]) -> str:
    parts = [f"<h2>{number}. {escape(pin.title)}</h2>"]
    if pin.figure:
        parts.append(f'<div class="chart" data-figure="{escape(json.dumps(pin.figure))}"></div>')
    if pin.rows:
        parts.append(table_html(pin.title, pin.rows[0], pin.rows[1:]))
    if pin.about:
        parts.append(f'<p class="about">{escape(pin.about)}</p>')
    if pin.choices:
        parts.append(f'<p class="about">{escape(spelled_choices(pin))}</p>')
    if pin.note:
        parts.append(f'<p class="note">{escape(pin.note)}</p>')
    for source in pin.sources:
        parts.append(f'<p class="from">{escape(source.name)} [{sources.index(source) + 1}]:</p>')
        parts.append(f"<pre>{escape(source.command)}</pre>")
    if pin.link.startswith(("http://", "https://")):
        parts.append(f'<p class="from"><a href="{escape(pin.link)}">{escape(pin.link)}</a></p>')
    return f"<section>{''.join(parts)}</section>"


def spelled_choices(pin: Pin) -> str:
    return " · ".join(tr("{label}: {value}", label=label, value=shown) for label, shown in pin.choices.items())


def table_html(name: str, header: Sequence[object], rows: Iterable[Sequence[object]], ids: Sequence[str] = ()) -> str:
    head = "".join(f"<th>{escape(translated(str(title)))}</th>" for title in header)
    tags = [f'<tr data-id="{escape(each)}">' for each in ids] or repeat("<tr>")
    body = "".join(f"{tag}{''.join(map(_cell_html, row))}</tr>" for tag, row in zip(tags, rows, strict=False))
    inside = f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody>"
    return f'<table class="wl-table" aria-label="{escape(name)}">{inside}</table>'


def _cell_html(value: object) -> str:
    cell = value if isinstance(value, Cell) else Cell(str(value))
    tint = f' style="background:{escape(cell.tint)}"' if cell.tint else ""
    return f"<td{tint}>{marked_up(cell)}</td>"


def marked_up(cell: Cell) -> str:
    words = escape(translated(cell.text)).split(" ")
    for tag, places in (("mark", cell.marked), ("s", cell.struck)):
        words = [f"<{tag}>{word}</{tag}>" if at in places else word for at, word in enumerate(words)]
    if cell.small:
        words.append(f"<small>{escape(translated(cell.small))}</small>")
    return " ".join(words)


def _source(number: int, source: Credit) -> str:
    settings = ", ".join(f"{name} {value or 'none'}" for name, value in source.settings.items())
    return f'<p class="from"><b>[{number}] {escape(source.name)}.</b> {escape(settings)}</p>'
