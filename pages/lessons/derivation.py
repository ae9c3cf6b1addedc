from wordlab.engine.lessons.fitting import counted_and_implied
from wordlab.engine.lessons.samples import sample

from ..charts.lessons import implied_chart
from ..charts.look import model_pen
from ..widgets import link
from ..widgets.figure import draw
from ..widgets.source import show_source
from ..widgets.text import caption
from .ratios import PAPER
from .training import trained

TITLE = "From ratios to GloVe"
TEXT = r"""
1. Ask for vectors that give the ratios: $F(u_i,u_j,v_k)=P_{ik}/P_{jk}$.
2. Let only their difference matter, through a dot product: $F\bigl((u_i-u_j)\cdot v_k\bigr)$.
3. $F$ must turn a difference into a quotient, so $F=\exp$, and $u_i\cdot v_k=\log X_{ik}-\log X_i$.
4. $X$ is symmetric, and this is not. Absorb $\log X_i$ into a bias $b_i$, and add $\tilde b_k$ to match.
5. No vectors satisfy all of these at once, so fit by least squares. $\Omega$ is the pairs that occurred, and the
   weight $f$, which grows with the count, is the next lesson's subject:

$$
J=\sum_{\Omega} f(X_{ik})\,\bigl(u_i\cdot v_k+b_i+\tilde b_k-\log X_{ik}\bigr)^2
$$
"""
QUESTION = "GloVe is never shown a ratio. Why does it get them right?"
ANSWER = (
    "A ratio is a difference of two logarithms, and GloVe fits each. With too few dimensions it cannot fit them all, "
    "and the points leave the line."
)


def show() -> None:
    dim = link.slide("Dimensions", "size", 1, 16, 8)
    found = counted_and_implied(sample("ice-steam"), trained("ice-steam", "glove", dim=dim, decay=0), "ice", "steam")
    draw(implied_chart(model_pen("glove"), *found, list(PAPER)), "lesson")
    caption("P(k | ice) / P(k | steam) for every probe that occurs with both, in the synthetic text of lesson 2.")
    show_source("glove")
