"""Putting a chart on the page."""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from .pins import pin_button


def draw(
    figure: go.Figure, name: str, tools: bool = True, about: str = "", on_click: Callable[[Any], object] | None = None
) -> None:
    """`name` is the saved image's, and must be unique on the page. `about` is a pin's caption. `on_click` gets a
    clicked point's `customdata`."""

    def clicked() -> None:
        if on_click and (points := st.session_state[name].selection.points):
            on_click(points[-1]["customdata"])

    is_3d = any(trace.type == "scatter3d" for trace in figure.data)
    buttons = ["resetCameraDefault3d"] if is_3d else ["zoom2d", "pan2d", "resetScale2d"]
    image = {"filename": name, "scale": 2}
    config = {"modeBarButtons": [["toImage", *buttons]], "displaylogo": False, "toImageButtonOptions": image}
    with st.container(key=f"figure-{name}", gap=None):
        st.plotly_chart(
            figure,
            key=name,
            config=config if tools else {"displayModeBar": False},
            on_select=clicked if on_click else "ignore",
            selection_mode="points",
        )
        pin_button(name, figure=lambda: figure, about=about)
