"""Quality against seconds of training."""

from collections.abc import Sequence

import streamlit as st
from wordlab.engine.analysis import compare, figures
from wordlab.engine.analysis.snapshot import Snapshot

from ..charts.training import measure_chart, score_chart
from ..widgets import link
from ..widgets.figure import draw
from ..widgets.run_picker import Shown
from ..widgets.text import caption, heading, note
from .choices import all_test_sets


def against_time(runs: Sequence[Shown], views: Sequence[Snapshot]) -> None:
    trained = [(each, view) for each, view in zip(runs, views, strict=True) if each.run.has_text]
    histories = [(each.pen, figures.curve(each.run)) for each, _ in trained]
    columns = st.columns(2, gap="large")
    with columns[0]:
        heading("Similarity score: higher is better")
        if sets := {questions.name: questions for questions in all_test_sets() if questions.ratings}:
            name = link.choose("Test set", "test", list(sets), label_visibility="collapsed")
            curves = [(each.pen, *compare.score_curve(view, views, sets[name])) for each, view in trained]
            if any(seconds for _, seconds, _ in curves):
                draw(score_chart(curves, "Score"), "score-time")
            else:
                note("These runs cover too few of the set's pairs for a score. Train on a larger English text.")
    with columns[1]:
        heading("Rank and loss: lower is better")
        titles = {name: figures.LABELS[name] for name in ("content_median", "content_unseen_median", "median")}
        if len({each.run.model.name for each, _ in trained}) == 1 and trained[0][0].run.manifest.legs:
            titles["loss"] = "Loss J"
        measure = link.choose("Measure", "race", titles, label_visibility="collapsed")
        draw(measure_chart(histories, measure, titles[measure], x="seconds", height=300), "rank-time")
    caption(
        "Runs that trained at once shared the machine. Runs of one model can also race on J, which is fair when they "
        "have the same counts and objective: to race WordRank's two solvers, switch bias and decay off in both."
    )
