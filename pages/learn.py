"""Learn: short lessons, each with a live figure. None needs an earlier training."""

import streamlit as st
from wordlab.pages.lessons import (
    bias,
    change,
    counts,
    derivation,
    giving_up,
    ladder,
    ranking,
    ratios,
    robustness,
    weighting,
    word2vec,
)
from wordlab.pages.shell.visit import visit
from wordlab.pages.widgets import link
from wordlab.pages.widgets.text import friendly

LINK_KEYS = (
    "lesson",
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
)
# A lesson's number is in its address, so a new one goes at the end.
_IN_ORDER = (counts, ratios, derivation, weighting, word2vec, ranking, giving_up, robustness, ladder, bias, change)
LESSONS = dict(enumerate(_IN_ORDER, 1))


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        titles = {number: f"{number}. {lesson.TITLE}" for number, lesson in LESSONS.items()}
        number = link.choose("Lesson", "lesson", titles, label_visibility="collapsed")
        for label, step in (("Back", -1), ("Next", 1)):
            st.button(
                label,
                disabled=number + step not in LESSONS,
                on_click=link.kept().update,
                args=({"lesson": number + step},),
            )
    lesson = LESSONS[number]
    words, figure = st.columns([2, 3], gap="large")
    with words, st.container(key=f"words-{number}"):
        st.markdown(lesson.TEXT)
        st.markdown(f"**Question.** {lesson.QUESTION}")
        with st.expander("Show the answer", key=f"answer-{number}"):
            st.markdown(lesson.ANSWER)
    if link.kept().get("lesson_drawn") != number:
        visit().stop_tasks()
    link.kept()["lesson_drawn"], visit().heading = number, f"Lesson {number}: {lesson.TITLE}"
    with figure, st.container(key=f"lesson-{number}"), friendly():
        lesson.show()


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
