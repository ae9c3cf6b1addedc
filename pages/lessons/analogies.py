from collections.abc import Sequence

from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.corpus.examples import examples
from wordlab.engine.lessons.analogies import FRACTIONS, answers, on_more_text, parallelogram, place_of
from wordlab.engine.lessons.samples import is_usual, sample
from wordlab.engine.storage.pins import Cell

from ..charts.basics import parallelogram_chart, place_chart
from ..controls import inputs
from ..display import tasks
from ..display.figure import draw
from ..display.tables import table
from ..display.text import caption, friendly, lead, note
from ..language import tr
from .lesson import Lesson
from .own_text import chosen_text
from .training import trained

# Each is a, b, c and the expected answer.
PLANTED = ("man king woman queen", "boy girl father mother", "france paris japan tokyo", "italy rome egypt cairo")
QUESTIONS = ("france french spain spanish", "he his they their", "good better bad worse", "man king woman queen")


def show(lesson: Lesson) -> None:
    *question, _ = _choose(lesson, tr("A planted analogy"), "shape", PLANTED)
    planted = Snapshot.of(trained(sample("analogies"), "glove"))
    answer, _ = answers(planted, question, 1)[0]
    draw(parallelogram_chart([*question, answer], parallelogram(planted, [*question, answer])), "lesson")
    caption(lesson.say("shape", answer=answer))
    with lesson.beside["own"], friendly():
        _show_real(lesson, chosen_text(lesson))


def _show_real(lesson: Lesson, corpus: Corpus) -> None:
    label = tr("A question for real text")
    words = _choose(lesson, label, "question", QUESTIONS) if is_usual(corpus) else _typed(corpus, label)
    if len(words) not in (3, 4):
        note(lesson.say("ask"))
        return
    question = words[:3]
    has_expected = len(words) == 4
    leave_out = inputs.tick(tr("Leave out the question's own words"), "leave_out")
    fractions = FRACTIONS if has_expected else FRACTIONS[-1:]
    snapshots = tasks.result_of("lesson", tr("Training on more and more text"), on_more_text, corpus, fractions)
    rows = [
        [Cell(word, tint="#e69f0044" if word in question else ""), f"{cosine:.2f}"]
        for word, cosine in answers(snapshots[-1], question, 5, leave_out)
    ]
    table("answers", [lesson.say("nearest", **dict(zip("abc", question, strict=True))), tr("Cosine")], rows)
    with lesson.beside["more"]:
        if has_expected:
            _show_growth(lesson, snapshots, question, words[3])
        else:
            note(lesson.say("no expected"))


def _typed(corpus: Corpus, label: str) -> list[str]:
    """Different words, in the vocabulary's spelling."""
    typed = inputs.words(label, "question", examples(corpus, "analogy"))
    return list(dict.fromkeys(corpus.words[corpus.find(word)] for word in typed))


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
    table("occurrences", [tr("Word"), *(f"{fraction:.0%}" for fraction in FRACTIONS)], rows)
    caption(lesson.say("seen"))
