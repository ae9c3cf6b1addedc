"""Learn: a course of short lessons, each with live figures. None needs an earlier training."""

from importlib import import_module

import streamlit as st
from wordlab.pages.lessons.course import NAMES, prose, titles
from wordlab.pages.lessons.lesson import lay_out
from wordlab.pages.shell.visit import visit
from wordlab.pages.widgets import link
from wordlab.pages.widgets.text import friendly

LINK_KEYS = (
    "lesson",
    "puzzle",
    "guess",
    "strip",
    "counted",
    "kept",
    "learner",
    "step",
    "shape",
    "question",
    "leave_out",
    "sentence",
    "reach",
    "counting",
    "at",
    "probe",
    "size",
    "cap",
    "a",
    "objective",
    "about",
    "bounded",
    "score",
    "rho",
    "alpha",
    "beta",
    "touch",
    "update",
    "text",
    "seeds",
    "rung_score",
    "rung_word",
    "lists",
    "moved",
    "row",
    "h1",
    "h2",
    "cut",
    "sense",
    "layer",
)
# The browser runs it again only when its text changes, which is when the lesson does.
_TO_TOP = '<script>document.querySelector("[data-testid=stMain]").scrollTo(0, 0); // lesson {}</script>'


def show() -> None:
    order = list(NAMES)
    with st.container(horizontal=True, vertical_alignment="center"):
        number = link.choose("Lesson", "lesson", titles(), label_visibility="collapsed")
        place = order.index(number)
        _turn_to("Back", order[:place][-1:])
        _turn_to("Next", order[place + 1 :])
    name = NAMES[number]
    lesson = lay_out(name)
    _turn_to("Next lesson", order[place + 1 :])
    st.html(_TO_TOP.format(number), unsafe_allow_javascript=True)
    if link.kept().get("lesson_drawn") != number:
        visit().stop_tasks()
    link.kept()["lesson_drawn"] = number
    visit().heading = f"Lesson: {prose(name).title}"
    with next(iter(lesson.beside.values())), friendly():
        import_module(f"wordlab.pages.lessons.{name}").show(lesson)


def _turn_to(label: str, numbers: list[int]) -> None:
    """A button to the first of these lessons, if there is one."""
    st.button(label, disabled=not numbers, on_click=lambda: link.kept().update(lesson=numbers[0]))


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
