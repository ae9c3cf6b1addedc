"""Quality against seconds of training."""

from collections.abc import Sequence

import streamlit as st

from wordlab.engine.analysis import compare, figures
from wordlab.engine.analysis.compare import has_same_loss
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.phrases import phrase

from ..charts.look import short
from ..charts.training import measure_chart, score_chart
from ..controls import inputs
from ..controls.run_picker import Shown, by_test
from ..display.figure import draw
from ..display.text import caption, heading, note
from ..language import tr, translated
from .choices import all_test_sets, covered_sets


def against_time(runs: Sequence[Shown], snapshots: Sequence[Snapshot]) -> None:
    trained = [(each, snapshot) for each, snapshot in zip(runs, snapshots, strict=True) if each.run.has_text]
    columns = st.columns(2, gap="large")
    with columns[0]:
        heading(tr("Similarity score: higher is better"))
        rated = [questions for questions in all_test_sets() if questions.ratings]
        if sets := {questions.name: questions for questions in covered_sets(rated, snapshots)}:
            name = inputs.choose(tr("Test set"), "test", list(sets), label_visibility="collapsed")
            scores = [(each.pen, *compare.score_curve(snapshot, snapshots, sets[name])) for each, snapshot in trained]
            if any(seconds for _, seconds, _ in scores):
                draw(score_chart(scores, short(name)), "score-time", about=tr("The test set is {name}.", name=name))
            else:
                note(
                    phrase(
                        "These runs cover too few of the set's pairs for a score. "
                        "Train on a larger text in its language."
                    )
                )
    with columns[1]:
        heading(tr("Rank and loss: lower is better"))
        titles = {name: figures.LABELS[name] for name in ("content_median", "content_unseen_median", "median")}
        if trained and all(has_same_loss(trained[0][0].run, each.run) for each, _ in trained):
            titles["loss"] = phrase("Loss J")
        measure = inputs.choose(tr("Measure"), "race", titles, label_visibility="collapsed")
        tests = by_test(runs)
        for number, (test, takers) in enumerate(tests, 1):
            if len(tests) > 1 or not test.is_held_out:
                heading(tr("On {text}", text=test.title), small=True)
            curves = [(each.pen, test.curve(each.run)) for each in takers]
            figure = measure_chart(curves, measure, translated(titles[measure]), x="seconds", height=300)
            draw(figure, "rank-time" if number == 1 else f"rank-time-{number}")
    caption(
        tr(
            "Runs that trained at once shared the machine. Runs can also race on J if they have the same counts and "
            "objective: to race WordRank's two solvers, switch bias and decay off in both."
        )
    )
