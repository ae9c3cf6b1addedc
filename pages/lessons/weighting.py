import streamlit as st

from wordlab.engine.lessons.fitting import by_count, weight_curve
from wordlab.engine.models.glove import GloVe
from wordlab.engine.phrases import phrase

from ..charts.look import COLOURS, Pen, axis, lines
from ..controls import inputs
from ..display.figure import draw
from ..display.source import show_source
from ..display.text import caption, friendly
from ..language import tr
from .lesson import Lesson
from .own_text import called, chosen_text, counted_sample
from .training import trained

WEIGHTED = Pen(phrase("With f"), COLOURS[0])
EQUAL = Pen(phrase("Equal weights"), COLOURS[3], "dash")


def show(lesson: Lesson) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        x_max = inputs.choose(tr("Count cap xₘₐₓ"), "cap", (1, 3, 10, 30, 100, 1000, 10_000), widget=st.select_slider)
    with right:
        power = inputs.slide(tr("Power a"), "a", 0.0, 1.0, step=0.25)
    count = axis(tr("The pair's count"), True, dtick=1)
    curve = (WEIGHTED, *weight_curve(GloVe(x_max=x_max, power=power)))
    draw(lines([curve], count, axis(tr("Its weight f"), range=[0, 1.05]), 280), "weights")
    with lesson.beside["effect"], friendly():
        corpus = counted_sample(chosen_text(lesson))
        found = {
            WEIGHTED: by_count(corpus, trained(corpus, "glove", x_max=x_max, power=power)),
            EQUAL: by_count(corpus, trained(corpus, "glove", weight="uniform")),
        }
        shares = [(pen, x, share) for pen, (x, share, _) in found.items()]
        errors = [(pen, x, error) for pen, (x, _, error) in found.items()]
        left, right = st.columns(2, gap="medium")
        with left:
            draw(lines(shares, count, axis(tr("Share of all weight"), tickformat=".0%"), 280), "lesson")
        with right:
            draw(lines(errors, count, axis(tr("Average error"), rangemode="tozero"), 280), "errors")
        caption(lesson.say("text", words=len(corpus.words), corpus=called(corpus)))
        show_source("glove")
