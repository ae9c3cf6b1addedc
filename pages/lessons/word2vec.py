import numpy as np
import streamlit as st

from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.analysis.words import neighbours
from wordlab.engine.lessons.fitting import context_shares, tail_shares
from wordlab.engine.lessons.samples import STEPS
from wordlab.engine.models import model_class

from ..charts.look import GREY, Pen, axis, chart, lines, model_pen
from ..controls import inputs
from ..display.figure import draw
from ..display.source import show_source
from ..display.tables import table
from ..display.text import caption, friendly, lead
from ..language import tr, translated
from .lesson import Lesson
from .own_text import called, chosen_text, counted_sample, typed_word
from .training import trained

HEAD = 10  # contexts


def show(lesson: Lesson) -> None:
    corpus = counted_sample(chosen_text(lesson))
    word = typed_word(corpus, "about", "tax")
    counted, by_softmax = context_shares(corpus, trained(corpus, "skipgram"), word)
    places = np.arange(1, len(counted) + 1)
    x = axis(tr("The word's contexts, from likeliest to least likely"), True, dtick=1)
    text, loss = tail_shares(counted, by_softmax)
    series = [
        (Pen(tr("Of the loss"), model_pen("skipgram").colour), places, loss),
        (Pen(tr("Of the counts"), GREY), places, text),
    ]
    draw(lines(series, x, axis(tr("Share from here rightwards"), tickformat=".0%"), 320), "tail")
    head = min(HEAD, len(counted) // 2)
    lead(lesson.say("tail", head=head, word=word, text=text[head], loss=loss[head]))
    with lesson.beside["path"], friendly():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            titles = {step: f"{at}. {translated(model_class(step).title)}" for at, step in enumerate(STEPS, 1)}
            name = inputs.choose(tr("Loss"), "objective", titles)
            limit = {} if inputs.tick(tr("Limit the size of a step"), "bounded") else {"max_slope": 0}
        st.latex(model_class(name).formula)
        _, fitted = context_shares(corpus, trained(corpus, name, **limit), word)
        traces = [
            model_pen(name).line(places, fitted, mode="markers", size=4),
            Pen(tr("Counted"), GREY).line(places, counted),
        ]
        draw(chart(traces, x, axis(tr("Chance"), True, dtick=1, exponentformat="power"), 260), "lesson")
        caption(lesson.say("fit", word=word))
    with lesson.beside["neighbours"], friendly():
        snapshots = [Snapshot.of(trained(corpus, each)) for each in (*STEPS, "lsa")]
        rows = [[each.run.model.title, ", ".join(dict(neighbours(each, word, 5)))] for each in snapshots]
        table("objectives", [tr("Model"), tr("Nearest to {word}", word=word)], rows)
        caption(lesson.say("text", words=len(corpus.words), corpus=called(corpus)))
        show_source(name)
