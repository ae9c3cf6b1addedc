"""Putting a chart on the page."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st


def draw(figure: go.Figure, name: str, **options: Any) -> None:
    """`name` is the saved image's, and must be unique on the page."""
    is_3d = any(trace.type == "scatter3d" for trace in figure.data)
    tools = ["resetCameraDefault3d"] if is_3d else ["zoom2d", "pan2d", "resetScale2d"]
    tools += ["select2d", "lasso2d"] if "on_select" in options else []
    image = {"filename": name, "scale": 2}
    config = {"modeBarButtons": [["toImage", *tools]], "displaylogo": False, "toImageButtonOptions": image}
    st.plotly_chart(figure, key=name, config=config, **options)
