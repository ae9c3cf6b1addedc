"""The words on which two runs disagree, beside how far two seeds of each do."""

from collections.abc import Sequence
from contextlib import suppress

import streamlit as st

from wordlab.engine.analysis import compare
from wordlab.engine.analysis.distribution import BAND_TITLES
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.errors import WordlabError
from wordlab.engine.phrases import sentences

from ..charts.compare import overlap_chart
from ..charts.look import COLOURS, Pen
from ..controls import inputs
from ..controls.run_picker import Shown, credit
from ..controls.seeds import finished_seeds, offer_seeds
from ..display.figure import draw
from ..display.tables import table_buttons
from ..display.text import caption, friendly, heading, word_line
from ..language import tr, translated
from ..shell.visit import change
from .choices import two_of


def disagreement(runs: Sequence[Shown], snapshots: Sequence[Snapshot]) -> None:
    one, other = two_of(runs)
    found = compare.disagreement(snapshots[one], snapshots[other], snapshots)
    left, right = st.columns(2, gap="large")
    with left:
        heading(tr("How many of a word's {n} neighbours are the same", n=found.first.shape[1]))
        both = tr("{first} against {second}", first=runs[one].label, second=runs[other].label)
        series = [(Pen(both, COLOURS[2]), found.band_means())]
        places = list(dict.fromkeys((one, other)))
        sides = finished_seeds([runs[at] for at in places])
        for at, side in zip(places, sides, strict=True):
            for twin in side[1:2]:
                with suppress(WordlabError):
                    noise = compare.disagreement(snapshots[at], Snapshot.of(twin, kind=snapshots[at].kind), snapshots)
                    pen = Pen(tr("Two seeds of {run}", run=runs[at].label), runs[at].pen.colour)
                    series.append((pen, noise.band_means()))
        basis = _basis(found)
        advice = tr("Two seeds of one model disagree too. Only a gap beyond theirs is a difference between models.")
        about = translated(sentences(basis, advice))
        draw(overlap_chart(series), "overlap", about=about)
        caption(about)
        offer_seeds([runs[at] for at in places], sides)
    credit([runs[one], runs[other]])
    with right, friendly():
        least = _least_agreed(found, basis)
        word = inputs.text(tr("Ask about any word"), "clicked", placeholder=least) or least
        lists = compare.neighbours_in_each(word, [snapshots[one], snapshots[other]], snapshots)
        same = len(set(lists[0]) & set(lists[1]))
        heading(tr("Neighbours of “{word}”: {same} of {n} are the same", word=word, same=same, n=len(lists[0])))
        for at, neighbours in zip((one, other), lists, strict=True):
            word_line(runs[at].label, neighbours, runs[at].pen.colour)


def _basis(found: compare.Disagreement) -> str:
    shared = len(found.shared)
    if len(found.places) == shared:
        return tr("This is on all {shared:,} words that the runs share.", shared=shared)
    return tr(
        "This is on a sample: {n:,} of the {shared:,} words that the runs share.", n=len(found.places), shared=shared
    )


def _least_agreed(found: compare.Disagreement, basis: str) -> str:
    """Draws the list, and gives its first word."""
    is_sample = len(found.places) < len(found.shared)
    heading(tr("The sample's words, least agreed first") if is_sample else tr("Words, least agreed first"))
    bands = dict(enumerate(BAND_TITLES.values()))
    band = inputs.switch(tr("Frequency"), "band_of", bands, label_visibility="collapsed")
    order = found.least_agreed(band)
    words = [found.shared[found.places[at]] for at in order]
    shares = [f"{found.overlaps[at]:.0%}" for at in order]
    key = f"words-{band}"

    def click() -> None:
        change(clicked=next((words[row] for row, _ in st.session_state[key].selection.cells if row < len(words)), ""))

    listed = {tr("Word (click a row)"): words, tr("In common"): shares}
    st.dataframe(listed, height=180, hide_index=True, on_select=click, selection_mode="single-cell", key=key)
    table_buttons("disagreement", [(tr("Word"), tr("In common")), *zip(words, shares, strict=True)], basis)
    return words[0] if words else found.shared[0]
