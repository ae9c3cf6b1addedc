import numpy as np
import streamlit as st
from wordlab.engine.arrays import Array
from wordlab.engine.lessons.ranking import rank_and_bounds
from wordlab.engine.lessons.samples import sample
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
    corpus = sample("ice-steam")
    scores = fitted.vectors().scores(np.array([corpus.find("ice")]))[0, [corpus.find(word) for word in RIVALS]]
    return scores - scores.mean()  # only differences matter


def show(lesson: Lesson) -> None:
    rivals = rival_scores(trained("ice-steam", "wordrank"))
    chosen = link.slide("The context's score", "score", -3.0, 4.0, 0.5, step=0.1)
    here, grid = rank_and_bounds(rivals, np.array([chosen])), np.linspace(-3, 4, 281)
    with st.container(horizontal=True):
        st.metric("True rank", int(here["rank"][0]))
        st.metric("Hinge bound", f"{here['hinge'][0]:.2f}")
        st.metric("Logistic bound", f"{here['logistic'][0]:.2f}")
    draw(bound_curves(grid, rank_and_bounds(rivals, grid), rivals, chosen), "lesson")
    caption(f"The rivals are a trained WordRank's scores, beside “ice”, for {', '.join(RIVALS)}.")
    show_source("wordrank")
