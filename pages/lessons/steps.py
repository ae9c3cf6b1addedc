from itertools import chain

import numpy as np
import streamlit as st

from wordlab.engine.analysis.topics import Clusters
from wordlab.engine.arrays import Array
from wordlab.engine.lessons.samples import is_usual
from wordlab.engine.lessons.stepping import EPOCH, RATES, STEPS, Descent, descend, learning_rate
from wordlab.engine.lessons.topics import topics
from wordlab.engine.phrases import phrase

from ..charts.basics import step_chart
from ..charts.corpus import count_map
from ..charts.look import axis, lines, model_pen
from ..charts.word_map import WordMap
from ..charts.word_maps import word_maps
from ..controls import inputs
from ..display import tasks
from ..display.figure import draw
from ..display.text import caption, lead
from ..language import tr, translated
from ..shell.visit import change
from .lesson import Lesson
from .own_text import called, chosen_text, counted_sample

TOPICS = {
    phrase("Forces"): ("army", "navy", "officers", "ships"),
    phrase("Money"): ("tax", "income", "revenue", "taxes"),
    phrase("Learning"): ("school", "children", "education", "parents"),
}
WORDS = tuple(word for words in TOPICS.values() for word in words)
STRETCH = {"glove": 1, "skipgram": 6, "wordrank": 6}  # a rival's move is too small to see


def show(lesson: Lesson) -> None:
    corpus = chosen_text(lesson).whole
    groups = {translated(title): list(group) for title, group in TOPICS.items()}
    if not is_usual(corpus):
        corpus = counted_sample(corpus)
        groups = {group[0]: group for group in topics(corpus)}
    words = tuple(chain(*groups.values()))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = inputs.switch(tr("Model"), "learner", {name: model_pen(name).label for name in RATES})
        step = inputs.slide(tr("Step number"), "step", 1, STEPS)
        st.button(tr("Next step"), disabled=step == STEPS, on_click=lambda: change(step=step + 1))
    descent = tasks.result_of("lesson", tr("Training"), descend, corpus, words, name)
    parts = numbers_of(descent, name, step - 1)
    lead(lesson.say("pair", **parts))
    lead(lesson.say(name, **parts))
    draw(step_chart(descent, step - 1, STRETCH[name]), "lesson")
    caption(lesson.say("arrows"))
    if STRETCH[name] > 1:
        caption(lesson.say("stretched", times=STRETCH[name]))
    with lesson.beside["losses"]:
        draw(count_map(words, descent.counts, numbers=True, height=380), "counts")
        caption(lesson.say("counts", corpus=called(corpus)))
    with lesson.beside["play"]:
        pen = model_pen(name)
        frames = dict(enumerate(descent.u[::EPOCH]))
        panel = WordMap(pen.label, pen.colour, words, descent.u[-1], frames=frames, has_origin=True)
        clusters = Clusters(list(words), np.repeat(range(len(groups)), len(words) // len(groups)), list(groups))
        word_maps("play", [panel], clusters, height=320)
        curve = (pen, np.arange(STEPS + 1) / EPOCH, descent.mean_losses)
        draw(lines([curve], axis(tr("Epoch")), axis(tr("Average loss")), 180), "losses")


def numbers_of(descent: Descent, name: str, step: int) -> dict[str, object]:
    """Each model's sentence takes those that it needs."""
    word, context = descent.pairs[step]
    count = descent.counts[word, context]
    score = descent.scores(step)[context]
    error = score - np.log(count)
    rate = learning_rate(name, step)
    return {
        "step": step + 1,
        "word": descent.words[word],
        "context": descent.words[context],
        "count": count,
        "u": _spelled(descent.u[step, word]),
        "v": _spelled(descent.v[step, context]),
        "score": score,
        "target": np.log(count),
        "error": error,
        "rate": rate,
        "share": -2 * rate * error,
        "chance": descent.chance(step),
        "rank": descent.rank(step),
        "loss": descent.losses[step, word, context],
        "new_score": descent.u[step + 1, word] @ descent.v[step + 1, context],
        "new_loss": descent.losses[step + 1, word, context],
    }


def _spelled(vector: Array) -> str:
    return ", ".join(f"{round(number, 2):g}" for number in vector)
