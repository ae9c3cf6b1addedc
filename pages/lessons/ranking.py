import numpy as np
import streamlit as st
from wordlab.engine.arrays import Array
from wordlab.engine.lessons.ranking import rank_and_bounds
from wordlab.engine.lessons.samples import sample
from wordlab.engine.training.loop import Fitted

from ..charts.lessons import bound_curves
from ..widgets import link
from ..widgets.figure import draw
from ..widgets.source import show_source
from ..widgets.text import caption
from .training import trained

TITLE = "Embedding as ranking"
TEXT = r"""
WordRank does not fit counts. It asks only that a word's real contexts **score higher** than the others, where
$s(w,c)=u_w\cdot v_c$. A context's rank is the number of **rivals**, or other contexts, that score at least as high.

A rank is a staircase: it has no slope to follow. So each rival's step is replaced by a ramp $\ell$ above it:

$$
\overline{\mathrm{rank}}(w,c)=\sum_{c'\ne c}\ell\bigl(s(w,c)-s(w,c')\bigr)
$$

The hinge is $\max(0,1-x)$, and the logistic is $\log_2(1+2^{-x})$. Either way, the sum is never below the rank.
"""
QUESTION = "Raise the score until the rank is 0. Why is the hinge bound not 0 yet?"
ANSWER = "It wants a lead of a whole point over every rival. The logistic bound is never quite content at all."
RIVALS = ["water", "solid", "gas", "cold", "hot", "crack", "drift", "fashion"]


def rival_scores(fitted: Fitted) -> Array:
    corpus = sample("ice-steam")
    scores = fitted.vectors.scores(np.array([corpus.find("ice")]))[0, [corpus.find(word) for word in RIVALS]]
    return scores - scores.mean()  # only differences matter


def show() -> None:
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
