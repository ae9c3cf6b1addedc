"""The Bias view of the Words page."""

from collections.abc import Mapping, Sequence

import streamlit as st

from wordlab.engine.analysis import bias
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.analysis.words import known
from wordlab.engine.phrases import phrase, sentences, with_commas
from wordlab.engine.storage.pins import Cell

from ..charts.bias import lean_chart
from ..controls import inputs
from ..controls.run_picker import Shown, credit
from ..controls.seeds import finished_seeds, offer_seeds
from ..display.figure import draw
from ..display.passages import pin_passages, show_passages
from ..display.tables import table
from ..display.text import caption, friendly, heading, note
from ..language import tr, translated
from ..shell.visit import change

CAUTION = phrase(
    "The starting lists are our own, written by a language model. A small text shows how its writers used a few words, "
    "and not what a society believes: a rare word's place is mostly chance, and other lists or another seed can change "
    "the result."
)
_EFFECT = phrase(
    "The effect is the gap between X's and Y's mean lean, in standard deviations. "
    "p is the share of ways to split these words that give as large a gap."
)
_LISTS = {
    "a": phrase("One end, A"),
    "b": phrase("The other end, B"),
    "x": phrase("Test words X"),
    "y": phrase("Test words Y"),
}


def bias_part(runs: Sequence[Shown], snapshots: Sequence[Snapshot], is_typed: bool) -> None:
    """`is_typed` says whether the visitor has changed our lists."""
    columns = st.columns([1.3, 1, 1, 1, 1])
    starters = bias.starters_for(runs[0].run.corpus)
    with columns[0]:
        titles = {name: name for name in starters}
        starter = inputs.choose(tr("Our starting lists"), "starter", titles, then=lambda: change(lists={}))
    usual = dict(zip("xyab", starters[starter], strict=True))
    lists = {}
    for column, (name, label) in zip(columns[1:], _LISTS.items(), strict=True):
        with column:
            lists[name] = inputs.words(label, f"bias.{name}", usual[name].split())
    if not is_typed and not all(known(each.corpus, words)[0] for each in snapshots for words in lists.values()):
        note(tr("This text lacks the words of our starting lists. Type four lists of its own words above."))
        return
    left, right = st.columns(2, gap="large")
    with left, friendly():
        _weat(runs, snapshots, lists, is_typed)
    with right, friendly():
        _skewed(runs, snapshots, lists["a"], lists["b"])
    caption(CAUTION)


def _spelled_out(lists: Mapping[str, Sequence[str]]) -> str:
    each = [
        phrase("{letter}: {words}.", letter=name.upper(), words=with_commas(words)) for name, words in lists.items()
    ]
    return translated(sentences(*each))


def _weat(runs: Sequence[Shown], snapshots: Sequence[Snapshot], lists: dict[str, list[str]], is_typed: bool) -> None:
    heading(tr("WEAT: does X lean to A more than Y does?"))
    rows = []
    leanings = []
    missing: dict[str, None] = {}
    sides = finished_seeds(runs)
    for each, snapshot, side in zip(runs, snapshots, sides, strict=True):
        seeds = [Snapshot.of(run, kind=snapshot.kind) for run in side]
        first, *others = (bias.weat(seed.corpus, seed.embedding, **lists) for seed in seeds)
        effects = [found.effect for found in (first, *others)]
        spread = tr("one seed")
        if others:
            spread = tr(
                "{low:.2f} to {high:.2f}, over {count} seeds", low=min(effects), high=max(effects), count=len(effects)
            )
        rows.append([each.label, f"{first.effect:.2f}", f"{first.p:.2g}" if first.p >= 1e-3 else "< 0.001", spread])
        missing |= dict.fromkeys(first.missing)
        leans = bias.leanings(snapshot.corpus, snapshot.embedding, lists["x"] + lists["y"], lists["a"], lists["b"])
        leanings.append((each.pen, leans))
    tested = _spelled_out(lists)
    header = ["", tr("Effect, for its own seed"), "p", tr("Effect by seed")]
    table("weat", header, rows, f"{tested}\n{translated(_EFFECT)}")
    if missing:
        told = tr("These are missing from a vocabulary, and are left out: {words}.", words=with_commas(missing))
        note(told, "warning" if is_typed else "info")
    credit(runs)
    in_x = known(snapshots[0].corpus, lists["x"])[0]
    draw(lean_chart(leanings, in_x, lists["a"][0], lists["b"][0]), "leanings", about=tested)
    caption(sentences(_EFFECT, tested))
    offer_seeds(runs, sides)


def _skewed(runs: Sequence[Shown], snapshots: Sequence[Snapshot], a: Sequence[str], b: Sequence[str]) -> None:
    heading(tr("The most skewed content words, and how often each occurs"))
    header = []
    columns = []
    listed: dict[str, Sequence[str]] = {}
    for each, snapshot in zip(runs, snapshots, strict=True):
        corpus = snapshot.corpus
        ends = bias.most_skewed(corpus, snapshot.embedding, a, b, 6, each.run.has_text)
        for name, end, words in zip("AB", (a, b), ends, strict=True):
            header.append(tr("{model}: to {end}", model=each.label, end=name))
            counts = [f"{corpus.tokens.frequency[corpus.index[w]]:,}×" if each.run.has_text else "" for w, _ in words]
            columns.append([Cell(word, count) for (word, _), count in zip(words, counts, strict=True)])
            listed |= {word: end for word, _ in words}
    table("skewed words", header, zip(*columns, strict=False), _spelled_out({"a": a, "b": b}))
    caption(tr("Not all is bias: a common word can lean to the commoner list, above all in GloVe."))
    if listed and (texts := [each.run.corpus for each in runs if each.run.has_text]):
        in_text = [word for word in listed if word in texts[0].index]
        clearest = max(in_text, key=lambda word: bias.kept_company(texts[0], word, listed[word]), default=None)
        word = inputs.choose(tr("Trace a word to its passages"), "trace", list(listed), clearest)
        found = show_passages(texts[0], word, bias.commonest_partner(texts[0], word, listed[word]), 5)
        pin_passages(tr("Where the lean of {word} comes from", word=word), found)
