from math import exp, log

from wordlab.engine.lessons.fitting import Fit, counted_and_implied, fit_of
from wordlab.engine.lessons.samples import SYNTHETIC, sample

from ..charts.lessons import implied_chart
from ..charts.look import model_pen
from ..controls import inputs
from ..display.figure import draw
from ..display.source import show_source
from ..display.tables import table
from ..display.text import caption, lead
from ..language import tr
from .lesson import Lesson
from .ratios import PAPER
from .training import trained

PROBE = "solid"
DIM = 8


def show(lesson: Lesson) -> None:
    corpus = sample(SYNTHETIC)
    glove = trained(corpus, "glove", dim=DIM, decay=0)
    _show_example(lesson, fit_of(corpus, glove, "ice", PROBE), fit_of(corpus, glove, "steam", PROBE))
    with lesson.beside["fit"]:
        dim = inputs.slide(tr("Dimensions"), "size", 1, 16)
        found = counted_and_implied(corpus, trained(corpus, "glove", dim=dim, decay=0), "ice", "steam")
        draw(implied_chart(model_pen("glove"), *found, list(PAPER)), "lesson")
        caption(lesson.say("dots"))
        show_source("glove")


def _show_example(lesson: Lesson, ice: Fit, steam: Fit) -> None:
    def column(fit: Fit) -> dict[str, str]:
        return {
            tr("Count X"): f"{fit.count:.1f}",
            "log X": f"{log(fit.count):.2f}",
            tr("Dot product u · v"): f"{fit.dot:.2f}",
            tr("Word bias"): f"{fit.word_bias:.2f}",
            tr("Context bias"): f"{fit.context_bias:.2f}",
            tr("Score, the sum of those three"): f"{fit.score:.2f}",
            tr("Total of the word's row"): f"{fit.total:.0f}",
            tr("Chance, exp(score) ÷ total"): f"{fit.implied_chance:.4f}",
        }

    caption(lesson.say("example", probe=PROBE))
    table("example", ["", "ice", "steam"], zip(column(ice), column(ice).values(), column(steam).values(), strict=True))
    implied = ice.implied_chance / steam.implied_chance
    counted = (ice.count / ice.total) / (steam.count / steam.total)
    gap = round(ice.dot, 2) - round(steam.dot, 2)  # as the table shows them
    chances = {"first": ice.implied_chance, "second": steam.implied_chance}
    lead(lesson.say("worked", **chances, implied=implied, counted=counted, gap=gap, by_dots=exp(gap)))
