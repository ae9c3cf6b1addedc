"""Heavy work that a page needs. It waits its turn in the queue, and a redraw does not start it again."""

import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from wordlab.engine.errors import WordlabError
from wordlab.engine.memo import key_of
from wordlab.engine.native import is_compiling
from wordlab.engine.phrases import phrase
from wordlab.engine.service.task import Task

from ..shell.visit import visit
from ..shell.visitor import workspace
from .progress import in_queue, until
from .text import thin_bar

T = TypeVar("T")


def begin(name: str, work: Callable[..., object], *arguments: Any) -> Task:
    """This tab's task of that name, which calls work(task, *arguments). Asked for anything else, it is replaced."""
    tasks = visit().tasks
    wanted = work, key_of(arguments)
    asked, task = tasks.get(name, (None, None))
    if task is None or asked != wanted:
        if task:
            task.stop()
        task = workspace().task(lambda each: work(each, *arguments))
        tasks[name] = wanted, task
    return task


def _progress(tasks: Sequence[Task], doing: str) -> tuple[float, str]:
    share = sum(map(_share_done, tasks)) / len(tasks)
    if place := max(task.place for task in tasks):
        return share, phrase("{doing}: {place}…", doing=doing, place=in_queue(place))
    if is_compiling():
        return share, phrase("{doing}: compiling, the first time only…", doing=doing)
    return share, phrase("{doing}…", doing=doing)


def _share_done(task: Task) -> float:
    if task.wait(0):
        return 1
    if not task.progress and (run := task.training) and run.manifest.legs:
        return max(run.epoch, 0) / run.manifest.legs[-1].last
    return task.progress


def wait_for(
    tasks: Sequence[Task], doing: str, place: DeltaGenerator | None = None, enough: Callable[[], bool] = lambda: False
) -> None:
    """Until they end, or have done `enough`, whatever the page showed before stays. Touching a control ends the wait,
    but not the work."""
    place = place or st.empty()
    began = time.monotonic()
    due = began + 0.15
    shown = None
    while (waiting := [task for task in tasks if not task.wait(0)]) and not enough():
        waiting[0].wait(min(0.03 + (time.monotonic() - began) / 20, 0.3))  # a whole class may be waiting like this
        visit()  # Streamlit ends a script only at one of its own calls
        # The browser redraws much of the page for each update, on a core that the work could use.
        if time.monotonic() > due and (progress := _progress(tasks, doing)) != shown:
            due = time.monotonic() + 1.5
            shown = progress
            with place:
                thin_bar(*progress)
    if not waiting:
        place.empty()


def result_of(name: str, doing: str, work: Callable[..., T], *arguments: Any) -> T:
    task = begin(name, work, *arguments)
    wait_for([task], doing)
    return outcome(name)


def outcome(name: str) -> Any:
    """The task's result so far. One that failed raises its error, and is tried again at the next redraw."""
    task = visit().tasks[name][1]
    if task.error:
        del visit().tasks[name]
        raise WordlabError(task.error)
    return task.result


def meanwhile(name: str, doing: str, work: Callable[..., T], *arguments: Any) -> T | None:
    """The result so far, without waiting. The page is redrawn whenever there is more of it."""
    task = begin(name, work, *arguments)
    has_ended = task.wait(0.1)
    so_far = outcome(name)
    if not has_ended:
        until(lambda: task.wait(0) or task.result is not so_far, lambda: thin_bar(*_progress([task], doing)))
    return so_far
