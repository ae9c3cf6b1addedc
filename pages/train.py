"""Train: the workbench. Move a slider, and both models answer."""

from functools import partial

import streamlit as st
from wordlab.engine.service.task import Task
from wordlab.engine.storage.manifest import ACTIVE
from wordlab.engine.storage.run import Run
from wordlab.engine.workbench.tries import RANK
from wordlab.pages.charts.training import measure_chart
from wordlab.pages.lessons.glossary import glossed
from wordlab.pages.shell.routes import page
from wordlab.pages.shell.visit import TRY, visit
from wordlab.pages.shell.visitor import workspace
from wordlab.pages.widgets import actions, link
from wordlab.pages.widgets.run_picker import READING, current_runs, offer_missing, run_list, shows_try
from wordlab.pages.widgets.text import caption, friendly, note
from wordlab.pages.workbench import saved, tries
from wordlab.pages.workbench.controls import Controls
from wordlab.pages.workbench.setup import Setup

LINK_KEYS = ("paused", "measure", "showing", "range")
_ABOUT = "Two models read a text and give each word a list of numbers: its word vector."
_SHOWING = {TRY: "This try", "runs": "Saved runs"}


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="bench-head"):
        st.html(f'<h1 class="wl-heading">{glossed(_ABOUT)}</h1>')
        st.page_link(page("learn"), label="New to word vectors? Start here", icon=":material/school:")
        mode = st.container(width="content")
    left, right = st.columns([7, 20], gap="small")
    top = right.container()
    with left, st.container(gap="small", key="controls"):
        controls = Controls(top)
        setup = controls.setup
        with controls.buttons:
            actions.submit(
                "Train in full",
                partial(saved.train_in_full, setup, controls.is_paused),
                READING,
                type="primary",
                disabled=not setup.models or bool(setup.problems),
                help="Train these settings with standard effort, with Pause and Step, and save the runs",
            )
    with mode:
        is_try = choose_what_to_show(setup)
    with right, friendly():
        if is_try:
            show_try(controls)
        else:
            show_runs(setup)


def own_active() -> list[Run]:
    return [
        run for run in workspace().runs()[0] if workspace().status(run) in ACTIVE and workspace().rights(run).delete
    ]


def choose_what_to_show(setup: Setup) -> bool:
    """Whether it is the try: at first, unless there are saved runs to follow, and as soon as a setting changes."""
    kept = link.kept()
    is_first_look = "settings_drawn" not in kept
    if is_first_look and (asked := link.opened("showing")):
        show_saved_runs(asked[-1] == "runs")
    elif "run" not in kept and not link.opened("run") and not link.opened("recipe"):
        show_saved_runs(bool(own_active()))
    settings = (kept.get("corpus"), getattr(setup.source, "key", setup.source), setup.options, setup.models)
    if kept.get("settings_drawn") not in (None, settings):
        show_saved_runs(False)
    kept["settings_drawn"] = settings
    showing = TRY if shows_try() else "runs"
    st.segmented_control(
        "Show",
        list(_SHOWING),
        default=showing,
        format_func=_SHOWING.__getitem__,
        required=True,
        key=f"showing-{showing}",
        on_change=show_saved_runs,
        args=(showing == TRY,),
        label_visibility="collapsed",
    )
    return showing == TRY


def show_saved_runs(wanted: bool) -> None:
    """The saved runs that give way to the try come back when they are asked for."""
    kept = link.kept()
    if not wanted and not shows_try():
        kept.update(saved_before=kept.get("run", []), run=[TRY], missing=[])
    elif wanted and shows_try():
        kept["run"] = kept.get("saved_before") or None
    elif wanted and not link.opened("run") and not link.opened("recipe"):
        kept.setdefault("run", None)


def show_runs(setup: Setup) -> None:
    for work in (TRY, "seeds"):  # the runs need the cores
        visit().stop_tasks(work)
    visible = workspace().runs()[0]
    chosen = current_runs(visible, may_be_try=False)
    link.publish("showing", [] if chosen else ["runs"])
    if not offer_missing() and not chosen:
        note("Choose a run below." if visible else "There are no runs yet. Press Train in full to make some.")
    with friendly():
        if trained := [run for run in chosen if run.has_text]:
            saved.show_runs(trained, setup)
    if len(trained) < len(chosen):
        caption("Imported vectors have no training to show. See them on Words or Map.")
    if visible:
        run_list(visible, chosen)


def show_try(controls: Controls) -> None:
    setup = controls.setup
    held = tries.bench()
    current_runs(workspace().runs()[0])  # puts the choice in the address
    link.publish("showing", [])
    problems = st.container()
    waiting = st.empty()
    if not held.canvas:
        with waiting.container():
            first_screen()
    with st.container(key="bench-status"):
        status = st.empty()
    current = held.now
    working: list[Task] = []
    with problems, friendly():
        if not setup.models and not setup.problems:
            note("Tick a model, on the left.")
        elif not setup.problems and (not setup.needs_download or st.button("Download this text", type="primary")):
            for warning in setup.corpus().warnings[:3]:
                note(warning, "warning")
            current, working = tries.advance(setup, status)
    waiting.empty()
    if current:
        tries.show_try(current, not working, controls.tries)
    if own_active():
        caption("Your full training is under Saved runs.")
    if working:
        tries.follow(working, status)
    if controls.range and current and current.models == setup.models:
        tries.show_range(controls.range, current)


def first_screen() -> None:
    """What stands in until there is a first result. Its empty chart makes the browser fetch plotly meanwhile."""
    note(
        "Reading the text, and training both models for a moment. Here will be a map of the words that each one "
        "learns, and how well each guesses the words nearby."
    )
    st.plotly_chart(measure_chart([], RANK, "Rank"), config={"displayModeBar": False})


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
