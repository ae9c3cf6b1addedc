import numpy as np
import streamlit as st

from wordlab.engine.lessons.ranking import rank_and_bounds

from ..charts.lessons import bound_curves
from ..controls import inputs
from ..display.figure import draw
from ..display.source import show_source
from ..display.text import caption
from ..language import tr
from .lesson import Lesson

RIVALS = np.array([2, 0.5, -1])  # their scores, as in the lesson's table


def show(lesson: Lesson) -> None:
    chosen = inputs.slide(tr("The context's score"), "score", -3.0, 4.0, step=0.1)
    here = rank_and_bounds(RIVALS, np.array([chosen]))
    grid = np.linspace(-3, 4, 281)
    with st.container(horizontal=True):
        st.metric(tr("Rank"), int(here["rank"][0]))
        st.metric(tr("Hinge bound"), f"{here['hinge'][0]:.2f}")
        st.metric(tr("Logistic bound"), f"{here['logistic'][0]:.2f}")
    draw(bound_curves(grid, rank_and_bounds(RIVALS, grid), RIVALS, chosen), "lesson")
    caption(lesson.say("rivals"))
    show_source("wordrank")
