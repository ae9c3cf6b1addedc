import numpy as np
import streamlit as st
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.analysis.words import neighbours
from wordlab.engine.lessons.fitting import context_shares, tail_shares
from wordlab.engine.lessons.samples import COMMON_WORDS, STEPS, sample
from wordlab.engine.models import model_class

from ..charts.look import GREY, Pen, axis, chart, lines, model_pen
from ..widgets import link
from ..widgets.figure import draw
from ..widgets.run_picker import known_or
from ..widgets.source import show_source
from ..widgets.tables import table
from ..widgets.text import caption, friendly
from .lesson import Lesson
from .training import trained


def show(lesson: Lesson) -> None:
    corpus = sample("sotu")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = link.choose(
            "Objective", "objective", {step: f"{at}. {model_class(step).title}" for at, step in enumerate(STEPS, 1)}
        )
        typed = link.text("Word", "about", "tax")
        bounded = link.tick("Bound the slopes", "bounded", True)
    word = known_or(corpus, typed, "tax")
    st.latex(model_class(name).formula)
    caption(model_class(name).about)
    counted, by_softmax = context_shares(corpus, trained("sotu", "skipgram"), word)
    places, x = np.arange(1, len(counted) + 1), axis("Contexts, likeliest first", True, dtick=1)
    left, right = st.columns(2, gap="medium")
    with left, friendly():
        fitted = context_shares(corpus, trained("sotu", name, **({} if bounded else {"max_slope": 0})), word)[1]
        traces = [
            model_pen(name).line(places, fitted, mode="markers", size=4),
            Pen("Counted", GREY).line(places, counted),
        ]
        draw(chart(traces, x, axis("P(context | word)", True, dtick=1, exponentformat="power"), 250), "lesson")
    with right:
        text, loss = tail_shares(counted, by_softmax)
        series = [
            (Pen("Of the cross-entropy", model_pen("skipgram").colour), places, loss),
            (Pen("Of the text", GREY), places, text),
        ]
        draw(lines(series, x, axis("Share from here on", tickformat=".0%"), 250), "tail")
    snapshots = [Snapshot.of(trained("sotu", each)) for each in (*STEPS, "lsa")]
    rows = [[each.run.model.title, ", ".join(dict(neighbours(each, word, 5)))] for each in snapshots]
    table("objectives", ["Model", f"Nearest to {word}"], rows)
    caption(
        f"Each was trained for a moment on the {COMMON_WORDS:,} commonest words of the State of the Union addresses."
    )
    show_source(name)
