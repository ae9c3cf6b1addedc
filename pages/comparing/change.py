"""Change: which words two texts use differently."""

from collections.abc import Sequence

import streamlit as st

from wordlab.engine.analysis import drift
from wordlab.engine.analysis.ratios import top_company
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.analysis.words import neighbours
from wordlab.engine.corpus.corpus import load_corpus
from wordlab.engine.models import make_model
from wordlab.engine.storage.manifest import ACTIVE

from ..charts.bias import drift_chart
from ..controls import actions, inputs
from ..controls.run_picker import READING, Shown, select, start
from ..display import tasks
from ..display.figure import draw
from ..display.passages import pin_passages, show_passages
from ..display.tables import table
from ..display.text import caption, heading, lead, note, word_line
from ..shell.visitor import workspace
from .choices import two_of

_ERAS = ("sotu-early", "sotu-modern")
_LISTED = 300


def changed_words(runs: Sequence[Shown], snapshots: Sequence[Snapshot]) -> None:
    texts = [each.run.manifest.fingerprint for each in runs]
    if len(set(texts)) < 2:
        note(
            "This view finds the words that two texts use differently, so it needs a run on each. To split a table of "
            "your own in two, filter its rows where you upload it."
        )
        actions.submit("Train on the early and the modern State of the Union", _train_eras, READING, type="primary")
        return
    one, other = two_of(runs, next(at for at, text in enumerate(texts) if text != texts[0]))
    if any(workspace().status(runs[at].run) in ACTIVE for at in (one, other)):
        caption("The words that moved will appear once both runs have ended.")
        return
    doing = "Training on two random halves of the pooled text, to see how far words drift by chance"
    found = tasks.result_of("drift", doing, drift.drift, snapshots[one], snapshots[other])
    headline = drift.headline(found, snapshots[one].corpus.title, snapshots[other].corpus.title)
    lead(headline)
    every = found
    found = drift.of_content_words(every, snapshots[one].corpus)
    left, right = st.columns([2, 3], gap="large")
    with left:
        heading("The clearest changes, among content words")
        draw(drift_chart(found[:14]), "drift", about=headline)
    with right:
        _one_word([runs[one], runs[other]], [snapshots[one], snapshots[other]], [*found, *every])
    if runs[one].run.model.name != runs[other].run.model.name:
        caption("These runs differ in their model too, which widens the drift by chance. One model on both is clearer.")
    with st.expander("More words"):
        heading("Words that moved, the clearest first")
        rows = [[each.word, f"{each.drift:.2f}", f"{each.noise:.2f}"] for each in found[:_LISTED]]
        table("drift", ["Word", "Drift", "As far as chance goes"], rows)


def _one_word(runs: Sequence[Shown], snapshots: Sequence[Snapshot], drifts: Sequence[drift.Drift]) -> None:
    titles = {each.word: f"{each.word}: drift {each.drift:.2f}, chance {each.noise:.2f}" for each in drifts}
    label = f"Any word that both texts use at least {drift.FEWEST_SIGHTINGS} times"
    word = inputs.choose(label, "moved", titles, filter_mode="prefix")
    about = [f"{titles[word]}."]
    rows = []
    for each, snapshot in zip(runs, snapshots, strict=True):
        where = f"Near {word} in {snapshot.corpus.title}"
        near = dict(neighbours(snapshot, word, 6))
        word_line(where, near, each.pen.colour)
        about.append(f"{where}: {', '.join(near)}.")
        rows += show_passages(snapshot.corpus, word, top_company(snapshot.corpus, word), 2)
    pin_passages(f"How {word} changed", rows, "\n".join(about))


def _train_eras() -> None:
    select([run for name in _ERAS for run in start(load_corpus(name), [make_model("wordrank")])])
