from wordlab.engine.analysis.ratios import ratios
from wordlab.engine.lessons.counting import across_words
from wordlab.engine.lessons.samples import SYNTHETIC, sample
from wordlab.engine.storage.pins import Cell

from ..charts.lessons import ratio_bars
from ..charts.ratios import tint
from ..controls import inputs
from ..display.figure import draw
from ..display.tables import table
from ..display.text import caption, lead
from ..language import tr
from .lesson import Lesson

# The ratios in Table 1 of Pennington, Socher and Manning (2014), as printed.
PAPER = {"solid": 8.9, "gas": 0.085, "water": 1.36, "fashion": 0.96}
WORDS = ["ice", "stone", "snow", "iron", "steam", "smoke", "fog", "coat", "hat"]


def show(lesson: Lesson) -> None:
    corpus = sample(SYNTHETIC)
    found = ratios(corpus, "ice", "steam", list(PAPER))
    rows = [
        [
            ours.probe,
            f"{ours.p_ik:.4f}",
            f"{ours.p_jk:.4f}",
            Cell(ours.reading("ice"), tint=tint(ours.ratio)),
            Cell(f"{ratio:g}", tint=tint(ratio)),
        ]
        for ours, ratio in zip(found, PAPER.values(), strict=True)
    ]
    table("ice and steam", [tr("Probe k"), "P(k | ice)", "P(k | steam)", tr("Ratio"), tr("In the GloVe paper")], rows)
    solid = found[0]
    lead(lesson.say("worked", probe=solid.probe, first=solid.p_ik, second=solid.p_jk, ratio=solid.ratio))
    caption(lesson.say("text"))
    with lesson.beside["across"]:
        probe = inputs.switch(tr("Probe k"), "probe", list(PAPER))
        draw(ratio_bars(across_words(corpus, WORDS, "steam", probe), tr("P(k | word) / P(k | steam)")), "lesson")
