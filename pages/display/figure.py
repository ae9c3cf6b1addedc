"""Putting a chart on the page."""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from ..charts.data import chart_rows
from ..language import tr
from .pins import pin_button
from .tables import csv_button


def draw(
    figure: go.Figure, name: str, tools: bool = True, about: str = "", on_click: Callable[[Any], object] | None = None
) -> None:
    """`name` is the saved files', and must be unique on the page. `about` is a pin's caption. `on_click` gets a
    clicked point's `customdata`. Without `tools`, the chart can be saved but not zoomed."""

    def clicked() -> None:
        if on_click and (points := st.session_state[name].selection.points):
            on_click(points[-1]["customdata"])

    with st.container(key=f"figure-{name}", gap=None):
        st.plotly_chart(
            figure,
            key=name,
            config=toolbar(figure, name, tools),
            on_select=clicked if on_click else "ignore",
            selection_mode="points",
        )
        with st.container(key=f"pin-and-csv-{name}", horizontal=True, width="content", gap="xsmall"):
            about_csv = tr("Save this chart's data. To save the chart as SVG, point at it and press the camera.")
            csv_button(f"{name} data", lambda: chart_rows(figure), about_csv)
            pin_button(name, figure=lambda: figure, about=about)


def toolbar(figure: go.Figure, name: str, tools: bool) -> dict[str, Any]:
    """plotly's `config`."""
    is_3d = any(trace.type == "scatter3d" for trace in figure.data)
    moving = ["resetCameraDefault3d"] if is_3d else ["zoom2d", "pan2d", "resetScale2d"]
    buttons = ["toImage", *moving] if tools else ["toImage"]
    image = {"filename": name, "format": "svg"}
    return {"modeBarButtons": [buttons], "displaylogo": False, "toImageButtonOptions": image}
