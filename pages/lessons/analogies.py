from collections.abc import Sequence

from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.lessons.analogies import FRACTIONS, answers, on_more_text, parallelogram, place_of
from wordlab.engine.lessons.samples import REAL, sample, text
from wordlab.engine.storage.pins import Cell

from ..charts.basics import parallelogram_chart, place_chart
from ..controls import inputs
from ..display import tasks
from ..display.figure import draw
from ..display.tables import table
from ..display.text import caption, lead
from .lesson import Lesson
from .training import trained

# Each is a, b, c and the expected answer.
PLANTED = ("man king woman queen", "boy girl father mother", "france paris japan tokyo", "italy rome egypt cairo")
QUESTIONS = ("france french spain spanish", "he his they their", "good better bad worse", "man king woman queen")


def show(lesson: Lesson) -> None:
    *question, _ = _choose(lesson, "A planted analogy", "shape", PLANTED)
    planted = Snapshot.of(trained(sample("analogies"), "glove"))
    answer, _ = answers(planted, question, 1)[0]
    draw(parallelogram_chart([*question, answer], parallelogram(planted, [*question, answer])), "lesson")
    caption(lesson.say("shape", answer=answer))
    with lesson.beside["own"]:
        *question, expected = _choose(lesson, "A question for real text", "question", QUESTIONS)
        leave_out = inputs.tick("Leave out the question's own words", "leave_out")
        snapshots = tasks.result_of("lesson", "Training on more and more text", on_more_text, text(REAL))
        rows = [
            [Cell(word, tint="#e69f0044" if word in question else ""), f"{cosine:.2f}"]
            for word, cosine in answers(snapshots[-1], question, 5, leave_out)
        ]
        table("answers", [lesson.say("nearest", **dict(zip("abc", question, strict=True))), "Cosine"], rows)
    with lesson.beside["more"]:
        _show_growth(lesson, snapshots, question, expected)


def _choose(lesson: Lesson, label: str, key: str, analogies: Sequence[str]) -> list[str]:
    titles = {each: lesson.say("question_of", **dict(zip("abcd", each.split(), strict=True))) for each in analogies}
    return inputs.choose(label, key, titles).split()


def _show_growth(lesson: Lesson, snapshots: Sequence[Snapshot], question: Sequence[str], expected: str) -> None:
    places = [place_of(each, question, expected) for each in snapshots]
    size = len(snapshots[0].corpus.words)
    lead(lesson.say("more", expected=expected, least=FRACTIONS[0], first=places[0], last=places[-1], words=size))
    draw(place_chart(FRACTIONS, places, size), "places")
    corpora = [each.corpus for each in snapshots]
    rows = [
        [word, *(f"{corpus.training_frequency[corpus.find(word)]:,}" for corpus in corpora)]
        for word in (*question, expected)
    ]
    table("occurrences", ["Word", *(f"{fraction:.0%}" for fraction in FRACTIONS)], rows)
    caption(lesson.say("seen"))
