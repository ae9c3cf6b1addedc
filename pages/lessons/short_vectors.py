from itertools import chain

import streamlit as st

from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.lessons.meaning import UNSMOOTHED, closest, corner, ppmi_table, surprises
from wordlab.engine.lessons.samples import is_usual
from wordlab.engine.lessons.topics import topics
from wordlab.engine.models.vectors import Vectors

from ..charts.basics import bars_chart, shades_chart
from ..controls import inputs
from ..display.figure import draw
from ..display.tables import table
from ..display.text import caption, heading, lead, word_line
from ..language import tr
from .lesson import Lesson
from .own_text import called, chosen_text, counted_sample, typed_word
from .training import trained

DIMS = (1, 2, 3, 5, 10, 20, 50, 100)
CORNER = ["army", "navy", "officers", "ships", "tax", "income", "revenue", "taxes", "school", "children", "education"]


def _dims(corpus: Corpus) -> list[int]:
    return [dim for dim in DIMS if dim < len(corpus.words)]


def svd_vectors(corpus: Corpus) -> Vectors:
    """The SVD's dimensions come best first, so the first few of these are the best few."""
    return trained(corpus, "ppmi-svd", dim=_dims(corpus)[-1], smoothing=UNSMOOTHED).vectors()


def show(lesson: Lesson) -> None:
    corpus = counted_sample(chosen_text(lesson))
    word = typed_word(corpus, "counted", "navy")
    common, telling = surprises(corpus, word, 8)
    draw(
        bars_chart([each.context for each in common], [each.count for each in common], tr("Context"), tr("Count")),
        "lesson",
    )
    _show_neighbours(lesson.say("by_counts"), closest(corpus, corpus.counts.dense(), word))
    caption(lesson.say("text", words=len(corpus.words), corpus=called(corpus)))
    with lesson.beside["pmi"]:
        rows = [
            [each.context, f"{each.count:,.1f}", f"{each.expected:,.1f}", f"{each.times:.1f}", f"{each.pmi:.2f}"]
            for each in (*common[:3], *telling[:4])
        ]
        table("pmi", [tr("Context"), tr("Real count"), tr("Expected"), tr("Real ÷ expected"), "PMI"], rows)
        contexts = {"common": common[0].context, "telling": telling[0].context}
        lead(lesson.say("worked", word=word, common_times=common[0].times, telling_times=telling[0].times, **contexts))
        _show_neighbours(lesson.say("by_pmi"), closest(corpus, ppmi_table(corpus), word))
    with lesson.beside["svd"]:
        dim = inputs.choose(tr("Dimensions kept"), "kept", _dims(corpus), widget=st.select_slider)
        vectors = svd_vectors(corpus)
        _show_neighbours(lesson.say("by_svd", word=word), closest(corpus, vectors.word[:, :dim], word))
        words = CORNER if is_usual(corpus) else list(chain(*topics(corpus)))
        real, rebuilt = corner(corpus, vectors, words, dim)
        for column, name, numbers in zip(st.columns(2), ("real", "rebuilt"), (real, rebuilt), strict=True):
            with column:
                heading(lesson.say(name), small=True)
                draw(shades_chart(words, numbers, 0.7 * float(real.max())), name)
        caption(lesson.say("shades"))


def _show_neighbours(label: str, neighbours: list[tuple[str, float]]) -> None:
    word_line(label, [f"{word} {cosine:.2f}" for word, cosine in neighbours])
