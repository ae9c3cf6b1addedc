"""A setting as a slider on the workbench, and the small plots that go with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from wordlab.engine.arrays import Array
from wordlab.engine.settings import Spec, spelled
from wordlab.engine.value_titles import value_title

from ..controls import inputs
from ..language import tr, translated
from ..shell.visit import change, visit


@dataclass(frozen=True)
class RangePlace:
    """Where to draw the whole range of the setting that was asked for."""

    models: Sequence[str]
    setting: str
    spec: Spec
    place: DeltaGenerator


def show_automatic(values: dict[str, dict[str, Any]]) -> None:
    """What auto means for each model's sliders, in what is on show. They are drawn first, so a change redraws them."""
    if values != st.session_state.get("automatic", {}):
        st.session_state.automatic = values
        st.rerun()


def slider(key: str, spec: Spec, default: Any, automatic: Any = None) -> None:
    """It snaps to the setting's stops. Auto, and a value from a link, each get a stop in their place among those."""
    value = visit().view.get(key, default)
    if spec.is_number:
        stops = {each: spelled(each, 3) for each in sorted({*spec.stops, value, default} - {None})}
    else:
        stops = {each: value_title(each) for each in spec.stops}
    if spec.default is None:
        places = {stop: stop for stop in stops} | {"auto": automatic or 0}
        stops["auto"] = tr("auto") if automatic is None else tr("auto {value}", value=spelled(automatic, 3))
        stops = {stop: stops[stop] for stop in sorted(places, key=places.__getitem__)}
    is_open = visit().view.range == key
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key=f"slider-{key}"):
        inputs.choose(spec.short_label, key, stops, default, st.select_slider, help=spec.help)
        st.button(
            tr("The whole range of {setting}", setting=translated(spec.label).lower()),
            key=f"range-{key}",
            on_click=change,
            kwargs={"range": "" if is_open else key},
            help=tr("Close the range") if is_open else tr("Show me the whole range"),
            type="primary" if is_open else "tertiary",
            icon=":material/show_chart:",
        )


def sparkline(label: str, about: str, heights: Array, colour: str) -> None:
    """`label` and `about` are ours, and so are not escaped."""
    tops = 96 - 92 * np.nan_to_num(heights / (np.abs(heights).max() or 1))
    corners = [f"{x:.0f}% {y:.0f}%" for x, y in zip(np.linspace(0, 100, len(tops)), tops, strict=True)]
    shape = f"background:{colour};clip-path:polygon(0 100%,{','.join(corners)},100% 100%)"
    title = translated(about)
    st.html(f'<div class="wl-spark" title="{title}">{label}<div><i style="{shape}"></i></div></div>', width="content")
