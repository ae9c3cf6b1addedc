"""Compare: a verdict, quality against time, where two runs disagree, and how two texts differ."""

from dataclasses import dataclass

import streamlit as st

from wordlab.engine.analysis import compare
from wordlab.engine.phrases import phrase, sentences
from wordlab.pages.comparing.change import changed_words
from wordlab.pages.comparing.disagreement import disagreement
from wordlab.pages.comparing.race import against_time
from wordlab.pages.comparing.verdict import scores
from wordlab.pages.controls import inputs
from wordlab.pages.controls.run_picker import vector_kind
from wordlab.pages.display.text import note
from wordlab.pages.language import tr
from wordlab.pages.shell.views import VectorsView
from wordlab.pages.workbench.on_show import pick_runs

PARTS = {
    "scores": phrase("Verdict"),
    "time": phrase("Against time"),
    "words": phrase("Disagreement"),
    "change": phrase("Change"),
}


@dataclass(frozen=True)
class CompareView(VectorsView):
    compare: str | None = None  # which part of the page
    a: int = 0  # the places of the two runs, when more are on show
    b: int | None = None
    questions: str = ""  # the name under which the server holds the visitor's own test sets
    test: str | None = None
    race: str | None = None
    band_of: int = 1
    clicked: str = ""  # the word whose neighbours are compared
    moved: str | None = None


def show(view: CompareView) -> None:
    top = st.columns([4.2, 4, 1.8], vertical_alignment="bottom")
    runs = pick_runs(
        phrase("This page scores runs against each other, and finds the words on which they disagree."), top[0]
    )
    has_two_texts = len({each.run.manifest.fingerprint for each in runs if each.run.has_text}) > 1
    with top[1]:
        part = inputs.switch(tr("View"), "compare", PARTS, "change" if has_two_texts else "scores")
    with top[2]:
        kind = vector_kind()
    if part != "change" and (differences := compare.caveats([each.run for each in runs])):
        note(sentences(*differences, phrase("They answer the same questions, among the words that they share.")))
    draw = {"scores": scores, "time": against_time, "words": disagreement, "change": changed_words}[part]
    draw(runs, [each.snapshot(kind=kind) for each in runs])


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
