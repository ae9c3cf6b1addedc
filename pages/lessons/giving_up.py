import streamlit as st

from engine.lessons.ranking import RATE, transform_curves, updates
from engine.lessons.samples import trained
from engine.models.wordrank import RHOS, WordRank

from ..charts.lessons import update_chart
from ..charts.look import GREY, Pen, axis, lines, model_pen
from ..charts.training import loss_chart
from ..widgets import link
from ..widgets.figure import draw
from ..widgets.source import show_source
from ..widgets.tables import table
from ..widgets.text import caption, heading

TITLE = "Giving up gracefully"
TEXT = r"""
Rising from rank 3 to 1 matters more than from 53 to 51, and a hopeless pair is often just noise. So WordRank passes
each bound through a concave $\rho$:

$$
J=\sum_{\Omega} r_{wc}\,\rho(\xi_{wc}),\qquad \xi=\frac{\overline{\mathrm{rank}}+\beta}{\alpha}
$$

$\alpha$ and $\beta$ set how soon it gives up. A concave curve lies under each of its tangents, so swapping $\rho$ for
one tangent a pair gives a bound $\bar J\ge J$ that is a plain sum over rivals.

**Stage 1** holds the tangents and lowers $\bar J$. **Stage 2** holds the vectors and moves each tangent to where its
pair now is, so that $\bar J=J$ again.

One step of stage 1 has the size $g=\eta\,r\,\rho'(\xi)\,\ell'\bigl(u\cdot(v-v')\bigr)$:

$$
\begin{aligned}u&\gets u-g\,(v-v')\\ v&\gets v-g\,u\\ v'&\gets v'+g\,u\end{aligned}
$$
"""
QUESTION = "Move the pair's rank from 1 to 50. What happens to its step? And with the identity for $\\rho$?"
ANSWER = (
    "With $\\rho=\\log_2(1+x)$, $\\alpha=1$ and $\\beta=0$, the step becomes 25.5 times smaller: that is giving up. "
    "With the identity, every pair pulls equally hard, however hopeless."
)


def show() -> None:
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
        fitted = trained(
            "ice-steam", "wordrank", solver="two-stage", epochs=12, period=2, draws=6000, tolerance=0, **objective
        )
        # From the first stage 2 on. Before it every ξ is 1, and J̄ would dwarf the rest of the chart.
        start = {**fitted.history[2], "bound_before": fitted.history[2]["bound"]}
        draw(loss_chart(pen, [start, *fitted.history[3:]], 12, 240), "stages")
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
