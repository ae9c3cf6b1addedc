"""The button that pins a chart or a table for the report."""

from collections.abc import Callable, Sequence

import plotly.graph_objects as go
import streamlit as st
from wordlab.engine.storage.pins import Pin

from ..charts.look import as_json
from ..shell.visit import visit
from ..shell.visitor import workspace
from . import actions, link


def pin_button(
    name: str, figure: Callable[[], go.Figure] | None = None, rows: Sequence[Sequence[object]] = (), about: str = ""
) -> None:
    """The pin takes its title from the page's last heading. `about` is its caption in the report."""
    tab = visit()
    title, sources, url = tab.heading or name.capitalize(), list(tab.on_show), st.context.url or ""

    def pin() -> None:
        cells = [[str(cell) for cell in row] for row in rows] or None
        drawn = as_json(figure()) if figure else None
        workspace().pins.add(Pin(title, drawn, cells, link=link.address(url), sources=sources, about=about))
        actions.tell(f"Pinned: {title}. Add a note to it on the Report page.")

    with st.container(key=f"pin-{name}", width="content"):
        actions.button("Pin", pin, [name], type="tertiary", icon=":material/keep:", help="Pin this for the report")
