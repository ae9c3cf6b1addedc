"""The button that pins a chart or a table for the report."""

from collections.abc import Callable, Sequence
from urllib.parse import urlencode

import plotly.graph_objects as go
import streamlit as st

from engine.storage.pins import Pin

from ..charts.look import as_json
from ..shell.visit import visit
from ..shell.visitor import workspace
from . import actions


def pin_button(
    name: str, figure: Callable[[], go.Figure] | None = None, rows: Sequence[Sequence[object]] = (), label: str = ""
) -> None:
    """The pin takes its title from the page's last heading."""
    tab = visit()
    title, sources, url = tab.heading or name.capitalize(), list(tab.on_show), st.context.url or ""

    def pin() -> None:
        query = urlencode({key: st.query_params.get_all(key) for key in st.query_params}, doseq=True)
        cells = [[str(cell) for cell in row] for row in rows] or None
        link = f"{url}?{query}" if query else url
        workspace().pins.add(Pin(title, as_json(figure()) if figure else None, cells, link=link, sources=sources))
        actions.tell(f"Pinned: {title}. Add a note to it on the Report page.")

    with st.container(key=f"pin-{name}", width="content"):
        about = "Pin this for the report"
        actions.button(label or "Pin", pin, [name], type="tertiary", icon=":material/keep:", help=about)
