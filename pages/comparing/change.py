"""Change: which words two texts use differently."""

from collections.abc import Sequence

import streamlit as st

from wordlab.engine.analysis import drift
from wordlab.engine.analysis.ratios import top_company
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.analysis.words import neighbours
from wordlab.engine.corpus.corpus import load_corpus
from wordlab.engine.models import make_model
from wordlab.engine.phrases import phrase, with_commas
from wordlab.engine.storage.manifest import ACTIVE

from ..charts.bias import drift_chart
from ..controls import actions, inputs
from ..controls.run_picker import READING, Shown, select, start
from ..display import tasks
from ..display.figure import draw
from ..display.passages import pin_passages, show_passages
from ..display.tables import table
from ..display.text import caption, heading, lead, note, word_line
from ..language import tr, translated
from ..shell.visitor import workspace
from .choices import two_of

_ERAS = ("sotu-early", "sotu-modern")
_LISTED = 300


def changed_words(runs: Sequence[Shown], snapshots: Sequence[Snapshot]) -> None:
    texts = [each.run.manifest.fingerprint for each in runs]
    if len(set(texts)) < 2:
        note(
            phrase(
                "This view finds the words that two texts use differently, so it needs a run on each. To split a table "
                "of your own in two, filter its rows where you upload it."
            )
        )
        actions.submit(
            phrase("Train on the early and the modern State of the Union"), _train_eras, READING, type="primary"
        )
        return
    one, other = two_of(runs, next(at for at, text in enumerate(texts) if text != texts[0]))
    if any(workspace().status(runs[at].run) in ACTIVE for at in (one, other)):
        caption(tr("The words that moved will appear once both runs have ended."))
        return
    doing = phrase("Training on two random halves of the pooled text, to see how far words drift by chance")
    found = tasks.result_of("drift", doing, drift.drift, snapshots[one], snapshots[other])
    headline = translated(drift.headline(found, snapshots[one].corpus.title, snapshots[other].corpus.title))
    lead(headline)
    every = found
    found = drift.of_content_words(every, snapshots[one].corpus)
    left, right = st.columns([2, 3], gap="large")
    with left:
        heading(tr("The clearest changes, among content words"))
        draw(drift_chart(found[:14]), "drift", about=headline)
    with right:
        _one_word([runs[one], runs[other]], [snapshots[one], snapshots[other]], [*found, *every])
    if runs[one].run.model.name != runs[other].run.model.name:
        caption(
            tr("These runs differ in their model too, which widens the drift by chance. One model on both is clearer.")
        )
    with st.expander(tr("More words")):
        heading(tr("Words that moved, the clearest first"))
        rows = [[each.word, f"{each.drift:.2f}", f"{each.noise:.2f}"] for each in found[:_LISTED]]
        table("drift", [tr("Word"), tr("Drift"), tr("As far as chance goes")], rows)


def _one_word(runs: Sequence[Shown], snapshots: Sequence[Snapshot], drifts: Sequence[drift.Drift]) -> None:
    titles = {
        each.word: tr(
            "{word}: drift {drift:.2f}, chance {noise:.2f}", word=each.word, drift=each.drift, noise=each.noise
        )
        for each in drifts
    }
    label = tr("Any word that both texts use at least {times} times", times=drift.FEWEST_SIGHTINGS)
    word = inputs.choose(label, "moved", titles, filter_mode="prefix")
    about = [titles[word]]
    rows = []
    for each, snapshot in zip(runs, snapshots, strict=True):
        where = tr("Near {word} in {text}", word=word, text=snapshot.corpus.title)
        near = dict(neighbours(snapshot, word, 6))
        word_line(where, near, each.pen.colour)
        about.append(tr("{label}: {value}", label=where, value=with_commas(near)))
        rows += show_passages(snapshot.corpus, word, top_company(snapshot.corpus, word), 2)
    pin_passages(tr("How {word} changed", word=word), rows, "\n".join(about))


def _train_eras() -> None:
    select([run for name in _ERAS for run in start(load_corpus(name), [make_model("wordrank")])])
