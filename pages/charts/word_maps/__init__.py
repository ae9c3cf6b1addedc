"""Maps of words, side by side. They are drawn by our own JavaScript, because a plotly chart that Streamlit redraws
can neither glide nor keep its zoom."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from wordlab.engine.analysis.topics import Clusters
from wordlab.engine.arrays import Array
from wordlab.engine.phrases import with_commas
from wordlab.pages.charts.word_map import WordMap, described, map_figure, marks
from wordlab.pages.display.pins import pin_button
from wordlab.pages.language import tr, translated
from wordlab.pages.shell.views import CameraView
from wordlab.pages.shell.visit import change, visit


def _read(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)


_mount = st.components.v2.component(
    "word_maps", css=_read("style.css"), js=_read("labels.js", "paint.js", "gestures.js", "panel.js", "maps.js")
)


def word_maps(
    key: str,
    panels: Sequence[WordMap],
    clusters: Clusters | None = None,
    height: int = 420,
    zoom_to_found: bool = True,
    on_click: Callable[[str], object] | None = None,
    *,
    ramp: str = "",
    is_compact: bool = False,
    on_pick: Callable[[list[str]], object] | None = None,
) -> None:
    """Under one `key`, words glide from one call's places to the next, and the zoom stays. `height` is a map's own,
    without its title and note. With a `ramp`, the clusters are ordered bands, and it is the title of their legend.
    `on_click` gets a clicked word, and `on_pick` the words that a loop was drawn around; both run as callbacks.
    The zoom and the paused epoch are in the page's view."""
    view: CameraView = visit().view
    names = clusters.names if clusters else []
    group_of = dict(zip(clusters.words, clusters.of.tolist(), strict=True)) if clusters else {}
    data = {
        "key": key,
        "panels": [_panel_data(panel, group_of) for panel in panels],
        "groups": [
            {"name": translated(name), "colour": colour, "shape": shape}
            for name, (colour, shape) in zip(names, marks(len(names), bool(ramp)), strict=True)
        ],
        "ramp": translated(ramp),
        "texts": _texts(is_compact),
        "isCompact": is_compact,
        "picked": list(panels[0].picked),
        "seen": {"zoom": view.zoom, "epoch": view.epoch},
        "height": height,
        "zoomToFound": zoom_to_found,
        "canClick": on_click is not None,
        "canPick": on_pick is not None,
    }

    def clicked() -> None:
        if on_click and isinstance(word := st.session_state[key].get("click"), str):
            on_click(word)

    def looped() -> None:
        if on_pick and isinstance(words := st.session_state[key].get("pick"), list):
            on_pick([str(word) for word in words])

    def moved() -> None:
        seen = st.session_state[key].get("move") or {}
        change(zoom=tuple(int(each) for each in seen.get("zoom", ())))
        if any(len(panel.frames) > 1 for panel in panels):
            change(epoch=None if seen.get("epoch") is None else int(seen["epoch"]))

    with st.container(key=f"figure-{key}", gap=None):
        _mount(key=key, data=data, on_click_change=clicked, on_pick_change=looped, on_move_change=moved)
        panels = [panel.as_seen(view.zoom[4 * at : 4 * at + 4], view.epoch) for at, panel in enumerate(panels)]
        visit().drawing.heading = tr("Maps: {titles}", titles="; ".join(translated(panel.title) for panel in panels))
        about = "\n".join(described(panel) for panel in panels if panel.note.strip())
        if panels[0].picked:
            about += "\n" + tr("The selected words are ringed: {words}.", words=with_commas(panels[0].picked[:100]))
        pin_button(key, figure=lambda: map_figure(panels, clusters, bool(ramp), zoom_to_found), about=about)


def _texts(is_compact: bool) -> dict[str, Any]:
    """All that the JavaScript says. A button has a label and a tooltip. The script fills in the epoch and the last."""
    if is_compact:
        readout = tr("{epoch} of {last}", epoch="{epoch}", last="{last}")
    else:
        readout = tr("Epoch {epoch}", epoch="{epoch}")
    return {
        "play": tr("Play"),
        "pause": tr("Pause"),
        "slider": tr("Epoch shown"),
        "readout": readout,
        "buttons": {
            "pick": [tr("Select"), tr("Select words by drawing a loop")],
            "save": [tr("Save"), tr("Save this map as a picture")],
            "zoomIn": ["+", tr("Zoom in")],
            "zoomOut": ["−", tr("Zoom out")],
            "whole": [tr("All"), tr("Show the whole map")],
        },
    }


def _panel_data(panel: WordMap, group_of: dict[str, int]) -> dict[str, Any]:
    tables = [
        np.nan_to_num(points.astype(float), nan=0, posinf=0, neginf=0)
        for points in (panel.points, *panel.frames.values())
    ]
    reach = max(float(np.abs(points).max(initial=1e-300)) for points in tables)

    def whole(points: Array) -> list[list[int]]:
        """All x, and all y. Whole numbers are the shortest in JSON, and this many are finer than a pixel at the deepest
        zoom. A list for each point would keep Python's garbage collector busy."""
        return np.rint(points.T / reach * 30_000).astype(int).tolist()

    return {
        "title": translated(panel.title),
        "description": tr("{title}: a map of {count} words.", title=panel.title, count=len(panel.words)),
        "colour": panel.colour,
        "note": translated(panel.note),
        "words": list(panel.words),
        "groups": [group_of.get(word, -1) for word in panel.words],
        "points": whole(tables[0]),
        "epochs": [int(epoch) for epoch in panel.frames],
        "frames": [whole(points) for points in tables[1:]],
        "found": list(panel.found),
        "arrows": [list(pair) for pair in panel.arrows],
        "hasOrigin": panel.has_origin,
    }
