"""Train: the workbench. Move a slider, and both models answer."""

import streamlit as st
from wordlab.engine.corpus.catalogue import catalogue
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.corpus.options import CorpusOptions
from wordlab.engine.storage.manifest import ACTIVE
from wordlab.engine.storage.run import Run
from wordlab.engine.workbench.tries import RANK
from wordlab.pages.charts.training import measure_chart
from wordlab.pages.shell.visit import visit
from wordlab.pages.shell.visitor import workspace
from wordlab.pages.widgets import actions, link
from wordlab.pages.widgets.corpus_picker import load
from wordlab.pages.widgets.progress import until
from wordlab.pages.widgets.run_picker import READING, current_runs, offer_missing, run_list, shown
from wordlab.pages.widgets.text import caption, friendly, note
from wordlab.pages.workbench import previews, saved
from wordlab.pages.workbench.controls import Controls, Setup

LINK_KEYS = ("paused", "measure", "showing", "range")
_ABOUT = "Two models learn word vectors from the same text: GloVe fits its counts, and WordRank ranks its contexts."


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="bench-head"):
        st.html(f'<h1 class="wl-heading">{_ABOUT}</h1>')
        mode = st.container(width="content")
    left, right = st.columns([7, 18], gap="medium")
    with right:
        top = st.container()
    with left, st.container(gap="small", key="controls"):
        controls = Controls(top)
        setup = controls.setup
        with controls.buttons:
            actions.submit(
                "Train in full",
                lambda: saved.train_in_full(corpus_of(setup), list(setup.models.values()), setup.is_paused),
                READING,
                type="primary",
                disabled=not (setup.models and setup.is_valid),
                help="Train these settings on the whole vocabulary, and save the runs",
            )
        controls.finish()
    active = own_active()
    with mode:
        showing = what_to_show(setup, active)
    with right, friendly():
        if showing == "runs":
            show_runs(setup)
        else:
            show_previews(setup, active)


def corpus_of(setup: Setup) -> Corpus:
    return load(setup.source, CorpusOptions.of(setup.options))


def own_active() -> list[Run]:
    return [
        run for run in workspace().runs()[0] if workspace().status(run) in ACTIVE and workspace().rights(run).delete
    ]


def what_to_show(setup: Setup, active: list[Run]) -> str:
    """Saved runs once there are some to follow, and previews again as soon as a setting changes."""
    kept, settings = link.kept(), (link.kept().get("corpus"), setup.options, setup.models)
    if kept.get("settings_drawn") not in (None, settings):
        kept["showing"] = "preview"
    kept["settings_drawn"] = settings
    is_following = "run" in kept or link.opened("run") or link.opened("recipe")
    usual = "runs" if is_following or active else "preview"
    choices = {"preview": "Preview", "runs": "Saved runs"}
    return link.switch("Show", "showing", choices, usual, label_visibility="collapsed")


def show_runs(setup: Setup) -> None:
    for work in ("preview", "noise"):  # the runs need the cores
        visit().stop_tasks(work)
    visible = workspace().runs()[0]
    chosen = current_runs(visible)
    if not offer_missing() and not chosen:
        note("Choose a run below." if visible else "There are no runs yet. Press Train in full to make some.")
    with friendly():
        if trained := [each for each in shown(chosen) if each.run.has_text]:
            saved.show_runs(trained, setup)
    if len(trained) < len(chosen):
        caption("Imported vectors have no training to show. See them on Words or Map.")
    if visible:
        run_list(visible, chosen)


def show_previews(setup: Setup, active: list[Run]) -> None:
    for key in ("run", "recipe"):
        link.publish(key, [])
    problems, waiting = st.container(), st.empty()
    if not previews.bench().now:
        with waiting.container():
            first_screen()
    with st.container(key="bench-status"):
        status = st.empty()
    with problems, friendly():
        if not setup.models and setup.is_valid:
            note("Tick a model, on the left.")
        elif setup.is_valid and is_at_hand(setup):
            corpus = corpus_of(setup)
            for warning in corpus.warnings[:3]:
                note(warning, "warning")
            previews.make_try(corpus, setup.models, status)
    waiting.empty()
    previews.show_try(st.container(horizontal=True, vertical_alignment="center", gap="small", key="bench-controls"))
    now = previews.bench().now
    if setup.range and setup.is_valid and now and now.models == setup.models:
        previews.show_range(setup.range, now.corpus, now.models)
    if active:
        with status.container():
            until(
                lambda: all(workspace().status(run) not in ACTIVE for run in active),
                lambda: caption("Your full training is under Saved runs."),
                3,
            )


def first_screen() -> None:
    """What stands in until there is a first result. Its empty chart makes the browser fetch plotly meanwhile."""
    note(
        "Reading the text, and training both models for a moment. Here will be a map of the words that each one "
        "learns, and how well each ranks the contexts that really occur."
    )
    st.plotly_chart(measure_chart([], RANK, "Rank of held-out contexts"), config={"displayModeBar": False})


def is_at_hand(setup: Setup) -> bool:
    """Nothing is downloaded without a click."""
    if isinstance(setup.source, str) and not catalogue()[setup.source].at_hand:
        return st.button("Download this text", type="primary")
    return True


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
