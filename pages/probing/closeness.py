"""How close two words are, on the Words page, and the contexts that explain it."""

from collections.abc import Sequence

import streamlit as st

from wordlab.engine.analysis import ratios
from wordlab.engine.analysis import words as geometry
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.errors import WordlabError

from ..controls import inputs
from ..controls.run_picker import Shown, example_words
from ..display.passages import pin_passages, show_passages
from ..display.tables import table
from ..display.text import caption, heading
from ..language import tr
from ..shell.visit import change, visit
from .answers import answers_of

_FIRST_CONTEXT = "*"  # a link that names a pair, and no context, means the two words together


def two_words(runs: Sequence[Shown], snapshots: Sequence[Snapshot], word: str) -> None:
    heading(tr("How close are two words?"))
    usual = [word, *geometry.shared_neighbours(snapshots, word, 1)]
    usual = usual if len(usual) == 2 else example_words(runs, "pair")
    left, right = st.columns([2, 3], gap="large")
    with left:
        pair = inputs.words(tr("Two words"), "pair", usual, then=lambda: change(why=_FIRST_CONTEXT))
    if len(pair) not in (1, 2):
        raise WordlabError("Type two words, with a comma between them.")
    i = pair[0]
    j = pair[-1]
    about = tr(
        "A cosine of 1 means the same direction, and 0 unrelated. Models differ in their usual cosine, so we call two "
        "words close if one is among the other's nearest 1% of words, or its first five neighbours."
    )
    with right:
        found = answers_of(runs, snapshots, lambda snapshot: geometry.closeness(snapshot, i, j))
        if found:
            header = [tr("Model"), tr("Cosine"), tr("Place among neighbours"), tr("Close?")]
            table("cosines", header, [_row(label, each) for label, each in found.items()], about)
    with left:
        caption(about)
    texts = {each.label: each.run.corpus for each in runs if each.run.has_text and each.label in found}
    if texts:
        close = [corpus for label, corpus in texts.items() if found[label].is_close]
        corpus = (close or list(texts.values()))[-1]
        i, j = (corpus.words[corpus.find(each)] for each in (i, j))
        _explain(corpus, i, j, is_close=bool(close))


def _row(label: str, found: geometry.Closeness) -> list[str]:
    place = tr("{place:,} of {among:,}", place=found.place, among=found.among)
    return [label, f"{found.cosine:.2f}", place, tr("Yes") if found.is_close else tr("No")]


def _explain(corpus: Corpus, i: str, j: str, is_close: bool) -> None:
    """From the text: the contexts that two words share, or else those that set them apart."""
    if is_close:
        question = tr("Why are “{i}” and “{j}” close in {text}?", i=i, j=j, text=corpus.title)
    else:
        question = tr("Why are “{i}” and “{j}” not close in {text}?", i=i, j=j, text=corpus.title)
    heading(question, small=True)
    left, right = st.columns([2, 3], gap="large")
    with left:
        contexts = _shared_contexts(corpus, i, j) if is_close else _different_contexts(corpus, i, j)
    with right:
        view = visit().view
        choices = {each: tr("Each with “{context}”", context=each) for each in contexts}
        choices[""] = tr("The two words together")
        context = inputs.choose(tr("Passages"), "why", choices, "" if view.pair and view.why is None else None)
        pairs = ((i, context), (j, context)) if context else ((i, j),)
        found = [row for one, other in pairs for row in show_passages(corpus, one, other, 3 if context else 8)]
        pin_passages(question, found)


def _shared_contexts(corpus: Corpus, i: str, j: str) -> list[str]:
    shared = ratios.shared_contexts(corpus.whole, i, j)
    header = [tr("Shared context"), tr("Weight"), tr("With {word}", word=i), tr("With {word}", word=j)]
    rows = [[each.context, f"{each.share:.1%}", f"{each.n_ik:,}×", f"{each.n_jk:,}×"] for each in shared]
    about = tr(
        "Vectors are close when their words have the same contexts. These stand near both far more than by chance."
    )
    table("shared contexts", header, rows, about)
    caption(about)
    return [each.context for each in shared]


def _different_contexts(corpus: Corpus, i: str, j: str) -> list[str]:
    probes = ratios.suggest_probes(corpus.whole, i, j, 4)
    apart = ratios.ratios(corpus.whole, i, j, probes["with i"] + probes["with j"])
    header = [tr("Context"), tr("With {word}", word=i), tr("With {word}", word=j)]
    rows = [[each.probe, f"{each.n_ik:,}×", f"{each.n_jk:,}×"] for each in apart]
    about = tr(
        "The two words have different contexts. Each of these stands near one of them far more than near the other."
    )
    table("different contexts", header, rows, about)
    caption(about)
    return [each.probe for each in apart]
