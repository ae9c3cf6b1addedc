"""Learn: eight short lessons, each with a live figure. None needs an earlier training."""

import streamlit as st

from pages.lessons import counts, derivation, giving_up, ranking, ratios, robustness, weighting, word2vec
from pages.shell.visitor import warm_up
from pages.widgets import link
from pages.widgets.text import friendly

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
)
LESSONS = dict(enumerate([counts, ratios, derivation, weighting, word2vec, ranking, giving_up, robustness], 1))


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
    with words:
        st.markdown(lesson.TEXT)
        st.markdown(f"**Question.** {lesson.QUESTION}")
        with st.expander("Show the answer"):
            st.markdown(lesson.ANSWER)
    with figure, friendly(), st.spinner(warm_up().doing or "Training…"):
        lesson.show()


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from pages.shell.router import route

    route()
