"""The button that pins a chart or a table for the report."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import plotly.graph_objects as go
import streamlit as st

from wordlab.engine.phrases import phrase
from wordlab.engine.storage.pins import Cell, Pin

from ..charts.look import as_json
from ..controls import actions
from ..language import language, speaking, translated
from ..shell.visit import link_to, visit
from ..shell.visitor import workspace


def pin_button(
    name: str, figure: Callable[[], go.Figure] | None = None, rows: Sequence[Sequence[object]] = (), about: str = ""
) -> None:
    """The pin is of the view as it was drawn. It takes its title from the page's last heading, and its settings from
    the controls. `about` is its caption in the report. It keeps the language in which it was drawn."""
    drawing = visit().drawing
    title = drawing.heading or name.capitalize()
    sources = drawing.credits
    choices = dict(drawing.choices)  # controls further down belong to other figures
    link = link_to(visit().view)
    code = language()

    def pin() -> None:
        with speaking(code):
            made = Pin(
                translated(title),
                as_json(figure()) if figure else None,
                [list(map(translated_cell, row)) for row in rows] or None,
                link=link,
                sources=[replace(source, name=translated(source.name)) for source in sources],
                about=translated(about),
                choices={translated(label): translated(shown) for label, shown in choices.items()},
            )
        workspace().pins.add(made)
        actions.tell(phrase("“{title}” is pinned. Add a note to it on the Report page.", title=title))

    with st.container(key=f"pin-{name}", width="content"):
        hint = phrase("Pin this for the report")
        actions.button(phrase("Pin"), pin, [name], type="tertiary", icon=":material/keep:", help=hint)


def translated_cell(cell: object) -> str | Cell:
    if isinstance(cell, Cell):
        return replace(cell, text=translated(cell.text), small=translated(cell.small))
    return translated(str(cell))
