from wordlab.engine.analysis import bias
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.lessons.ladder import RUNGS, climb
from wordlab.engine.phrases import with_commas

from ..charts.bias import lean_chart
from ..charts.look import model_pen
from ..controls import inputs
from ..display import tasks
from ..display.figure import draw
from ..display.tables import table
from ..display.text import caption, note
from ..language import tr
from ..probing.bias import CAUTION
from .lesson import Lesson
from .own_text import called, chosen_text
from .training import allow

ENDS = (RUNGS[0], RUNGS[-1])


def show(lesson: Lesson) -> None:
    corpus = chosen_text(lesson)
    starters = bias.starters_for(corpus)
    starter = inputs.choose(tr("Lists"), "lists", {name: name for name in starters})
    x, y, a, b = (words.split() for words in starters[starter])
    if not all(any(word in corpus.index for word in words) for words in (x, y, a, b)):
        note(lesson.say("no lists"))
        return
    allow(corpus, [rung.made() for rung in ENDS])
    if not (trained := tasks.meanwhile("lesson", tr("Training three seeds of each model"), climb, corpus, ENDS)):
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
    caption(lesson.say("lists", a=with_commas(a), b=with_commas(b), corpus=called(corpus)))
    with lesson.beside["weat"]:
        table("weat", ["", tr("Effect, for each seed"), tr("p-value, for each seed")], rows)
        caption(CAUTION)
