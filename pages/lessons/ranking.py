import numpy as np
import streamlit as st
from wordlab.engine.arrays import Array
from wordlab.engine.lessons.ranking import rank_and_bounds
from wordlab.engine.lessons.samples import SYNTHETIC, sample
from wordlab.engine.storage.trained import Trained

from ..charts.lessons import bound_curves
from ..widgets import link
from ..widgets.figure import draw
from ..widgets.source import show_source
from ..widgets.text import caption
from .lesson import Lesson
from .training import trained

RIVALS = ["water", "solid", "gas", "cold", "hot", "crack", "drift", "fashion"]


def rival_scores(fitted: Trained) -> Array:
    corpus = fitted.corpus
    scores = fitted.vectors().scores(np.array([corpus.find("ice")]))[0, [corpus.find(word) for word in RIVALS]]
    return scores - scores.mean()  # only differences matter


def show(lesson: Lesson) -> None:
    rivals = rival_scores(trained(sample(SYNTHETIC), "wordrank"))
    chosen = link.slide("The context's score", "score", -3.0, 4.0, 0.5, step=0.1)
    here = rank_and_bounds(rivals, np.array([chosen]))
    grid = np.linspace(-3, 4, 281)
    with st.container(horizontal=True):
        st.metric("Rank", int(here["rank"][0]))
        st.metric("Hinge bound", f"{here['hinge'][0]:.2f}")
        st.metric("Logistic bound", f"{here['logistic'][0]:.2f}")
    draw(bound_curves(grid, rank_and_bounds(rivals, grid), rivals, chosen), "lesson")
    caption(lesson.say("rivals"))
    show_source("wordrank")
