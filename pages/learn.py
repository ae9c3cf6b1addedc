"""Learn: a course of short lessons, each with live figures. None needs an earlier training."""

from dataclasses import dataclass
from importlib import import_module

import streamlit as st

from wordlab.pages.controls import inputs
from wordlab.pages.display.text import friendly
from wordlab.pages.language import tr
from wordlab.pages.lessons.course import NAMES, titles
from wordlab.pages.lessons.lesson import lay_out
from wordlab.pages.shell.views import CameraView, SetupView
from wordlab.pages.shell.visit import change, visit, write_address

# The browser runs it again only when its text changes, which is when the lesson does.
_TO_TOP = '<script>document.querySelector("[data-testid=stMain]").scrollTo(0, 0); // lesson {}</script>'


@dataclass(frozen=True)
class LearnView(SetupView, CameraView):
    """After the lesson's number, each lesson's controls, in the order of the course."""

    lesson: int | None = None
    puzzle: int = 1
    guess: str = ""
    strip: str = ""
    sentence: str = "the cat sat on the mat and the dog sat too"
    reach: int = 2
    counting: str = "harmonic"
    at: int = 5
    counted: str | None = None
    kept: int = 2
    learner: str | None = None
    step: int = 1
    shape: str | None = None
    question: str | None = None
    leave_out: bool = True
    probe: str | None = None
    size: int = 8
    cap: int = 100
    a: float = 0.75
    about: str | None = None
    objective: str | None = None
    bounded: bool = True
    score: float = 1.0
    rho: str = "log"
    alpha: int = 1
    beta: int = 0
    touch: int = 3
    update: int = 1
    rung_score: str = "relatedness"
    rung_word: str | None = None
    text: str | None = None
    seeds: int = 3
    lists: str | None = None
    moved: str | None = None
    row: str | None = None
    h1: float = 1.0
    h2: float = 2.0
    cut: str | None = None
    sense: str | None = None
    layer: int = 0
    passage: int | None = None


def show(view: LearnView) -> None:
    order = list(NAMES)
    with st.container(horizontal=True, vertical_alignment="center"):
        number = inputs.choose(tr("Lesson"), "lesson", titles(), label_visibility="collapsed")
        change(lesson=number)  # even the first is in the address, where history.js looks for it
        write_address()
        place = order.index(number)
        _turn_to(tr("Back"), "back", order[:place][-1:])
        _turn_to(tr("Next"), "next", order[place + 1 :])
    name = NAMES[number]
    lesson = lay_out(name)
    _turn_to(tr("Next lesson"), "onwards", order[place + 1 :])
    st.html(_TO_TOP.format(number), unsafe_allow_javascript=True)
    if st.session_state.get("lesson_drawn") != number:
        visit().stop_tasks()
    st.session_state.lesson_drawn = number
    visit().drawing.choices.clear()  # the heading names the lesson
    visit().drawing.heading = tr("Lesson: {title}", title=lesson.prose.title)
    with next(iter(lesson.beside.values())), friendly():
        import_module(f"wordlab.pages.lessons.{name}").show(lesson)


def _turn_to(label: str, key: str, numbers: list[int]) -> None:
    """A button to the first of these lessons, if there is one."""
    st.button(label, key=f"lesson-{key}", disabled=not numbers, on_click=lambda: change(lesson=numbers[0]))


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
