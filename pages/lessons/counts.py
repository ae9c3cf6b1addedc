from html import escape

import streamlit as st
from wordlab.engine.lessons.counting import slide

from ..charts.corpus import count_map
from ..widgets import link
from ..widgets.figure import draw
from .lesson import Lesson


def show(lesson: Lesson) -> None:
    sentence = link.text("Your sentence", "sentence", "the cat sat on the mat and the dog sat too")
    left, middle, right = st.columns([3, 2, 2], gap="medium")
    with middle:
        window = link.slide("Window", "reach", 1, 5, 2)
    with right:
        weighting = link.choose("Counting", "counting", ("harmonic", "uniform"))
    found = slide(sentence, window, weighting)
    with left:
        at = link.slide("The window is on token", "at", 1, len(found.tokens), min(5, len(found.tokens)))
    shown = [
        f"<mark>{escape(token)}</mark>"
        if place == at - 1
        else f"<span>{escape(token)} <small>+{added:.2g}</small></span>"
        if added
        else escape(token)
        for place, (token, added) in enumerate(zip(found.tokens, found.added[at - 1], strict=True))
    ]
    st.html(f'<p class="wl-words wl-passage">{" ".join(shown)}</p>')
    about = lesson.say("pin", sentence=sentence, at=at, window=window, weighting=weighting)
    counts = count_map(found.words, found.counts(at), numbers=True, height=150 + 22 * len(found.words))
    draw(counts, "lesson", about=about)
