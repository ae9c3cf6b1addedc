from dataclasses import dataclass
from html import escape
from pathlib import Path

import streamlit as st

from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.lessons.meaning import near_and_unrelated, passages_of, sightings
from wordlab.engine.lessons.samples import is_usual
from wordlab.engine.lessons.topics import contrasting_contexts, topics
from wordlab.engine.phrases import with_commas
from wordlab.engine.storage.pins import Cell

from ..charts.basics import strips_chart
from ..controls import inputs
from ..controls.run_picker import known_or
from ..display.figure import draw
from ..display.tables import table
from ..display.text import caption, note
from ..language import tr
from .lesson import Lesson
from .own_text import chosen_text, counted_sample
from .short_vectors import svd_vectors

DIM = 20
_arrows = st.components.v2.component(
    "cosine_arrows",
    html=Path(__file__).with_name("arrows.html").read_text(encoding="utf-8"),
    js=Path(__file__).with_name("arrows.js").read_text(encoding="utf-8"),
)


@dataclass(frozen=True)
class Puzzle:
    word: str
    guesses: str  # no two puzzles share one, so that a guess does not carry over
    like: str
    unlike: str
    contexts: str  # three of the word's, and two of the unlike word's


PUZZLES = {
    1: Puzzle("navy", "budget navy harvest court", "army", "schools", "officers war men children education"),
    2: Puzzle(
        "treaty", "railroad election treaty army", "convention", "jobs", "signed ratified britain create workers"
    ),
    3: Puzzle("children", "banks ships laws children", "families", "vessels", "parents help care ports navy"),
}


def puzzle_from(corpus: Corpus, number: int) -> Puzzle:
    """For any text: about the first word of one of its topics."""
    groups = topics(corpus)
    own, second, third = groups[number - 1 :] + groups[: number - 1]
    guesses = sorted([own[0], second[1], second[2], third[3]])
    contexts = contrasting_contexts(corpus, own[0], own[1], second[0])
    return Puzzle(own[0], " ".join(guesses), own[1], second[0], " ".join(contexts))


def show(lesson: Lesson) -> None:
    corpus = chosen_text(lesson).whole
    number = inputs.switch(tr("Puzzle"), "puzzle", list(PUZZLES))
    puzzle = PUZZLES[number] if is_usual(corpus) else puzzle_from(counted_sample(corpus), number)
    is_solved = _guess(lesson, corpus, puzzle)
    disguise = {} if is_solved else {puzzle.word: lesson.say("hidden")}
    with lesson.beside["row"]:
        contexts = puzzle.contexts.split()
        rows = [
            [disguise.get(word, word), *map(_count, sightings(corpus, word, contexts))]
            for word in (puzzle.word, puzzle.like, puzzle.unlike)
        ]
        table("rows", [tr("Word"), *contexts], rows)
        caption(lesson.say("row", window=corpus.options.window))
    with lesson.beside["cosine"]:
        _arrows(key="arrows", data={"working": lesson.prose.parts["arrows"], "result": lesson.prose.parts["cosine"]})
    with lesson.beside["strips"]:
        common = counted_sample(corpus)
        hints = ["tax", "france", "freedom"] if is_usual(corpus) else topics(common)[number % len(PUZZLES)][:3]
        typed = inputs.text(tr("Try another word"), "strip", placeholder=with_commas([*hints, "…"]))
        word = known_or(common, typed or puzzle.word, hints[0])
        words, strips, cosines = near_and_unrelated(common, svd_vectors(common).word[:, :DIM], word)
        labels = [f"{disguise.get(each, each)} {cosine:z.2f}" for each, cosine in zip(words, cosines, strict=True)]
        draw(strips_chart(labels, strips), "lesson")
        caption(lesson.say("strips", words=len(common.words)))


def _guess(lesson: Lesson, corpus: Corpus, puzzle: Puzzle) -> bool:
    passages = st.container()
    guesses = {"": "?", **{word: word for word in puzzle.guesses.split()}}
    ask = inputs.switch if is_usual(corpus) else inputs.choose  # a button would read a visitor's word as Markdown
    guess = ask(tr("Your guess"), "guess", guesses)
    is_solved = guess == puzzle.word
    gap = f"<mark>{escape(puzzle.word) if is_solved else '_____'}</mark>"
    lines = [
        " ".join(gap if token == puzzle.word else escape(token) for token in tokens)
        for tokens in passages_of(corpus, puzzle.word, 5)
    ]
    with passages:
        st.html("".join(f'<p class="wl-passage">… {line} …</p>' for line in lines))
        caption(lesson.say("passages"))
    if guess:
        note(lesson.say("right" if is_solved else "wrong", word=puzzle.word, guess=guess))
    return is_solved


def _count(count: int) -> Cell:
    return Cell(f"{count:,}", tint=f"rgba(0,158,115,{min(count / 120, 0.5):.2f})")
