"""The words on which two runs disagree, beside how far two seeds of each do."""

from collections.abc import Sequence
from contextlib import suppress

import streamlit as st

from wordlab.engine.analysis import compare
from wordlab.engine.analysis.distribution import BANDS
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.errors import WordlabError

from ..charts.compare import overlap_chart
from ..charts.look import COLOURS, Pen
from ..controls import inputs
from ..controls.run_picker import Shown, credit
from ..controls.seeds import finished_seeds, offer_seeds
from ..display.figure import draw
from ..display.tables import table_buttons
from ..display.text import caption, friendly, heading, word_line
from ..shell.visit import change
from .choices import two_of


def disagreement(runs: Sequence[Shown], snapshots: Sequence[Snapshot]) -> None:
    one, other = two_of(runs)
    found = compare.disagreement(snapshots[one], snapshots[other], snapshots)
    left, right = st.columns(2, gap="large")
    with left:
        heading(f"How many of a word's {found.first.shape[1]} neighbours are the same")
        series = [(Pen(f"{runs[one].label} against {runs[other].label}", COLOURS[2]), found.band_means())]
        places = list(dict.fromkeys((one, other)))
        sides = finished_seeds([runs[at] for at in places])
        for at, side in zip(places, sides, strict=True):
            for twin in side[1:2]:
                with suppress(WordlabError):
                    noise = compare.disagreement(snapshots[at], Snapshot.of(twin, kind=snapshots[at].kind), snapshots)
                    series.append((Pen(f"Two seeds of {runs[at].label}", runs[at].pen.colour), noise.band_means()))
        basis = f"This is on all {len(found.shared):,} words that the runs share."
        if len(found.places) < len(found.shared):
            basis = (
                f"This is on a sample: {len(found.places):,} of the {len(found.shared):,} words that the runs share."
            )
        about = f"{basis} Two seeds of one model disagree too. Only a gap beyond theirs is a difference between models."
        draw(overlap_chart(series), "overlap", about=about)
        caption(about)
        offer_seeds([runs[at] for at in places], sides)
    credit([runs[one], runs[other]])
    with right, friendly():
        least = _least_agreed(found, basis)
        word = inputs.text("Ask about any word", "clicked", placeholder=least) or least
        lists = compare.neighbours_in_each(word, [snapshots[one], snapshots[other]], snapshots)
        heading(f"Neighbours of “{word}”: {len(set(lists[0]) & set(lists[1]))} of {len(lists[0])} are the same")
        for at, neighbours in zip((one, other), lists, strict=True):
            word_line(runs[at].label, neighbours, runs[at].pen.colour)


def _least_agreed(found: compare.Disagreement, basis: str) -> str:
    """Draws the list, and gives its first word."""
    is_sample = len(found.places) < len(found.shared)
    heading("The sample's words, least agreed first" if is_sample else "Words, least agreed first")
    bands = {at: name.capitalize() for at, name in enumerate(BANDS)}
    band = inputs.switch("Frequency", "band_of", bands, label_visibility="collapsed")
    order = found.least_agreed(band)
    words = [found.shared[found.places[at]] for at in order]
    shares = [f"{found.overlaps[at]:.0%}" for at in order]
    key = f"words-{band}"

    def click() -> None:
        change(clicked=next((words[row] for row, _ in st.session_state[key].selection.cells if row < len(words)), ""))

    listed = {"Word (click a row)": words, "In common": shares}
    st.dataframe(listed, height=180, hide_index=True, on_select=click, selection_mode="single-cell", key=key)
    table_buttons("disagreement", [("Word", "In common"), *zip(words, shares, strict=True)], basis)
    return words[0] if words else found.shared[0]
