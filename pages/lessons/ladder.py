import streamlit as st

from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.analysis.words import neighbours
from wordlab.engine.lessons.ladder import RUNGS, SEEDS, Ladder, climb, kinds_of_pairs, scores, shares_of_gain
from wordlab.engine.phrases import phrase
from wordlab.engine.storage.pins import Cell

from ..charts.lessons import ladder_chart
from ..controls import inputs
from ..controls.run_picker import known_or
from ..display import tasks
from ..display.figure import draw
from ..display.source import show_source
from ..display.tables import table
from ..display.text import caption, heading, markdown
from ..language import tr
from .lesson import Lesson
from .own_text import chosen_text, first_word
from .training import allow

MEASURES = {
    "relatedness": phrase("Relatedness"),
    "similarity": phrase("Similarity score"),
    "content_median": phrase("Content rank"),
}
_AXES = {
    "relatedness": phrase("Relatedness, %"),
    "similarity": phrase("Similarity score"),
    "content_median": phrase("Lower is better"),
}
_IGNORED = phrase("ignored")
_TREATMENT = (
    (
        phrase("Occurred"),
        phrase("fitted to the count"),
        phrase("fitted to the count"),
        phrase("pulled up"),
        phrase("pulled up, but less for each rival when far down"),
    ),
    (phrase("Only in shuffled text"), _IGNORED, phrase("fitted to almost 0"), phrase("a rival"), phrase("a rival")),
    (phrase("In neither text"), _IGNORED, _IGNORED, phrase("a rival"), phrase("a rival")),
)


def show(lesson: Lesson) -> None:
    markdown(lesson.prose.parts["tests"])
    corpus = chosen_text(lesson)
    allow(corpus, [rung.made() for rung in RUNGS])
    with lesson.beside["climb"]:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            measure = inputs.switch(tr("Test"), "rung_score", MEASURES)
            first = first_word(corpus, "cancer")
            typed = inputs.text(tr("Word"), "rung_word", first)
        word = known_or(corpus, typed, first)
        if ladder := tasks.meanwhile("lesson", tr("Training each model, from three seeds"), climb, corpus):
            _show_ladder(lesson, ladder, measure, word)
    if not ladder or len(ladder) < len(RUNGS):
        return
    with lesson.beside["pairs"]:
        heading(lesson.say("pairs", word=word), small=True)
        kinds = tasks.result_of("lesson's pairs", tr("Counting"), kinds_of_pairs, corpus, word)
        rows = [
            [
                Cell(tr("{kind}: {count:,}", kind=name, count=kind.size), ", ".join(kind.examples)),
                *(Cell(each, tint="" if each == _IGNORED else "#009e7333") for each in treatments),
            ]
            for kind, (name, *treatments) in zip(kinds, _TREATMENT, strict=True)
        ]
        table("kinds of pairs", [tr("Contexts"), *(rung.title for rung in RUNGS)], rows)
        show_source("glove-zeros")


def _show_ladder(lesson: Lesson, ladder: Ladder, measure: str, word: str) -> None:
    if measure not in scores(ladder[RUNGS[0]][0]):
        caption(lesson.say("no_ratings"))
        measure = "relatedness"
    scale = 1 if measure == "content_median" else 100
    heights = [[scale * scores(each)[measure] for each in ladder.get(rung, [])] for rung in RUNGS]
    draw(ladder_chart([rung.title for rung in RUNGS], heights, _AXES[measure]), "lesson")
    if len(ladder) == len(RUNGS):
        if shares := shares_of_gain(ladder, measure):
            zeros, ranking, giving_up = shares
            caption(lesson.say("shares", zeros=zeros, ranking=ranking, giving_up=giving_up, seeds=SEEDS))
        else:
            caption(lesson.say("no gain", seeds=SEEDS))
    found = {rung: dict(neighbours(Snapshot.of(seeds[0]), word, 4)) for rung, seeds in ladder.items()}
    near = [", ".join(found.get(rung, ["…"])) for rung in RUNGS]
    table("neighbours", [tr("Neighbours of"), *(rung.title for rung in RUNGS)], [[word, *near]])
