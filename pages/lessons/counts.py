from html import escape

import streamlit as st

from wordlab.engine.lessons.counting import slide

from ..charts.corpus import count_map
from ..controls import inputs
from ..display.figure import draw
from .lesson import Lesson


def show(lesson: Lesson) -> None:
    sentence = inputs.text("Your sentence", "sentence")
    left, middle, right = st.columns([3, 2, 2], gap="medium")
    with middle:
        window = inputs.slide("Window", "reach", 1, 5)
    with right:
        weighting = inputs.choose("Counting", "counting", ("harmonic", "uniform"))
    found = slide(sentence, window, weighting)
    with left:
        at = inputs.slide("The window is on token", "at", 1, len(found.tokens))
    shown = [
        f"<span>{escape(token)} <small>+{added:.2g}</small></span>" if added else escape(token)
        for token, added in zip(found.tokens, found.added[at - 1], strict=True)
    ]
    shown[at - 1] = f"<mark>{escape(found.tokens[at - 1])}</mark>"
    st.html(f'<p class="wl-words wl-passage">{" ".join(shown)}</p>')
    about = lesson.say("pin", sentence=sentence, at=at, window=window, weighting=weighting)
    counts = count_map(found.words, found.counts(at), numbers=True, height=150 + 22 * len(found.words))
    draw(counts, "lesson", about=about)
