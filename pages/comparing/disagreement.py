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
from ..widgets import link
from ..widgets.figure import draw
from ..widgets.run_picker import Shown
from ..widgets.seeds import finished_seeds, offer_seeds
from ..widgets.tables import table_buttons
from ..widgets.text import caption, heading, word_line
from .choices import two_of


def disagreement(runs: Sequence[Shown], views: Sequence[Snapshot]) -> None:
    one, other = two_of(runs)
    found = compare.disagreement(views[one], views[other], views)
    left, right = st.columns(2, gap="large")
    with left:
        heading(f"How many of a word's {found.first.shape[1]} neighbours are the same")
        series = [(Pen(f"{runs[one].label} against {runs[other].label}", COLOURS[2]), found.band_means())]
        for at in dict.fromkeys((one, other)):
            for twin in finished_seeds(runs[at].run)[1:2]:
                with suppress(WordlabError):
                    noise = compare.disagreement(views[at], Snapshot.of(twin, kind=views[at].kind), views)
                    series.append((Pen(f"Two seeds of {runs[at].label}", runs[at].pen.colour), noise.band_means()))
        draw(overlap_chart(series), "overlap")
        caption("Two seeds of one model disagree too. Only a gap beyond theirs is a difference between the models.")
        offer_seeds([runs[one], runs[other]])
    with right:
        _least_agreed(found, runs[one], runs[other])


def _least_agreed(found: compare.Disagreement, first: Shown, second: Shown) -> None:
    heading("Words, least agreed first")
    bands = {at: name.capitalize() for at, name in enumerate(BANDS)}
    band = link.switch("Frequency", "band_of", bands, 1, label_visibility="collapsed")
    places = {found.shared[found.places[at]]: at for at in found.least_agreed(band)}
    shares, key, kept = [f"{found.overlaps[at]:.0%}" for at in places.values()], f"words-{band}", link.kept()

    def click() -> None:
        kept["clicked"] = [list(places)[row] for row, _ in st.session_state[key].selection.cells if row < len(places)]

    listed = {"Word (click a row)": list(places), "In common": shares}
    st.dataframe(listed, height=250, hide_index=True, on_select=click, selection_mode="single-cell", key=key)
    table_buttons("disagreement", [("Word", "In common"), *zip(places, shares, strict=True)])
    for word in ([word for word in link.selection("clicked") if word in places] or list(places))[:1]:
        heading(f"Neighbours of “{word}”")
        for each, lists in ((first, found.first), (second, found.second)):
            word_line(each.label, [found.shared[near] for near in lists[places[word]]], each.pen.colour)
