"""Who is looking, and the work that starts with the server."""

import streamlit as st

from engine.service import warmup
from engine.service.classroom.login import COOKIE
from engine.service.task import Task
from engine.service.visitors import workspace_for
from engine.service.workspace import Workspace

FIRST_CORPUS, FIRST_MODELS = "sotu", ("glove", "wordrank")


def workspace() -> Workspace:
    return workspace_for(st.context.cookies.get(COOKIE))


def warm_up() -> Task:
    return warmup.warm_up(FIRST_CORPUS, FIRST_MODELS)
