import streamlit as st

from wordlab.engine.analysis.distribution import bounds_of
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.lessons.ranking import RATE, STAGES, periods_that_fell, transform_curves, updates
from wordlab.engine.lessons.samples import SYNTHETIC, sample
from wordlab.engine.models.wordrank import WordRank
from wordlab.engine.phrases import phrase

from ..charts.lessons import stages_chart, update_chart
from ..charts.look import GREY, Pen, axis, lines, model_pen
from ..charts.ranks import pull_chart
from ..controls import inputs
from ..display.figure import draw
from ..display.source import show_source
from ..display.tables import table
from ..display.text import caption, friendly, lead
from ..language import tr
from .lesson import Lesson
from .own_text import called, chosen_text, counted_sample
from .training import trained

TRANSFORMS = {
    "log": phrase("logarithm"),
    "inverse-log": phrase("inverse log (flatter)"),
    "power": phrase("power (flatter)"),
    "identity": phrase("no transform"),
}


def show(lesson: Lesson) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        rho = inputs.choose(tr("Transform ρ"), "rho", TRANSFORMS)
        alpha = inputs.choose(tr("Scale α"), "alpha", (1, 3, 10, 30, 100), widget=st.select_slider)
    with right:
        touch = inputs.slide(tr("The pair's rank bound R"), "touch", 1, 50)
        beta = inputs.choose(tr("Offset β"), "beta", (0, 1, 3, 10, 30, 99), widget=st.select_slider)
    if rho == "power" and not beta:
        beta = 1
        caption(lesson.say("steep"))
    objective = {"rho": rho, "alpha": alpha, "beta": beta}
    model = WordRank.of(objective)
    pen = model_pen("wordrank")
    bounds, curve, tangent = transform_curves(model, touch)
    span = [float(curve.min()), float(curve.max() + 0.3 * (curve.max() - curve.min()))]
    series = [(Pen("ρ", pen.colour), bounds, curve), (Pen(tr("The slope at this pair"), GREY, "dash"), bounds, tangent)]
    draw(lines(series, axis(tr("Rank bound R")), axis(tr("The pair's loss"), range=span), 300), "lesson")
    caption(lesson.say("slope"))
    with lesson.beside["update"]:
        _show_update(lesson, model, touch)
    with lesson.beside["pull"], friendly():
        corpus = counted_sample(chosen_text(lesson))
        fitted = trained(corpus, "wordrank", **objective)
        draw(pull_chart(pen, bounds_of(Snapshot.of(fitted)), 280), "pulls")
        caption(lesson.say("pulls", words=len(corpus.words), corpus=called(corpus)))
    with lesson.beside["stages"]:
        history = trained(sample(SYNTHETIC), "wordrank", **STAGES, **objective).history
        fell = periods_that_fell(history)
        draw(stages_chart(pen, history[2:]), "stages")  # before the first stage 2, J̄ dwarfs the rest
        caption(lesson.say("stages", fell=sum(fell), rounds=len(fell)))
        show_source("wordrank")


def _show_update(lesson: Lesson, model: WordRank, rank_bound: float) -> None:
    made = updates(model, rank_bound, inputs.slide(tr("Step number"), "update", 1, 12))
    last = made[-1]
    lead(lesson.say("update" if last.g else "content", margin=last.margin, rate=RATE, slope=last.pull, size=-last.g))
    left, right = st.columns(2, gap="medium")
    with left:
        draw(update_chart([made[0].before, *(each.after for each in made)]), "update")
    with right:
        rows = [
            [name, *(f"{x:.2f}, {y:.2f}" for x, y in pair)]
            for name, *pair in zip(("u", "v", "v′"), last.before, last.after, strict=True)
        ]
        table("update", ["", tr("Before the step"), tr("After the step")], rows)
