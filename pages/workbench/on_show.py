"""What a page that studies vectors has on show: the current try, or saved runs, or both."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from wordlab.engine.errors import WordlabError
from wordlab.engine.storage.manifest import ACTIVE
from wordlab.engine.storage.trained import Trained

from ..shell.visitor import workspace
from ..widgets.progress import follow
from ..widgets.run_picker import Shown, credit, current_runs, offer_missing, run_list, shown, shows_try
from ..widgets.text import caption, friendly, note
from .current import finished_try


def pick_runs(purpose: str, place: DeltaGenerator | None = None) -> list[Shown]:
    """Those that have vectors. If there are none, says what the page is for and ends it."""
    visible = workspace().runs()[0]
    chosen = current_runs(visible)
    row = (place or st).container(horizontal=True, vertical_alignment="bottom")
    with row:
        run_list(visible, chosen)
    offered = offer_missing()
    tried: list[Trained] = []
    with friendly():
        tried = finished_try(row) if shows_try() else []
    everything = shown([*tried, *chosen])
    follow([(run, each.pen) for run, each in zip(chosen, everything[len(tried) :], strict=True)])
    ready = []
    for each in everything:
        try:
            if each.run.epoch >= 0 and each.run.corpus and each.view().vectors:
                ready.append(each)
            elif workspace().status(each.run) not in ACTIVE:
                caption(f"{each.label} has no vectors. {each.run.message}")
        except WordlabError as error:
            note(str(error), "warning")
    if not ready:
        if not offered and not any(workspace().status(run) in ACTIVE for run in chosen):
            note(f"{purpose} Choose a run above, or a text and models on the Train page.")
        st.stop()
    credit(ready)
    return ready
