"""Train: the workbench. Move a slider, and both models answer."""

from contextlib import suppress
from functools import partial

import streamlit as st

from wordlab.engine.errors import WordlabError
from wordlab.engine.phrases import phrase
from wordlab.engine.service.task import Task
from wordlab.engine.training.devices import unusable_card
from wordlab.engine.workbench.tries import RANK
from wordlab.pages.charts.training import measure_chart
from wordlab.pages.controls import actions, inputs
from wordlab.pages.controls.run_picker import (
    READING,
    choose_runs,
    chosen_runs,
    offer_missing,
    own_active,
    run_list,
    settle_runs,
    shows_try,
    usual_runs,
)
from wordlab.pages.display.text import caption, friendly, note
from wordlab.pages.language import tr, translated
from wordlab.pages.lessons.glossary import glossed
from wordlab.pages.shell.routes import page
from wordlab.pages.shell.views import TRY
from wordlab.pages.shell.visit import change, visit, write_address
from wordlab.pages.shell.visitor import workspace
from wordlab.pages.workbench import saved, tries
from wordlab.pages.workbench.controls import Controls
from wordlab.pages.workbench.native_text import offer_native_text, was_just_taken
from wordlab.pages.workbench.setup import Setup, read_setup
from wordlab.pages.workbench.view import TrainView

_ABOUT = phrase("Two models read a text and give each word a list of numbers: its word vector.")
_SHOWING = {TRY: phrase("This try"), "runs": phrase("Saved runs")}


def show(view: TrainView) -> None:
    view = choose_what_to_show(view)
    with st.container(horizontal=True, vertical_alignment="center", key="bench-head"):
        st.html(f'<h1 class="wl-heading">{glossed(translated(_ABOUT))}</h1>')
        offer_native_text()
        st.page_link(page("learn"), label=tr("New to word vectors? Start here"), icon=":material/school:")
        showing = TRY if shows_try() else "runs"
        offer = inputs.offering(_SHOWING)
        inputs.control(
            st.segmented_control,
            tr("Show"),
            "showing",
            showing,
            _show,
            **offer,
            required=True,
            label_visibility="collapsed",
        )
    left, right = st.columns([7, 20], gap="small")
    top = right.container()
    with left, st.container(gap="small", key="controls"):
        controls = Controls(view, top)
        setup = read_setup(visit().view)
        with controls.buttons:
            actions.submit(
                phrase("Train in full"),
                partial(saved.train_in_full, setup, view.paused),
                READING,
                type="primary",
                disabled=not setup.models or bool(setup.problems),
                help=tr("Train these settings with standard effort, with Pause and Step, and save the runs"),
            )
    with right, friendly():
        if shows_try():
            show_try(visit().view, setup, controls)
        else:
            show_runs(setup)
            with controls.tries:
                say_effort(setup)
    if workspace().is_teacher and (fault := unusable_card()):  # last, since asking can take seconds
        with left:
            note(fault, "warning")


def choose_what_to_show(view: TrainView) -> TrainView:
    """A changed setting brings the try. Saved runs bring their text into the controls."""
    if view.setup != visit().setup_seen:
        _show(TRY)
    elif view.showing:
        _show(view.showing)
    change(showing="")
    settle_runs(is_workbench=True)
    if not shows_try() and (runs := [run for run in chosen_runs() if run.has_text]):
        with suppress(WordlabError):  # a damaged run says so below
            saved.show_their_text(runs, read_setup(view))
    write_address()
    return visit().view


def _show(wanted: str) -> None:
    """The saved runs that give way to the try come back when they are asked for."""
    tab = visit()
    if wanted != "runs" and not shows_try():
        tab.saved_before = tab.shared.run or ()
        choose_runs([TRY])
    elif wanted == "runs" and shows_try():
        choose_runs([id for id in tab.shared.run or () if id != TRY] or tab.saved_before or usual_runs())
    tab.setup_seen = tab.shared.setup


def show_runs(setup: Setup) -> None:
    for work in (TRY, "seeds"):  # the runs need the cores
        visit().stop_tasks(work)
    visible = workspace().runs()[0]
    chosen = chosen_runs()
    if not offer_missing() and not chosen:
        note(tr("Choose a run below.") if visible else tr("There are no runs yet. Press Train in full to make some."))
    with friendly():
        if trained := [run for run in chosen if run.has_text]:
            saved.show_runs(trained, setup)
    if len(trained) < len(chosen):
        caption(tr("Imported vectors have no training to show. See them on Words or Map."))
    if visible:
        run_list()


def say_effort(setup: Setup) -> None:
    """Train in full leaves the Effort slider where it is, so that the next try is as quick as the last."""
    of_try = {model.values().get("preset") for model in setup.models.values()}
    of_runs = {run.model.values().get("preset") for run in chosen_runs()}
    if "standard" in of_runs - of_try:
        caption(tr("The runs on show have standard effort. Move a slider to go back to tries."))


def show_try(view: TrainView, setup: Setup, controls: Controls) -> None:
    problems = st.container()
    waiting = st.empty()
    if "canvas" not in visit().tasks:
        with waiting.container():
            first_screen()
    with st.container(key="bench-status"):
        status = st.empty()
    current = None
    working: list[Task] = []
    is_asked_for = was_just_taken()
    with problems, friendly():
        if not setup.models and not setup.problems:
            note(tr("Tick a model, on the left."))
        elif not setup.problems and (not setup.needs_download or _download_button() or is_asked_for):
            for warning in setup.corpus().warnings[:3]:
                note(warning, "warning")
            current, working = tries.advance(view, setup, status)
    waiting.empty()
    last = view.setups.get(view.last)
    if not current and last and (last.corpus, last.draft, last.text_of) == (view.corpus, view.draft, view.text_of):
        current = tries.earlier_try(view, view.last)  # it stays while a mistake is mended, unless the text has changed
    if current:
        tries.show_try(visit().view, current, not working, controls.tries)
    if own_active():
        caption(tr("Your full training is under Saved runs."))
    if working:
        write_address()
        tries.follow(working, status)
    if controls.range and current and current.models == setup.models:
        tries.show_range(controls.range, current)


def _download_button() -> bool:
    return st.button(tr("Download this text"), key="download-text", type="primary")


def first_screen() -> None:
    """What stands in until there is a first result. Its empty chart makes the browser fetch plotly meanwhile."""
    note(
        tr(
            "Reading the text, and training both models for a moment. Here will be a map of the words that each one "
            "learns, and how well each guesses the words nearby."
        )
    )
    st.plotly_chart(measure_chart([], RANK, tr("Rank")), config={"displayModeBar": False})


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
