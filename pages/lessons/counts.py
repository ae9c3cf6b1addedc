from html import escape

import streamlit as st

from wordlab.engine.lessons.counting import slide
from wordlab.engine.phrases import phrase

from ..charts.corpus import count_map
from ..controls import inputs
from ..display.figure import draw
from ..language import tr
from .lesson import Lesson

WEIGHTINGS = {"harmonic": phrase("harmonic"), "uniform": phrase("uniform")}


def show(lesson: Lesson) -> None:
    sentence = inputs.text(tr("Your sentence"), "sentence")
    left, middle, right = st.columns([3, 2, 2], gap="medium")
    with middle:
        window = inputs.slide(tr("Window"), "reach", 1, 5)
    with right:
        weighting = inputs.choose(tr("How to count"), "counting", WEIGHTINGS)
    found = slide(sentence, window, weighting)
    with left:
        at = inputs.slide(tr("The window is on token"), "at", 1, len(found.tokens))
    shown = [
        f"<span>{escape(token)} <small>+{added:.2g}</small></span>" if added else escape(token)
        for token, added in zip(found.tokens, found.added[at - 1], strict=True)
    ]
    shown[at - 1] = f"<mark>{escape(found.tokens[at - 1])}</mark>"
    st.html(f'<p class="wl-words wl-passage">{" ".join(shown)}</p>')
    about = lesson.say("pin", sentence=sentence, at=at, window=window, weighting=WEIGHTINGS[weighting])
    counts = count_map(found.words, found.counts(at), numbers=True, height=150 + 22 * len(found.words))
    draw(counts, "lesson", about=about)
