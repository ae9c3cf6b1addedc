import streamlit as st
from wordlab.engine.lessons.fitting import by_count, weight_curve
from wordlab.engine.lessons.samples import COMMON_WORDS, sample
from wordlab.engine.models.glove import GloVe

from ..charts.look import COLOURS, Pen, axis, lines
from ..widgets import link
from ..widgets.figure import draw
from ..widgets.source import show_source
from ..widgets.text import caption
from .lesson import Lesson
from .training import trained


def show(lesson: Lesson) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        x_max = link.choose("Count cap xₘₐₓ", "cap", (1, 3, 10, 30, 100, 1000, 10_000), 100, st.select_slider)
    with right:
        power = link.slide("Power a", "a", 0.0, 1.0, 0.75, step=0.25)
    ours, equal, count = (
        Pen("With f", COLOURS[0]),
        Pen("Equal weights", COLOURS[3], "dash"),
        axis("Count X", True, dtick=1),
    )
    found = {
        ours: by_count(sample("sotu"), trained("sotu", "glove", x_max=x_max, power=power)),
        equal: by_count(sample("sotu"), trained("sotu", "glove", weight="uniform")),
    }
    with left:
        draw(
            lines(
                [(pen, x, share) for pen, (x, share, _) in found.items()],
                count,
                axis("Share of all weight", tickformat=".0%"),
                260,
            ),
            "lesson",
        )
    with right:
        draw(
            lines(
                [(pen, x, error) for pen, (x, _, error) in found.items()],
                count,
                axis("Mean error in log X", rangemode="tozero"),
                260,
            ),
            "errors",
        )
    draw(
        lines([(ours, *weight_curve(GloVe(x_max=x_max, power=power)))], count, axis("f(X)", range=[0, 1.05]), 170),
        "weights",
    )
    caption(f"Two GloVe models, trained just now on the {COMMON_WORDS:,} commonest words of the State of the Union.")
    show_source("glove")
