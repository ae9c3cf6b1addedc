"""The Train page's lower half: controls, curves and neighbours, redrawn while any run trains."""

from collections.abc import Callable, Sequence

import streamlit as st

from engine.analysis.compare import caveats, ranked_pairs
from engine.analysis.words import neighbours
from engine.errors import WordlabError
from engine.models.gradient import GradientModel
from engine.storage.manifest import ACTIVE, RESUMABLE, Status
from engine.storage.run import Run

from ..charts.training import MEASURES, loss_chart, measure_chart
from ..shell.visitor import workspace
from . import link
from .figure import draw
from .progress import run_bar
from .run_picker import Shown, vector_kind, watched_word
from .text import caption, friendly, heading, note, word_line


def _pace(runs: Sequence[Shown]) -> float | None:
    """Seconds between redraws. A class's server has many pages to draw, so each gets fewer."""
    statuses = {workspace().status(each.run) for each in runs}
    return (
        (1.5 if workspace().in_class else 0.8)
        if Status.TRAINING in statuses
        else 3
        if Status.PAUSED in statuses and workspace().in_class
        else None
    )


def live_view(runs: Sequence[Shown]) -> None:
    pace = _pace(runs)

    @st.fragment(run_every=pace)
    def view() -> None:
        visible = {run.id: run for run in workspace().runs()[0]}
        if _pace(runs) != pace or any(each.run.id not in visible for each in runs):
            st.rerun()
        fresh = [Shown(visible[each.run.id], each.pen) for each in runs]
        _progress(fresh)
        with friendly():
            _curves(fresh)

    view()


def _progress(runs: Sequence[Shown]) -> None:
    bars, buttons = st.columns([7, 3], vertical_alignment="center")
    for column, each in zip(bars.columns(min(2, len(runs))) * len(runs), runs, strict=False):
        with column:
            run_bar(each.run, each.pen)
    with buttons.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        _controls([each.run for each in runs])
    if problem := st.session_state.pop("refused", ""):
        note(problem, "warning")
    for each in runs:
        if each.run.message:
            note(each.run.message, "info" if each.run.status is Status.FINISHED else "error")


def _controls(runs: Sequence[Run]) -> None:
    def button(label: str, icon: str, targets: list[Run], act: Callable[[Run], object]) -> None:
        def press() -> None:
            try:
                for run in targets:
                    act(run)
            except WordlabError as error:
                st.session_state.refused = str(error)

        st.button(label, icon=f":material/{icon}:", on_click=press, disabled=not targets)

    def having(*statuses: Status, shared: bool = False) -> list[Run]:
        rights = {run: workspace().rights(run) for run in runs if workspace().status(run) in statuses}
        return [run for run, may in rights.items() if (may.stop if shared else may.control)]

    if any(workspace().status(run) in ACTIVE for run in runs):
        if having(Status.PAUSED) and not having(Status.TRAINING):
            button("Resume", "play_arrow", having(Status.PAUSED), workspace().resume)
        else:
            button("Pause", "pause", having(Status.TRAINING), workspace().pause)
        button("Step", "skip_next", having(*ACTIVE), workspace().step)
        button("Stop", "stop", having(*ACTIVE, shared=True), workspace().stop)
    elif unfinished := having(*RESUMABLE, shared=True):
        button("Resume", "play_arrow", unfinished, workspace().resume)
    elif finished := [run for run in having(Status.FINISHED) if isinstance(run.model, GradientModel)]:
        more = link.choose(
            "More epochs",
            "more_epochs",
            {n: f"+{n} epochs" for n in (5, 10, 20, 50)},
            10,
            linked=False,
            label_visibility="collapsed",
            width=150,
        )
        button("Train longer", "fast_forward", finished, lambda run: workspace().resume(run, more))


def _curves(runs: Sequence[Shown]) -> None:
    losses = [each for each in runs if isinstance(each.run.model, GradientModel)]
    ranked = [each for each in runs if each.run.model.has_contexts]
    histories = [(each.pen, each.run.history) for each in ranked]
    basis = next((each.run.manifest.basis for each in ranked if each.run.manifest.basis), {})
    pairs = ranked_pairs([each.run for each in ranked])

    left, right = st.columns([5, 3])
    for first in range(0, len(losses), 2):
        for at, (column, each) in enumerate(
            zip(left.columns(min(2, len(losses))), losses[first:], strict=False), first
        ):
            with column:
                heading(f"{each.label}: loss", each.pen.colour)
                legs = each.run.manifest.legs
                draw(loss_chart(each.pen, each.run.history, legs[-1].last if legs else 1), f"loss-{at + 1}")
    with left:
        _watch([each for each in runs if each.run.epoch >= 0])
        if losses:
            sample = f"estimated from a fixed sample of {basis.get('words', 0):,} words"
            rests = "are exact" if basis.get("exact", True) else f"are {sample}; the Ranks page uses a larger one"
            caption(f"Each loss has its own unit, and leaves out weight decay. These curves {rests}.")
        for each in runs:
            if each not in losses:
                also = "" if each in ranked else ", and no context scores to rank"
                caption(f"{each.label} has no epochs or loss curve{also}.")
    if not ranked:
        return
    with right:
        measure = link.value_of("measure", "median", lambda texts: texts[-1] if texts[-1] in MEASURES else "median")
        heading(f"Rank of {pairs} pairs: {'lower' if measure == 'median' else 'higher'} is better")
        draw(measure_chart(histories, measure, MEASURES[measure], basis.get("baselines")), "rank")
        differences = " ".join(caveats([each.run for each in ranked]))
        caption(f"On {basis.get('pairs', 0):,} pairs. This favours WordRank, whose objective it is. {differences}")
        link.choose("Measure", "measure", MEASURES, label_visibility="collapsed")
        heading("Fit of log counts: higher is better")
        draw(measure_chart(histories, "count_fit", "Correlation", height=230), "fit")
        caption("This one favours GloVe, for the same reason. The scores on Compare are neutral.")


def _watch(runs: Sequence[Shown]) -> None:
    if not runs:
        return
    controls, lists = st.columns([1, 3.6])
    with controls:
        word = watched_word("Neighbours of", runs[0].run.corpus)
        kind = vector_kind()
    with lists:
        for each in runs if word else ():
            with friendly():
                found = neighbours(each.view(kind=kind), word, 6)
                word_line(each.label, [near for near, _ in found], each.pen.colour)
