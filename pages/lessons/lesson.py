"""A lesson on the page: all of its prose first, so that it can be read while the figures train."""

import re
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ..display.text import markdown
from .course import Prose, prose

_MINUS = re.compile(r"(?<=[ (])-(?=\d)")


@dataclass(frozen=True)
class Lesson:
    prose: Prose
    beside: dict[str, DeltaGenerator]  # the room for each step's figure

    def say(self, name: str, /, **parts: object) -> str:
        """A caption of the lesson's file, with its named parts filled in."""
        sentence = " ".join(self.prose.parts[name].split()).format(**parts)
        return _MINUS.sub("−", sentence)


def lay_out(name: str) -> Lesson:
    words = prose(name)
    beside = {}
    for step, text in words.steps.items():
        with st.container(key=f"step-{name}-{step}"):
            left, right = st.columns([2, 3], gap="large")
        with left:
            markdown(text)
        beside[step] = right.container(key=f"beside-{name}-{step}")
    with st.container(key=f"ending-{name}", border=True):
        left, right = st.columns(2, gap="large")
    with left:
        markdown(f"#### What you learned\n{words.parts['learned']}")
    with right:
        markdown(f"#### Check yourself\n{words.parts['question']}")
        with st.expander("Show the answer", key=f"answer-{name}"):
            markdown(words.parts["answer"])
    return Lesson(words, beside)
