"""The button that pins a chart or a table for the report."""

from collections.abc import Callable, Sequence

import plotly.graph_objects as go
import streamlit as st

from wordlab.engine.storage.pins import Cell, Pin

from ..charts.look import as_json
from ..controls import actions
from ..shell.visit import link_to, visit
from ..shell.visitor import workspace


def pin_button(
    name: str, figure: Callable[[], go.Figure] | None = None, rows: Sequence[Sequence[object]] = (), about: str = ""
) -> None:
    """The pin is of the view as it was drawn. It takes its title from the page's last heading, and its settings from
    the controls. `about` is its caption in the report."""
    drawing = visit().drawing
    title = drawing.heading or name.capitalize()
    sources = drawing.credits
    link = link_to(visit().view)

    def pin() -> None:
        cells = [[cell if isinstance(cell, Cell) else str(cell) for cell in row] for row in rows] or None
        drawn = as_json(figure()) if figure else None
        workspace().pins.add(Pin(title, drawn, cells, link=link, sources=sources, about=about, choices=drawing.choices))
        actions.tell(f"“{title}” is pinned. Add a note to it on the Report page.")

    with st.container(key=f"pin-{name}", width="content"):
        actions.button("Pin", pin, [name], type="tertiary", icon=":material/keep:", help="Pin this for the report")
