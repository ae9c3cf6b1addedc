import streamlit as st

from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.analysis.words import neighbours
from wordlab.engine.lessons.ladder import RUNGS, SEEDS, Ladder, climb, kinds_of_pairs, scores, shares_of_gain
from wordlab.engine.lessons.samples import REAL, text
from wordlab.engine.storage.pins import Cell

from ..charts.lessons import ladder_chart
from ..controls import inputs
from ..controls.run_picker import known_or
from ..display import tasks
from ..display.figure import draw
from ..display.source import show_source
from ..display.tables import table
from ..display.text import caption, heading, markdown
from .lesson import Lesson

MEASURES = {"relatedness": "Relatedness", "similarity": "Similarity score", "content_median": "Content rank"}
_AXES = {"relatedness": "Relatedness, %", "similarity": "Similarity score", "content_median": "Lower is better"}
_IGNORED = "ignored"
_TREATMENT = (
    ("Occurred", "fitted to the count", "fitted to the count", "pulled up", "pulled up, most near the top"),
    ("Only in shuffled text", _IGNORED, "fitted to almost 0", "a rival", "a rival"),
    ("In neither text", _IGNORED, _IGNORED, "a rival", "a rival"),
)


def show(lesson: Lesson) -> None:
    markdown(lesson.prose.parts["tests"])
    corpus = text(REAL)
    with lesson.beside["climb"]:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            measure = inputs.switch("Test", "rung_score", MEASURES)
            typed = inputs.text("Word", "rung_word")
        word = known_or(corpus, typed, "cancer")
        if ladder := tasks.meanwhile("lesson", "Training each model, from three seeds", climb, corpus):
            _show_ladder(lesson, ladder, measure, word)
    if not ladder or len(ladder) < len(RUNGS):
        return
    with lesson.beside["pairs"]:
        heading(lesson.say("pairs", word=word), small=True)
        kinds = tasks.result_of("lesson's pairs", "Counting", kinds_of_pairs, corpus, word)
        rows = [
            [
                Cell(f"{name}: {kind.size:,}", ", ".join(kind.examples)),
                *(Cell(each, tint="" if each == _IGNORED else "#009e7333") for each in treatments),
            ]
            for kind, (name, *treatments) in zip(kinds, _TREATMENT, strict=True)
        ]
        table("kinds of pairs", ["Contexts", *(rung.title for rung in RUNGS)], rows)
        show_source("glove-zeros")


def _show_ladder(lesson: Lesson, ladder: Ladder, measure: str, word: str) -> None:
    if measure not in scores(ladder[RUNGS[0]][0]):
        caption(lesson.say("no_ratings"))
        measure = "relatedness"
    scale = 1 if measure == "content_median" else 100
    heights = [[scale * scores(each)[measure] for each in ladder.get(rung, [])] for rung in RUNGS]
    draw(ladder_chart([rung.title for rung in RUNGS], heights, _AXES[measure]), "lesson")
    if len(ladder) == len(RUNGS):
        zeros, ranking, giving_up = shares_of_gain(ladder, measure)
        caption(lesson.say("shares", zeros=zeros, ranking=ranking, giving_up=giving_up, seeds=SEEDS))
    found = {rung: dict(neighbours(Snapshot.of(seeds[0]), word, 4)) for rung, seeds in ladder.items()}
    near = [", ".join(found.get(rung, ["…"])) for rung in RUNGS]
    table("neighbours", ["Neighbours of", *(rung.title for rung in RUNGS)], [[word, *near]])
