import streamlit as st

from wordlab.engine.lessons.fitting import by_count, weight_curve
from wordlab.engine.lessons.samples import COMMON_WORDS, REAL, sample
from wordlab.engine.models.glove import GloVe

from ..charts.look import COLOURS, Pen, axis, lines
from ..controls import inputs
from ..display.figure import draw
from ..display.source import show_source
from ..display.text import caption
from .lesson import Lesson
from .training import trained

WEIGHTED = Pen("With f", COLOURS[0])
EQUAL = Pen("Equal weights", COLOURS[3], "dash")


def show(lesson: Lesson) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        x_max = inputs.choose("Count cap xₘₐₓ", "cap", (1, 3, 10, 30, 100, 1000, 10_000), widget=st.select_slider)
    with right:
        power = inputs.slide("Power a", "a", 0.0, 1.0, step=0.25)
    count = axis("The pair's count", True, dtick=1)
    curve = (WEIGHTED, *weight_curve(GloVe(x_max=x_max, power=power)))
    draw(lines([curve], count, axis("Its weight f", range=[0, 1.05]), 280), "weights")
    with lesson.beside["effect"]:
        corpus = sample(REAL)
        found = {
            WEIGHTED: by_count(corpus, trained(corpus, "glove", x_max=x_max, power=power)),
            EQUAL: by_count(corpus, trained(corpus, "glove", weight="uniform")),
        }
        shares = [(pen, x, share) for pen, (x, share, _) in found.items()]
        errors = [(pen, x, error) for pen, (x, _, error) in found.items()]
        left, right = st.columns(2, gap="medium")
        with left:
            draw(lines(shares, count, axis("Share of all weight", tickformat=".0%"), 280), "lesson")
        with right:
            draw(lines(errors, count, axis("Average error", rangemode="tozero"), 280), "errors")
        caption(lesson.say("text", words=COMMON_WORDS))
        show_source("glove")
