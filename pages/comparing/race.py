"""Quality against seconds of training."""

from collections.abc import Sequence

import streamlit as st

from wordlab.engine.analysis import compare, figures
from wordlab.engine.analysis.compare import has_same_loss
from wordlab.engine.analysis.snapshot import Snapshot

from ..charts.look import short
from ..charts.training import measure_chart, score_chart
from ..controls import inputs
from ..controls.run_picker import Shown, by_test
from ..display.figure import draw
from ..display.text import caption, heading, note
from .choices import all_test_sets


def against_time(runs: Sequence[Shown], snapshots: Sequence[Snapshot]) -> None:
    trained = [(each, snapshot) for each, snapshot in zip(runs, snapshots, strict=True) if each.run.has_text]
    columns = st.columns(2, gap="large")
    with columns[0]:
        heading("Similarity score: higher is better")
        if sets := {questions.name: questions for questions in all_test_sets() if questions.ratings}:
            name = inputs.choose("Test set", "test", list(sets), label_visibility="collapsed")
            scores = [(each.pen, *compare.score_curve(snapshot, snapshots, sets[name])) for each, snapshot in trained]
            if any(seconds for _, seconds, _ in scores):
                draw(score_chart(scores, short(name)), "score-time", about=f"The test set is {name}.")
            else:
                note("These runs cover too few of the set's pairs for a score. Train on a larger English text.")
    with columns[1]:
        heading("Rank and loss: lower is better")
        titles = {name: figures.LABELS[name] for name in ("content_median", "content_unseen_median", "median")}
        if trained and all(has_same_loss(trained[0][0].run, each.run) for each, _ in trained):
            titles["loss"] = "Loss J"
        measure = inputs.choose("Measure", "race", titles, label_visibility="collapsed")
        tests = by_test(runs)
        for number, (test, takers) in enumerate(tests, 1):
            if len(tests) > 1 or not test.is_held_out:
                heading(f"On {test.title}", small=True)
            curves = [(each.pen, test.curve(each.run)) for each in takers]
            figure = measure_chart(curves, measure, titles[measure], x="seconds", height=300)
            draw(figure, "rank-time" if number == 1 else f"rank-time-{number}")
    caption(
        "Runs that trained at once shared the machine. Runs can also race on J if they have the same counts and "
        "objective: to race WordRank's two solvers, switch bias and decay off in both."
    )
