import streamlit as st
from wordlab.engine.analysis.distribution import bounds_for
from wordlab.engine.lessons.ranking import RATE, STAGES, periods_that_fell, transform_curves, updates
from wordlab.engine.lessons.samples import COMMON_WORDS, sample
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
from .training import trained

TITLE = "Giving up gracefully"
TEXT = r"""
Rising from rank 3 to 1 matters more than from 53 to 51. So WordRank passes each bound through a concave $\rho$, for
the pairs $\Omega$ that occurred, each with a weight $r$ that grows with its count:

$$
J=\sum_{\Omega} r_{wc}\,\rho(\xi_{wc}),\qquad \xi=\frac{\overline{\mathrm{rank}}+\beta}{\alpha}
$$

A badly ranked pair then pulls less **against each rival**. But it has more rivals, so its **whole** pull only levels
off: at the Train page's $\alpha=100$, $\beta=99$, it is still several times that of the best pairs. Under the default
$\rho=\log_2(1+x)$, only $\alpha+\beta$ matters.

The paper swaps $\rho$ for one tangent a pair, which gives a bound $\bar J\ge J$. **Stage 1** holds the tangents and
takes random steps down $\bar J$. **Stage 2** moves each tangent to where its pair now is, so that $\bar J=J$ again.
With $g=\eta\,r\,\rho'(\xi)\,\ell'\bigl(u\cdot(v-v')\bigr)$, a step is:

$$
\begin{aligned}u&\gets u-g\,(v-v')\\ v&\gets v-g\,u\\ v'&\gets v'+g\,u\end{aligned}
$$

Some write-ups misprint this, with $\ell$ for $\ell'$, or with $v'$ moving the same way as $v$. The model on the Train
page has no stage 2, since it estimates each rank as it goes, and it adds a bias for each context.
"""
QUESTION = "Move the pair's rank from 1 to 50. What happens to its step against one rival?"
ANSWER = (
    "With $\\alpha=1$ and $\\beta=0$, it becomes 25.5 times smaller. At Train's $\\alpha=100$ and $\\beta=99$, "
    "only 1.25 times: there, giving up begins at ranks in the hundreds. With the identity for $\\rho$, it never does."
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
        fitted = trained("sotu", "wordrank", **objective)
        draw(pull_chart(pen, bounds_for(sample("sotu"), model, fitted.vectors), 240), "pulls")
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
