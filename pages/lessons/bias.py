from wordlab.engine.analysis import bias
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.lessons.ladder import RUNGS, climb
from wordlab.engine.lessons.samples import REAL, text

from ..charts.bias import lean_chart
from ..charts.look import model_pen
from ..controls import inputs
from ..display import tasks
from ..display.figure import draw
from ..display.tables import table
from ..display.text import caption
from ..probing.bias import CAUTION
from .lesson import Lesson

ENDS = (RUNGS[0], RUNGS[-1])


def show(lesson: Lesson) -> None:
    starter = inputs.choose("Lists", "lists", list(bias.STARTERS))
    x, y, a, b = (words.split() for words in bias.STARTERS[starter])
    corpus = text(REAL)
    if not (trained := tasks.meanwhile("lesson", "Training three seeds of each model", climb, corpus, ENDS)):
        return
    rows = []
    leanings = []
    for rung, seeds in trained.items():
        embeddings = [Snapshot.of(each).embedding for each in seeds]
        found = [bias.weat(corpus, each, x, y, a, b) for each in embeddings]
        effects = ", ".join(f"{each.effect:.2f}" for each in found)
        rows.append([rung.title, effects, ", ".join(f"{each.p:.4f}" for each in found)])
        leanings.append((model_pen(rung.model), bias.leanings(corpus, embeddings[0], x + y, a, b)))
    draw(lean_chart(leanings, x, a[0], b[0]), "lesson")
    caption(lesson.say("lists", a=", ".join(a), b=", ".join(b)))
    with lesson.beside["weat"]:
        table("weat", ["", "Effect, for each seed", "p-value, for each seed"], rows)
        caption(CAUTION)
