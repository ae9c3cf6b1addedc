import streamlit as st

from wordlab.engine.lessons.robustness import MODELS, NOISE, SHARES, experiment, leads
from wordlab.engine.lessons.samples import REAL

from ..charts.look import axis, chart, model_pen, spread_line
from ..controls import inputs
from ..display import tasks
from ..display.figure import draw
from ..display.text import caption
from .lesson import Lesson

TEXTS = {REAL: "State of the Union", "analogies": "Synthetic analogies: 100 words"}


def show(lesson: Lesson) -> None:
    with st.container(horizontal=True):
        name = inputs.choose("Text", "text", TEXTS)
        seeds = inputs.switch("Seeds", "seeds", (2, 3, 5))
    columns = st.columns(2, gap="medium")
    if not (curves := tasks.meanwhile("lesson", "Training", experiment, name, seeds)):
        return
    score = axis("Relatedness, %" if name == REAL else "Analogies, % right")
    axes = {
        "share": axis("Share of the text kept", True, tickformat=".0%", tickvals=SHARES[name]),
        "noise": axis("Share of noise", tickformat=".0%"),
    }
    for column, (kind, x) in zip(columns, axes.items(), strict=True):
        with column:
            traces = [spread_line(model_pen(model), dict(sorted(curves[kind, model].items()))) for model in MODELS]
            draw(chart(traces, x, score, 360), "lesson" if kind == "share" else "noise")
    if len(curves["noise", MODELS[-1]].get(NOISE[-1], ())) == seeds:
        ahead = leads(curves)
        caption(lesson.say("ahead", levels=sum(ahead.values()), **ahead))
