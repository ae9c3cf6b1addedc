"""The analogy on the Words page, and better vectors for a text that cannot answer it."""

from collections.abc import Sequence

import streamlit as st

from wordlab.engine.analysis import words as geometry
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.phrases import phrase, with_commas
from wordlab.engine.transformer import hub

from ..controls import inputs
from ..controls.ready_made import WIKIPEDIA, offer_transformer, offer_wikipedia
from ..controls.run_picker import Shown, example_words
from ..display.text import caption, lead, note
from ..language import tr
from .answers import answers_of, word_lists


def analogy(runs: Sequence[Shown], snapshots: Sequence[Snapshot]) -> None:
    boxes = st.columns([2, 1])
    with boxes[0]:
        usual = example_words(runs, "analogy")
        three = inputs.words(tr("Analogy: a is to b as c is to …"), "analogy", usual, tidy=geometry.analogy_terms)
    with boxes[1]:
        expected = inputs.text(tr("Expected answer"), "expected", placeholder=tr("optional"))
    is_too_small = False
    if len(three) == 3:
        places = _answer(runs, snapshots, three, expected)
        is_too_small = _judge_texts(runs, [*three, expected] if expected else three, places)
    else:
        note(tr("Type three different words, such as: man, king, woman."))
    _offer_more(runs, is_too_small)


def _answer(runs: Sequence[Shown], snapshots: Sequence[Snapshot], three: list[str], expected: str) -> dict[str, int]:
    """Gives the expected word's place among each run's answers."""
    a, b, c = three
    title = tr("{a} is to {b} as {c} is to …", a=a, b=b, c=c)
    lists = st.container()
    places = {}
    finding = ""
    if expected:
        able = [at for at, snapshot in enumerate(snapshots) if not geometry.known(snapshot.corpus, three)[1]]
        places = answers_of(
            [runs[at] for at in able],
            [snapshots[at] for at in able],
            lambda snapshot: geometry.place_of_answer(snapshot, a, b, c, expected),
        )
    if places:
        each = [phrase("{place:,} for {model}", place=place, model=label) for label, place in places.items()]
        finding = tr("“{word}” comes in place: {places}.", word=expected, places=with_commas(each))
        lead(finding)
    with lists:
        word_lists(title, "analogy", runs, snapshots, lambda snapshot: geometry.analogy(snapshot, a, b, c, 5), finding)
    caption(
        tr(
            "The answers are nearest to “{b}” − “{a}” + “{c}”. Those three are left out, or they would often win.",
            a=a,
            b=b,
            c=c,
        )
    )
    return places


def _judge_texts(runs: Sequence[Shown], asked: Sequence[str], places: dict[str, int]) -> bool:
    """Says how often each text has an analogy's words. True if that is too seldom, and no model got it right."""
    texts = {each.run.manifest.fingerprint: each.run.corpus for each in runs if each.run.has_text}
    answered = {each.run.manifest.fingerprint for each in runs if places.get(each.label) == 1}
    is_too_small = False
    for fingerprint, corpus in texts.items():
        counts = with_commas(
            phrase("“{word}” {count:,}×", word=word, count=geometry.occurrences(corpus, word)) for word in asked
        )
        if fingerprint not in answered and geometry.is_too_small(corpus, asked):
            is_too_small = True
            told = tr(
                "{text} is too small to trust on this question. A good vector needs hundreds of uses of its word, and "
                "this text has {counts}.",
                text=corpus.title,
                counts=counts,
            )
            note(told)
        else:
            caption(tr("{text} has {counts}.", text=corpus.title, counts=counts))
    return is_too_small


def _offer_more(runs: Sequence[Shown], is_too_small: bool) -> None:
    """We have no large Chinese text to train on, so ready-made vectors are always on offer for Chinese."""
    on_show = {each.run.manifest.corpus_origin for each in runs}
    model = hub.model_for(runs[0].run.corpus)
    is_missing = hub.PREFIX + model not in on_show
    if model == hub.MULTILINGUAL:
        label = phrase("Add ready-made vectors ({size} MB)", size=hub.MEGABYTES[model])
        if is_missing and offer_transformer(label, model):
            st.rerun()
    elif is_too_small:
        with st.container(horizontal=True):
            if is_missing and offer_transformer(phrase("Add ready-made vectors")):
                st.rerun()
            if WIKIPEDIA not in on_show and offer_wikipedia():
                st.rerun()
