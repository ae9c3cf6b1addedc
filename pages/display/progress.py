"""How far runs and other background work have come."""

import time
from collections.abc import Callable, Sequence

import streamlit as st

from wordlab.engine.analysis.listing import STATUS_TITLES
from wordlab.engine.phrases import phrase
from wordlab.engine.storage.manifest import ACTIVE, Status
from wordlab.engine.storage.run import Run

from ..charts.look import Pen
from ..language import translated
from ..shell.visitor import workspace
from .text import bar

_REDRAW = 3.0  # seconds between two redraws of a page that follows a training


def in_queue(place: int) -> str:
    return phrase("number {place} in the queue", place=place)


def duration(seconds: float) -> str:
    if seconds >= 120:
        return phrase("{minutes:,.0f} min", minutes=seconds / 60)
    figure = f"{seconds:.1f}" if seconds < 10 else f"{seconds:.0f}"
    return phrase("{seconds} s", seconds=figure)


def run_bar(run: Run, pen: Pen) -> None:
    job = workspace().progress(run)
    status = workspace().status(run)
    legs = run.manifest.legs
    share = max(run.epoch, 0) / legs[-1].last if legs else 0
    state = STATUS_TITLES[status]
    if status is Status.FINISHED:
        share = 1
    elif job:
        share = job.share
        if job.place:
            state = in_queue(job.place)
        elif job.doing and status is Status.TRAINING:
            state = job.doing
    parts = [state]
    if legs and run.epoch >= 0:
        parts.append(phrase("epoch {epoch} of {last}", epoch=run.epoch, last=legs[-1].last))
    if job and status is Status.TRAINING and (left := job.seconds_left) is not None:
        parts.append(phrase("{duration} left", duration=duration(left)))
    elif run.history and run.has_text:
        parts.append(phrase("took {duration}", duration=duration(run.history[-1]["seconds"])))
    bar(share, pen.label, " · ".join(map(translated, parts)), pen.colour)


def follow(runs: Sequence[tuple[Run, Pen]]) -> None:
    """While any run trains, shows its bar and redraws the page now and then."""
    active = [(run, pen) for run, pen in runs if workspace().status(run) in ACTIVE]
    if not active:
        return
    began = time.monotonic()
    epochs = [run.epoch for run, _ in active]

    @st.fragment(run_every=1)
    def bars() -> None:
        for column, (run, pen) in zip(st.columns(len(active)), active, strict=True):
            with column:
                run_bar(run, pen)
        waited = time.monotonic() - began
        moved = epochs != [run.epoch for run, _ in active] or not all(workspace().progress(run) for run, _ in active)
        if (moved and waited > _REDRAW) or (
            waited > 0.5 and all(workspace().status(run) not in ACTIVE for run, _ in active)
        ):
            st.rerun()

    bars()


def until(done: Callable[[], bool], show: Callable[[], None], every: float = 0.7) -> None:
    """Keeps calling `show`, and redraws the page once `done`. Call it only for work that has not ended."""
    began = time.monotonic()

    @st.fragment(run_every=every)
    def waiting() -> None:
        if time.monotonic() - began > every / 2 and done():
            st.rerun()
        show()

    waiting()
