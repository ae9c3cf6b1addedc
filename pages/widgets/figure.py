"""Putting a chart on the page."""

import plotly.graph_objects as go
import streamlit as st

from .pins import pin_button


def draw(figure: go.Figure, name: str, tools: bool = True, about: str = "") -> None:
    """`name` is the saved image's, and must be unique on the page. `about` is a pin's caption."""
    is_3d = any(trace.type == "scatter3d" for trace in figure.data)
    buttons = ["resetCameraDefault3d"] if is_3d else ["zoom2d", "pan2d", "resetScale2d"]
    image = {"filename": name, "scale": 2}
    config = {"modeBarButtons": [["toImage", *buttons]], "displaylogo": False, "toImageButtonOptions": image}
    with st.container(key=f"figure-{name}", gap=None):
        st.plotly_chart(figure, key=name, config=config if tools else {"displayModeBar": False})
        pin_button(name, figure=lambda: figure, about=about)
