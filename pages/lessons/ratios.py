import streamlit as st
from wordlab.engine.analysis.ratios import ratios
from wordlab.engine.lessons.counting import across_words
from wordlab.engine.lessons.samples import sample

from ..charts.lessons import ratio_bars
from ..charts.ratios import tint
from ..widgets import link
from ..widgets.figure import draw
from ..widgets.tables import Cell, table
from ..widgets.text import caption

TITLE = "Ratios carry meaning"
TEXT = r"""
Divide a row of $X$ by its total to get the chance of each context:

$$
P_{ik}=X_{ik}\,/\,X_i
$$

Alone, these mostly show which contexts are common. Their **ratio** $P_{ik}/P_{jk}$ cancels that. It is far above 1
for a probe $k$ that belongs with $i$, and far below 1 for one that belongs with $j$. Near 1, the probe goes with both
or with neither.

Now hold the probe still and change $i$. Words with like ratios are alike in that respect.
"""
QUESTION = "*water* is common and *fashion* is rare. Why do they get about the same ratio?"
ANSWER = "Each is about as likely beside *ice* as beside *steam*. How common a probe is cancels in the division."

# Table 1 of Pennington, Socher and Manning (2014), as printed: P(k | ice), P(k | steam) and their ratio.
PAPER = {
    "solid": (1.9e-4, 2.2e-5, 8.9),
    "gas": (6.6e-5, 7.8e-4, 0.085),
    "water": (3.0e-3, 2.2e-3, 1.36),
    "fashion": (1.7e-5, 1.8e-5, 0.96),
}
WORDS = ["ice", "stone", "snow", "iron", "steam", "smoke", "fog", "coat", "hat"]


def show() -> None:
    corpus = sample("ice-steam")
    rows = [
        [
            ours.probe,
            f"{ours.p_ik:.4f}",
            f"{ours.p_jk:.4f}",
            Cell(ours.reading("ice"), tint=tint(ours.ratio)),
            Cell(f"{ratio:g}", f"{ice:.1e} / {steam:.1e}", tint(ratio)),
        ]
        for ours, (ice, steam, ratio) in zip(ratios(corpus, "ice", "steam", list(PAPER)), PAPER.values(), strict=True)
    ]
    table("ice and steam", ["Probe k", "P(k | ice)", "P(k | steam)", "Ratio", "In the GloVe paper"], rows)
    with st.container(horizontal=True, vertical_alignment="center"):
        probe = link.switch("One probe k", "probe", list(PAPER))
    draw(ratio_bars(across_words(corpus, WORDS, "steam", probe), "P(k | i) / P(k | steam)"), "lesson")
    caption(
        "Our text is synthetic, with this pattern planted in it. The paper's figures are from 6 billion real tokens."
    )
