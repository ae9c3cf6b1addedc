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
from .lesson import Lesson

# Table 1 of Pennington, Socher and Manning (2014), as printed: P(k | ice), P(k | steam) and their ratio.
PAPER = {
    "solid": (1.9e-4, 2.2e-5, 8.9),
    "gas": (6.6e-5, 7.8e-4, 0.085),
    "water": (3.0e-3, 2.2e-3, 1.36),
    "fashion": (1.7e-5, 1.8e-5, 0.96),
}
WORDS = ["ice", "stone", "snow", "iron", "steam", "smoke", "fog", "coat", "hat"]


def show(lesson: Lesson) -> None:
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
