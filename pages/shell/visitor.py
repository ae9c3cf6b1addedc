"""Who is looking, and the work that starts when the first visitor does."""

import streamlit as st

from engine.analysis.umap_client import projector
from engine.classroom.desk import ClassDesk, Classroom
from engine.classroom.roll import COOKIE
from engine.errors import WordlabError
from engine.runs import warmup
from engine.runs.desk import Desk

FIRST_CORPUS, FIRST_MODELS = "sotu", ("glove", "wordrank")


def desk() -> Desk:
    if (room := Classroom.current) is None:
        return Desk()
    if (visitor := room.roll.visitor(st.context.cookies.get(COOKIE))) is None:
        raise WordlabError("This class needs its passphrase. Reload the page to type it.")
    return ClassDesk(visitor, room.quotas)


def warm_up() -> warmup.WarmUp:
    projector.warm_up()
    return warmup.warm_up(FIRST_CORPUS, FIRST_MODELS)
