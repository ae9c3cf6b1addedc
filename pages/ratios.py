"""Ratios: P_ik / P_jk from the counts, beside what each model makes of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from wordlab.engine.analysis import ratios
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.corpus.examples import examples
from wordlab.engine.errors import WordlabError
from wordlab.engine.phrases import phrase, sentences
from wordlab.pages.charts.ratios import probe_scatter, ratio_chart
from wordlab.pages.controls import inputs
from wordlab.pages.controls.run_picker import Shown, known_or
from wordlab.pages.display.figure import draw
from wordlab.pages.display.passages import pin_passages, show_passages
from wordlab.pages.display.text import caption, friendly, heading
from wordlab.pages.language import tr, translated
from wordlab.pages.probing.ratio_table import ratio_table
from wordlab.pages.shell.views import VectorsView
from wordlab.pages.workbench.on_show import pick_runs

_FEW = phrase(
    "⚠ marks a ratio that cannot be trusted, because one of its pairs occurs fewer than {few} times.", few=ratios.FEW
)


@dataclass(frozen=True)
class RatiosView(VectorsView):
    i: str | None = None
    j: str | None = None
    probes: str | None = None
    of: str | None = None  # the word whose passages are shown
    behind: str | None = None  # and the probe


def show(view: RatiosView) -> None:
    top = st.columns([5, 1.2, 1.2, 3])
    runs = pick_runs(tr("This page shows the ratios of probabilities from which GloVe is derived."), top[0])
    if not (runs := [each for each in runs if each.run.has_text]):
        raise WordlabError("Imported vectors come with no text to count. Choose a run that was trained here.")
    corpus = runs[0].run.corpus
    pair = examples(corpus, "pair")
    with top[1]:
        i = inputs.text(tr("Word i"), "i", pair[0])
    with top[2]:
        j = inputs.text(tr("Word j"), "j", pair[1])
    with top[3]:
        typed = inputs.words(
            tr("Probes k"),
            "probes",
            examples(corpus, "probes") if [i, j] == pair else [],
            placeholder=tr("Suggested; or type your own"),
        )
    i, j = (known_or(corpus, word, usual) for word, usual in zip((i, j), pair, strict=True))
    probes = {}
    for word in typed:
        with friendly():
            probes[corpus.words[corpus.find(word)]] = ""
    if not typed:
        suggested = ratios.suggest_probes(corpus.whole, i, j)
        names = {
            "with i": tr("with {word}", word=i),
            "with j": tr("with {word}", word=j),
            "both": tr("with both"),
            "neither": tr("with neither"),
        }
        probes = {word: names[kind] for kind, words in suggested.items() for word in words}
    same = [each for each in runs if each.run.corpus.whole.key == corpus.whole.key and each.run.model.has_contexts]
    left, right = st.columns(2, gap="large")
    with left:
        heading(tr("P(k | {i}) / P(k | {j}): which probes tell them apart", i=i, j=j))
        about = translated(sentences(phrase("These are counted in {text}.", text=corpus.title), _FEW))
        draw(ratio_chart(corpus, [(e.pen, e.snapshot()) for e in same], i, j, list(probes)), "ratio-bars", about=about)
        caption(sentences(about, phrase("A model that fits counts implies a ratio too. WordRank's ranks are below.")))
        for each in runs:
            if not each.run.model.has_contexts:
                caption(tr("{model} is left out, because it has no context scores.", model=each.label))
            elif each not in same:
                caption(tr("{model} is left out, because it has other counts.", model=each.label))
    with right, friendly():
        heading(tr("The passages behind a count"))
        with st.container(horizontal=True):
            word = inputs.choose(tr("Word"), "of", list(dict.fromkeys([i, j])))
            probe = inputs.choose(tr("Probe"), "behind", list(probes) or [j])
        title = tr("Passages of {word} with {probe}", word=word, probe=probe)
        pin_passages(title, show_passages(corpus, word, probe, 5))
    heading(tr("The counts behind the ratios of {i} to {j}", i=i, j=j))
    table_and_notes(corpus, same, i, j, probes)
    words, p_i, p_j = ratios.all_probes(corpus.whole, i, j, keep=list(probes))
    heading(tr("All probes"))
    if words:
        draw(probe_scatter(i, j, words, p_i, p_j, list(probes)), "probes")
    caption(
        tr(
            "The {count:,} commonest probes that occur with both. Far from the line, they tell the two apart.",
            count=len(words),
        )
    )


def table_and_notes(corpus: Corpus, same: Sequence[Shown], i: str, j: str, probes: dict[str, str]) -> None:
    if probes:
        ratio_table(
            corpus.whole, i, j, probes, [(each.label, each.run.model, each.snapshot().vectors) for each in same]
        )
    counted = phrase(
        "These are counted over all of {text}. X adds up the times that two words stood near each other, and nearer "
        "counts for more.",
        text=corpus.title,
    )
    caption(sentences(counted, _FEW, phrase("Rank 0 is best. The models saw only the training share.")))


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
