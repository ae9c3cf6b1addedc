"""A lesson on the page: all of its prose first, so that it can be read while the figures train."""

import re
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ..display.text import markdown
from ..language import language, tr, translated
from ..shell.visit import visit
from .course import Prose, prose

_MINUS = re.compile(r"(?<=[ (（，：])-(?=\d)")
_OWN_LINK = re.compile(r"(?<=\]\()(\w+\?[^)\s]+)")  # to a view of one of our pages


@dataclass(frozen=True)
class Lesson:
    prose: Prose
    top: DeltaGenerator  # the room above the prose
    beside: dict[str, DeltaGenerator]  # the room for each step's figure

    def say(self, name: str, /, **parts: object) -> str:
        """A caption of the lesson's file, with its named parts filled in."""
        parts = {key: translated(part) for key, part in parts.items()}
        sentence = " ".join(self.prose.parts[name].split()).format(**parts)
        return _MINUS.sub("−", sentence)


def lay_out(name: str) -> Lesson:
    words = prose(name)
    top = st.container(key="lesson-top")
    beside = {}
    for step, text in words.steps.items():
        with st.container(key=f"step-{name}-{step}"):
            left, right = st.columns([2, 3], gap="large")
        with left:
            _show_prose(text)
        beside[step] = right.container(key=f"beside-{name}-{step}")
    with st.container(key=f"ending-{name}", border=True):
        left, right = st.columns(2, gap="large")
    with left:
        _show_prose(words.parts["learned"], tr("What you learned"))
    with right:
        _show_prose(words.parts["question"], tr("Check yourself"))
        with st.expander(tr("Show the answer"), key=f"answer-{name}"):
            _show_prose(words.parts["answer"])
    return Lesson(words, top, beside)


def _show_prose(text: str, title: str = "") -> None:
    if visit().asked_language:
        text = _OWN_LINK.sub(rf"\1&lang={language()}", text)
    markdown(f"#### {title}\n{text}" if title else text)
