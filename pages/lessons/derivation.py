from wordlab.engine.lessons.fitting import counted_and_implied
from wordlab.engine.lessons.samples import sample

from ..charts.lessons import implied_chart
from ..charts.look import model_pen
from ..widgets import link
from ..widgets.figure import draw
from ..widgets.source import show_source
from ..widgets.text import caption
from .lesson import Lesson
from .ratios import PAPER
from .training import trained


def show(lesson: Lesson) -> None:
    dim = link.slide("Dimensions", "size", 1, 16, 8)
    found = counted_and_implied(sample("ice-steam"), trained("ice-steam", "glove", dim=dim, decay=0), "ice", "steam")
    draw(implied_chart(model_pen("glove"), *found, list(PAPER)), "lesson")
    caption("P(k | ice) / P(k | steam) for every probe that occurs with both, in the synthetic text of lesson 2.")
    show_source("glove")
