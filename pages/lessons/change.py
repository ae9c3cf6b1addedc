from wordlab.engine.analysis.drift import headline, of_content_words
from wordlab.engine.analysis.ratios import top_company
from wordlab.engine.analysis.words import neighbours
from wordlab.engine.lessons.eras import ERAS, eras

from ..charts.bias import drift_chart
from ..controls import inputs
from ..display import tasks
from ..display.figure import draw
from ..display.passages import show_passages
from ..display.text import caption, word_line
from ..language import tr
from .lesson import Lesson


def show(lesson: Lesson) -> None:
    found = tasks.result_of("lesson", tr("Training on both eras, and on two random halves"), eras)
    caption(headline(found.drifts, tr("the early addresses"), tr("the modern ones")))
    drifts = of_content_words(found.drifts, found.sides[0].corpus)
    draw(drift_chart(drifts[:12]), "lesson")
    with lesson.beside["read"]:
        word = inputs.choose(tr("Word"), "moved", [each.word for each in drifts[:100]])
        for era, side in zip(ERAS.values(), found.sides, strict=True):
            word_line(era, dict(neighbours(side, word, 5)))
            show_passages(side.corpus, word, top_company(side.corpus, word), 1)
