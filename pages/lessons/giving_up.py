import streamlit as st
from wordlab.engine.analysis.distribution import bounds_of
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.lessons.ranking import RATE, STAGES, periods_that_fell, transform_curves, updates
from wordlab.engine.lessons.samples import COMMON_WORDS
from wordlab.engine.models.wordrank import RHOS, WordRank

from ..charts.lessons import update_chart
from ..charts.look import GREY, Pen, axis, lines, model_pen
from ..charts.ranks import pull_chart
from ..charts.training import loss_chart
from ..widgets import link
from ..widgets.figure import draw
from ..widgets.source import show_source
from ..widgets.tables import table
from ..widgets.text import caption, heading
from .lesson import Lesson
from .training import trained


def show(lesson: Lesson) -> None:
    columns = st.columns(4)
    with columns[0]:
        rho = link.choose("Transform ρ", "rho", RHOS)
    with columns[1]:
        alpha = link.choose("Scale α", "alpha", (1, 3, 10, 30, 100), widget=st.select_slider)
    with columns[2]:
        beta = link.choose("Offset β", "beta", (0, 1, 3, 10, 30, 99), widget=st.select_slider)
    with columns[3]:
        touch = link.slide("A pair's rank", "touch", 1, 50, 3)
    if rho == "power" and not beta:
        beta = 1
        caption("The power ρ is infinitely steep at 0, so it needs β > 0. This shows β = 1.")
    objective, pen = {"rho": rho, "alpha": alpha, "beta": beta}, model_pen("wordrank")
    model = WordRank.of(objective)
    bounds, curve, tangent = transform_curves(model, touch)
    span = [float(curve.min()), float(curve.max() + 0.3 * (curve.max() - curve.min()))]
    left, right = st.columns(2, gap="medium")
    with left:
        series = [(Pen("ρ", pen.colour), bounds, curve), (Pen("The pair's tangent", GREY, "dash"), bounds, tangent)]
        draw(lines(series, axis("Rank bound"), axis("The pair's loss", range=span), 240), "lesson")
    with right:
        fitted = trained("sotu", "wordrank", **objective)
        draw(pull_chart(pen, bounds_of(Snapshot.of(fitted)), 240), "pulls")
    caption(
        f"Right: real pairs, from a short training on the {COMMON_WORDS:,} commonest words of the State of the Union. "
        "Move α and β to their right ends for Train's settings."
    )
    heading("The paper's two stages, on a synthetic text")
    history = trained("ice-steam", "wordrank", **STAGES, **objective).history
    # From the first stage 2 on. Before it every ξ is 1, and J̄ would dwarf the rest of the chart.
    start, fell = {**history[2], "bound_before": history[2]["bound"]}, periods_that_fell(history)
    draw(loss_chart(pen, [start, *history[3:]], len(history) - 1, 220), "stages")
    caption(f"Stage 1 lowered J̄ in {sum(fell)} of these {len(fell)} periods. Its steps are random, so it need not.")
    heading("One update, with its numbers")
    left, right = st.columns(2, gap="medium")
    with right:
        made = updates(model, touch, link.slide("Update number", "update", 1, 12, 1))
        last = made[-1]
        caption(
            f"u·(v − v′) = {last.margin:.3f}, so ℓ′ = {last.loss_slope + 0:g}. "
            f"With η = {RATE}, r = 1 and ρ′(ξ) = {last.pull:.3f}, g = {last.g + 0:.3f}."
        )
        rows = [
            [name, *(f"{x:.3f}, {y:.3f}" for x, y in pair)]
            for name, *pair in zip(("u", "v", "v′"), last.before, last.after, strict=True)
        ]
        table("update", ["", "Before", "After"], rows)
    with left:
        draw(update_chart([made[0].before, *(each.after for each in made)]), "update")
    show_source("wordrank")
