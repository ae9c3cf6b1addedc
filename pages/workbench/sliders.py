"""A setting as a slider on the workbench, and the small plots that go with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from wordlab.engine.arrays import Array
from wordlab.engine.settings import Spec, spelled

from ..widgets import link


@dataclass(frozen=True)
class RangePlace:
    """Where to draw the whole range of the setting that was asked for."""

    models: Sequence[str]
    setting: str
    spec: Spec
    place: DeltaGenerator


def show_automatic(values: dict[str, dict[str, Any]]) -> None:
    """What auto means for each model's sliders, in what is on show. They are drawn first, so a change redraws them."""
    if values != link.kept().get("automatic", {}):
        link.kept()["automatic"] = values
        st.rerun()


def slider(key: str, spec: Spec, default: Any, automatic: Any = None) -> Any:
    """It snaps to the setting's stops. Auto, and a value from a link, each get a stop in their place among those."""
    value = spec.parse(key, link.value_of(key, default, lambda texts: spec.parse(key, texts[-1])))
    if spec.is_number:
        stops = {each: spelled(each, 3) for each in sorted({*spec.stops, value, default} - {None})}
    else:
        stops = {each: each for each in spec.stops}
    if spec.default is None:
        titles = [*stops.items(), ("auto", "auto" if automatic is None else f"auto {spelled(automatic, 3)}")]
        stops = dict(sorted(titles, key=lambda stop: automatic or 0 if stop[0] == "auto" else stop[0]))
    is_open = link.kept().get("range") == key
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key=f"slider-{key}"):
        chosen = link.choose(spec.short_label, key, stops, spelled(default), st.select_slider, help=spec.help)
        st.button(
            f"The whole range of {spec.label.lower()}",
            key=f"range-{key}",
            on_click=link.kept().update,
            args=({"range": "" if is_open else key},),
            help="Close the range" if is_open else "Show me the whole range",
            type="primary" if is_open else "tertiary",
            icon=":material/show_chart:",
        )
    return spec.parse(key, chosen)


def sparkline(label: str, about: str, heights: Array, colour: str) -> None:
    """`label` and `about` are ours, and so are not escaped."""
    tops = 96 - 92 * np.nan_to_num(heights / (np.abs(heights).max() or 1))
    corners = [f"{x:.0f}% {y:.0f}%" for x, y in zip(np.linspace(0, 100, len(tops)), tops, strict=True)]
    shape = f"background:{colour};clip-path:polygon(0 100%,{','.join(corners)},100% 100%)"
    st.html(f'<div class="wl-spark" title="{about}">{label}<div><i style="{shape}"></i></div></div>', width="content")
