import streamlit as st

from wordlab.engine.lessons.robustness import MODELS, NOISE, experiment, has_planted_analogies, leads, shares
from wordlab.engine.lessons.samples import REAL, text
from wordlab.engine.phrases import phrase

from ..charts.look import axis, chart, model_pen, spread_line
from ..controls import inputs
from ..display import tasks
from ..display.figure import draw
from ..display.text import caption
from ..language import tr
from ..shell.visit import visit
from .lesson import Lesson
from .own_text import offer_texts, read_text

TEXTS = {REAL: phrase("State of the Union"), "analogies": phrase("Synthetic analogies: 100 words")}
_OWN = "own"


def show(lesson: Lesson) -> None:
    offer_texts(lesson)
    chosen = visit().shared.corpus
    texts = TEXTS if chosen in TEXTS else {_OWN: tr("The text chosen above"), **TEXTS}
    with st.container(horizontal=True):
        name = inputs.choose(tr("Test on"), "text", texts, chosen)
        seeds = inputs.switch(tr("Seeds"), "seeds", (2, 3, 5))
    corpus = read_text(lesson) if name == _OWN else text(name)
    columns = st.columns(2, gap="medium")
    if not (curves := tasks.meanwhile("lesson", tr("Training"), experiment, corpus, seeds)):
        return
    score = axis(tr("Analogies, % right") if has_planted_analogies(corpus) else tr("Relatedness, %"))
    axes = {
        "share": axis(tr("Share of the text kept"), True, tickformat=".0%", tickvals=shares(corpus)),
        "noise": axis(tr("Share of noise"), tickformat=".0%"),
    }
    for column, (kind, x) in zip(columns, axes.items(), strict=True):
        with column:
            traces = [spread_line(model_pen(model), dict(sorted(curves[kind, model].items()))) for model in MODELS]
            draw(chart(traces, x, score, 360), "lesson" if kind == "share" else "noise")
    if len(curves["noise", MODELS[-1]].get(NOISE[-1], ())) == seeds:
        ahead = leads(curves)
        caption(lesson.say("ahead", levels=sum(ahead.values()), **ahead))
