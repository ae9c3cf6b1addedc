"""The text of the lessons that use a real one. It is the visitor's choice, which the Train and Corpus pages share."""

import streamlit as st

from wordlab.engine.corpus.catalogue import catalogue
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.corpus.examples import examples
from wordlab.engine.corpus.options import READING_OPTIONS, CorpusOptions
from wordlab.engine.errors import WordlabError
from wordlab.engine.lessons.samples import FEWEST_WORDS, REAL, commonest, is_usual, text, too_small
from wordlab.engine.phrases import phrase
from wordlab.engine.service.training import count_in_turn

from ..controls import inputs
from ..controls.corpus_picker import corpus_choice, corpus_input, load, options_in, text_in
from ..controls.run_picker import known_or
from ..display import tasks
from ..display.text import friendly, note
from ..language import tr, translated
from ..shell.visit import visit
from .lesson import Lesson

_FOLLOWED = (*READING_OPTIONS, "min_count", "max_vocab")  # the prose relies on the usual window and held-out share


def chosen_text(lesson: Lesson) -> Corpus:
    """Draws the fold in which it is chosen."""
    offer_texts(lesson)
    return read_text(lesson)


def offer_texts(lesson: Lesson) -> None:
    with lesson.top, st.expander(tr("Use another text"), key="lesson-text"):
        corpus_choice()
        corpus_input()


def read_text(lesson: Lesson) -> Corpus:
    """Says so if the prose does not describe it. The usual text stands in while no other can be read."""
    with lesson.top:
        if text_in(visit().shared) == REAL:
            return text(REAL)
        corpus = None
        with friendly():
            corpus = _read()
        if corpus is None:
            note(tr("Until your text is ready, the figures use the State of the Union addresses."))
            return text(REAL)
        if not is_usual(corpus):
            visit().drawing.choices[tr("Text")] = translated(corpus.title)
            note(
                tr(
                    "The figures use “{text}”, but the prose describes the State of the Union addresses, so the words, "
                    "numbers and findings that it quotes may not hold here.",
                    text=corpus.title,
                )
            )
        for warning in corpus.warnings[:1]:
            note(warning, "warning")
    if len(corpus.words) < FEWEST_WORDS:
        raise too_small(corpus)
    return corpus


def _read() -> Corpus | None:
    view = visit().shared
    source = text_in(view)
    if source is None:
        return None
    must_download = isinstance(source, str) and not catalogue()[source].at_hand
    if must_download and not st.button(tr("Download it"), type="primary"):
        return None
    asked = options_in(view)
    return load(source, CorpusOptions.of({name: getattr(asked, name) for name in _FOLLOWED}))


def counted_sample(corpus: Corpus) -> Corpus:
    """Its commonest words. A long text is counted in the queue."""
    sample = commonest(corpus)
    if not sample.is_counted:
        tasks.result_of("lesson's counts", phrase("Counting"), count_in_turn, sample)
    if not sample.counts.n_pairs:
        raise too_small(corpus)
    return sample


def called(corpus: Corpus) -> str:
    """The text's name within a caption."""
    if is_usual(corpus):
        return phrase("the State of the Union addresses")
    return phrase("“{text}”", text=corpus.title)


def first_word(corpus: Corpus, *usual: str) -> str:
    """The first of the usual words that the text has, or else one of its own."""
    return next((word for word in usual if word in corpus.index), None) or examples(corpus, "watch")[0]


def typed_word(corpus: Corpus, key: str, usual: str) -> str:
    """Draws a box for a word of the text."""
    first = first_word(corpus, usual)
    word = known_or(corpus, inputs.text(tr("Word"), key, first), first)
    if corpus.is_counted and not corpus.counts.totals[corpus.find(word)]:
        raise WordlabError("“{word}” never stands near another word of this text. Try another word.", word=word)
    return word
