import streamlit as st
from wordlab.engine.analysis import bias
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.lessons.ladder import CORPUS, RUNGS, climb
from wordlab.engine.lessons.samples import text

from ..charts.bias import lean_chart
from ..charts.look import model_pen
from ..widgets import link, tasks
from ..widgets.bias import CAUTION
from ..widgets.figure import draw
from ..widgets.tables import table
from ..widgets.text import caption
from .lesson import Lesson

ENDS = (RUNGS[0], RUNGS[-1])


def show(lesson: Lesson) -> None:
    starter = link.choose("Our starting lists", "lists", list(bias.STARTERS))
    x, y, a, b = (words.split() for words in bias.STARTERS[starter])
    corpus, rows, leanings = text(CORPUS), [], []
    figure = st.container()
    if not (trained := tasks.meanwhile("lesson", "Training three seeds of each model", climb, ENDS)):
        return
    for rung, seeds in trained.items():
        found = [bias.weat(corpus, Snapshot.of(each).embedding, x, y, a, b) for each in seeds]
        rows.append(
            [
                rung.title,
                ", ".join(f"{each.effect:.2f}" for each in found),
                ", ".join(f"{each.p:.2g}" for each in found),
            ]
        )
        leanings.append((model_pen(rung.model), bias.leanings(corpus, Snapshot.of(seeds[0]).embedding, x + y, a, b)))
    with figure:
        draw(lean_chart(leanings, x, a[0], b[0]), "lesson")
    table("weat", ["", "Effect, for each seed", "p"], rows)
    caption(f"A: {', '.join(a)}. B: {', '.join(b)}. The text is the State of the Union. {CAUTION}")
