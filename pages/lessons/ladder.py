import streamlit as st
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.analysis.words import neighbours
from wordlab.engine.lessons.ladder import CORPUS, RUNGS, SEEDS, climb, kinds_of_pairs, scores, shares_of_gain
from wordlab.engine.lessons.samples import text

from ..charts.lessons import ladder_chart
from ..widgets import link, tasks
from ..widgets.figure import draw
from ..widgets.run_picker import known_or
from ..widgets.source import show_source
from ..widgets.tables import Cell, table
from ..widgets.text import caption, heading
from .lesson import Lesson

MEASURES = {"relatedness": "Relatedness", "similarity": "Similarity", "content_median": "Content rank"}
_AXES = {"relatedness": "Relatedness, %", "similarity": "WS-353 and SimLex × 100", "content_median": "Lower is better"}
_SAY = (
    ("Occurred", "fitted", "fitted", "pulled up", "pulled up, most near the top"),
    ("Absent, though likely by chance", "no say", "fitted to log x₀", "a rival", "a rival"),
    ("Absent, and unlikely", "no say", "no say", "a rival", "a rival"),
)


def show(lesson: Lesson) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = link.switch("Score", "rung_score", MEASURES)
        typed = link.text("Word", "rung_word", "cancer")
    figure = st.container()
    word = known_or(text(CORPUS), typed, "cancer")
    if not (ladder := tasks.meanwhile("lesson", "Training each rung, from three seeds", climb)):
        return
    if measure not in scores(ladder[RUNGS[0]][0]):
        caption("The similarity test sets are not on this machine, so this shows relatedness.")
        measure = "relatedness"
    with figure:
        scale = 1 if measure == "content_median" else 100
        heights = [[scale * scores(each)[measure] for each in ladder.get(rung, [])] for rung in RUNGS]
        draw(ladder_chart([rung.title for rung in RUNGS], heights, _AXES[measure]), "lesson")
        found = {rung: dict(neighbours(Snapshot.of(seeds[0]), word, 4)) for rung, seeds in ladder.items()}
        near = [", ".join(found.get(rung, ["…"])) for rung in RUNGS]
        table("rungs", ["Near", *(rung.title for rung in RUNGS)], [[word, *near]])
    if len(ladder) < len(RUNGS):
        return
    shares = ", ".join(
        f"{step} {share:.0%}"
        for step, share in zip(("zeros", "ranking", "giving up"), shares_of_gain(ladder, measure), strict=True)
    )
    caption(f"Shares of the whole gain: {shares}. Each dot is one of {SEEDS} trainings, in 50 dimensions.")
    heading(f"Which pairs of “{word}” get a say")
    kinds = tasks.result_of("lesson's pairs", "Counting", kinds_of_pairs, word)
    rows = [
        [
            Cell(f"{name}: {kind.size:,}", ", ".join(kind.examples)),
            *(Cell(say, tint="" if say == "no say" else "#009e7333") for say in says),
        ]
        for kind, (name, *says) in zip(kinds, _SAY, strict=True)
    ]
    table("say", ["Contexts", *(rung.title for rung in RUNGS)], rows)
    show_source("glove-zeros")
