"""What a page that studies vectors has on show: the current try, or saved runs, or both."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from wordlab.engine.errors import WordlabError
from wordlab.engine.phrases import phrase, sentences
from wordlab.engine.storage.manifest import ACTIVE
from wordlab.engine.storage.trained import Trained

from ..controls.run_picker import Shown, chosen_runs, credit, offer_missing, run_list, shown, shows_try
from ..display.progress import follow
from ..display.text import caption, friendly, note
from ..language import recognised
from ..shell.visitor import workspace
from .current import finished_try


def pick_runs(purpose: str, place: DeltaGenerator | None = None) -> list[Shown]:
    """Those that have vectors. If there are none, says what the page is for and ends it."""
    chosen = chosen_runs()
    with place or st.container():
        run_list()
    offered = offer_missing()
    tried: list[Trained] = []
    with friendly():
        tried = finished_try() if shows_try() else []
    everything = shown([*tried, *chosen])
    follow([(run, each.pen) for run, each in zip(chosen, everything[len(tried) :], strict=True)])
    ready = []
    for each in everything:
        try:
            if each.run.epoch >= 0 and each.run.corpus and each.snapshot().vectors:
                ready.append(each)
            elif workspace().status(each.run) not in ACTIVE:
                caption(sentences(phrase("{run} has no vectors.", run=each.label), recognised(each.run.message)))
        except WordlabError as error:
            note(str(error), "warning")
    if not ready:
        if not offered and not any(workspace().status(run) in ACTIVE for run in chosen):
            note(sentences(purpose, phrase("Choose a run above, or a text and models on the Train page.")))
        st.stop()
    credit(ready)
    return ready
