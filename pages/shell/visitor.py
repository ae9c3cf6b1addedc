"""Who is looking, and the work that starts with the server."""

import streamlit as st

from engine import warmup
from engine.classroom.desk import ClassDesk, Classroom
from engine.classroom.roll import COOKIE
from engine.errors import WordlabError
from engine.runs.desk import Desk

FIRST_CORPUS, FIRST_MODELS = "sotu", ("glove", "wordrank")


def desk() -> Desk:
    if (room := Classroom.current) is None:
        return Desk()
    if (visitor := room.roll.visitor(st.context.cookies.get(COOKIE))) is None:
        raise WordlabError("This class needs its passphrase. Reload the page to type it.")
    return ClassDesk(visitor, room.quotas)


def warm_up() -> warmup.WarmUp:
    return warmup.warm_up(FIRST_CORPUS, FIRST_MODELS)
