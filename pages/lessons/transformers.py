from dataclasses import dataclass
from html import escape
from pathlib import Path

import numpy as np
import streamlit as st

from wordlab.engine.analysis.words import nearest
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.lessons.transformers import NEXT_WORDS, next_word, opened, senses
from wordlab.engine.measures.scores import Embedding
from wordlab.engine.phrases import phrase
from wordlab.engine.service.task import Task
from wordlab.engine.transformer import hub
from wordlab.engine.transformer.network import Transformer
from wordlab.engine.transformer.senses import GROUPED_AT, Occurrence

from ..charts.senses import senses_chart
from ..charts.word_map import marks
from ..controls import inputs
from ..controls.ready_made import offer_transformer, once_pressed
from ..display import tasks
from ..display.figure import draw
from ..display.tables import side_by_side, table
from ..display.text import caption, dot, friendly, lead, note, word_line
from ..language import tr
from ..shell.routes import go
from ..shell.visit import change, visit
from ..shell.visitor import workspace
from .lesson import Lesson
from .own_text import called, chosen_text, first_word

FEWEST_USES = 12


@dataclass(frozen=True)
class Examples:
    """What the lesson first shows with one model."""

    row: str
    analogy: tuple[str, str, str]  # the first, minus the second, plus the third
    cut: tuple[str, ...]
    senses: tuple[str, ...]  # the first that the text has


EXAMPLES = {
    hub.MINILM: Examples(
        "interest", ("king", "man", "woman"), ("tariff", "bimetallism", "unconstitutionality"), ("interest", "power")
    ),
    hub.MULTILINGUAL: Examples(
        "经济", ("国王", "男人", "女人"), ("经济", "自然语言处理", "画蛇添足"), ("道", "意思", "打")
    ),
}


def show(lesson: Lesson) -> None:
    with lesson.beside["output"]:
        output(lesson)
    corpus = chosen_text(lesson)
    name = hub.model_for(corpus)
    folder = hub.on_disk(name) if workspace().has_room_for(hub.MEGABYTES[name]) else None
    if not folder:
        ask_for_model(lesson, name)
        return
    transformer, embedding = tasks.result_of("transformer", tr("Opening MiniLM"), opened, folder)
    with lesson.beside["table"]:
        input_table(lesson, name, embedding)
    with lesson.beside["pieces"]:
        pieces(lesson, name, transformer)
    with lesson.beside["senses"], friendly():
        senses_map(lesson, name, folder, corpus)


def ask_for_model(lesson: Lesson, name: str) -> None:
    if workspace().is_public:
        for step in ("table", "pieces", "senses"):
            with lesson.beside[step]:
                note(lesson.say("not in the demo"))
        return
    for step in ("pieces", "senses"):
        with lesson.beside[step]:
            note(lesson.say("waiting"))
    note(lesson.say("needs"))
    label = phrase("Download {model} ({size} MB)", model=hub.title(name), size=hub.MEGABYTES[name])
    if once_pressed(label, phrase("Downloading MiniLM"), _download, name, type="primary"):
        st.rerun()


def _download(task: Task, name: str) -> Path:
    return hub.download(name, task.on_bytes)


def input_table(lesson: Lesson, name: str, embedding: Embedding) -> None:
    word = inputs.text(tr("Look up a word in MiniLM"), "row", EXAMPLES[name].row).lower()
    analogy = EXAMPLES[name].analogy
    king, man, woman = (embedding.index[each] for each in analogy)
    direction = embedding.unit[king] - embedding.unit[man] + embedding.unit[woman]
    lists = {"{} − {} + {}".format(*analogy): nearest(embedding, direction, 5, [king, man, woman])}
    if word in embedding.index:
        row = embedding.index[word]
        first = ", ".join(f"{number:.2f}" for number in embedding.matrix[row, :5]).replace("-", "−")
        caption(lesson.say("row", word=word, first=first, dim=embedding.matrix.shape[1]))
        lists = {lesson.say("near", word=word): nearest(embedding, embedding.unit[row], 5, [row]), **lists}
    else:
        note(lesson.say("no row", word=word))
    table("input table", list(lists), side_by_side(list(lists.values())))
    caption(lesson.say("table", words=len(embedding.words)))
    if offer_transformer(phrase("Put these beside my vectors on Words"), name):
        go("words")


def output(lesson: Lesson) -> None:
    left, right = st.columns(2)
    with left:
        first = inputs.slide(tr("First number of h"), "h1", -3.0, 3.0, step=0.5, format="%g")
    with right:
        second = inputs.slide(tr("Second number of h"), "h2", -3.0, 3.0, step=0.5, format="%g")
    rows = [
        [word, str(NEXT_WORDS[word]), f"{score + 0:g}", f"{np.exp(score):.1f}", f"{chance:.1%}"]
        for word, score, chance in next_word((first, second))
    ]
    table(
        "next word", [tr("Next word"), tr("Its vector v"), tr("Score h · v"), tr("e to that power"), tr("Chance")], rows
    )
    caption(lesson.say("output"))


def pieces(lesson: Lesson, name: str, transformer: Transformer) -> None:
    for word in inputs.words(tr("Words to cut"), "cut", EXAMPLES[name].cut, most=6):
        word_line(f"{word} →", transformer.pieces(word))
    caption(lesson.say("pieces" if name == hub.MINILM else "multilingual pieces"))


def senses_map(lesson: Lesson, name: str, folder: Path, corpus: Corpus) -> None:
    first = first_word(corpus, *EXAMPLES[name].senses)
    left, right = st.columns([1, 2], gap="medium")
    with left:
        typed = inputs.text(tr("A word with several senses"), "sense", first, then=lambda: change(passage=None))
    number = corpus.find(typed)
    word = corpus.words[number]
    if corpus.tokens.frequency[number] < FEWEST_USES:
        note(lesson.say("rare", word=word, count=corpus.tokens.frequency[number], corpus=called(corpus)), "warning")
        return
    uses = tasks.result_of("senses", tr("Reading the passages"), senses, folder, corpus, word)
    with right:
        layer = inputs.slide(tr("Layer"), "layer", 0, len(uses.layers) - 1)
    lead(lesson.say("alike", layer=layer, word=word, cosine=uses.mean_cosine(layer)))

    groups = range(uses.groups.max() + 1)
    names = [uses.name(group) for group in groups]
    picked = visit().view.passage
    if picked not in range(len(uses.passages)):
        picked = None
    figure = senses_chart(uses, layer, names, picked)
    draw(figure, "senses", tools=False, on_click=lambda at: change(passage=at))
    colours = [colour for colour, _ in marks(len(groups), False)]
    for at in [uses.typical(group) for group in groups] if picked is None else [picked]:
        _show_passage(uses.passages[at], colours[uses.groups[at]])
    caption(lesson.say("map", count=len(uses.passages), grouped=len(uses.layers) + GROUPED_AT, corpus=called(corpus)))


def _show_passage(passage: Occurrence, colour: str) -> None:
    before, word, after = map(escape, passage)
    st.html(f'<p class="wl-passage">{dot(colour)}… {before} <mark>{word}</mark> {after} …</p>')
