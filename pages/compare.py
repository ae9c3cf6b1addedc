"""Compare: a verdict, quality against time, where two runs disagree, and how two texts differ."""

import streamlit as st
from wordlab.engine.analysis import compare
from wordlab.pages.comparing.change import change
from wordlab.pages.comparing.disagreement import disagreement
from wordlab.pages.comparing.race import against_time
from wordlab.pages.comparing.verdict import scores
from wordlab.pages.widgets import link
from wordlab.pages.widgets.run_picker import vector_kind
from wordlab.pages.widgets.text import note
from wordlab.pages.workbench.on_show import pick_runs

LINK_KEYS = ("compare", "test", "race", "a", "b", "band_of", "clicked", "moved")
VIEWS = {"scores": "Verdict", "time": "Against time", "words": "Disagreement", "change": "Change"}


def show() -> None:
    top = st.columns([4.2, 4, 1.8], vertical_alignment="bottom")
    runs = pick_runs("This page scores runs against each other, and finds the words on which they disagree.", top[0])
    has_two_texts = len({each.run.manifest.fingerprint for each in runs if each.run.has_text}) > 1
    with top[1]:
        view = link.switch("View", "compare", VIEWS, "change" if has_two_texts else "scores")
    with top[2]:
        kind = vector_kind()
    if view != "change" and (differences := compare.caveats([each.run for each in runs])):
        note(f"{' '.join(differences)} They answer the same questions, among the words that they share.")
    draw = {"scores": scores, "time": against_time, "words": disagreement, "change": change}[view]
    draw(runs, [each.view(kind=kind) for each in runs])


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
