"""Who is looking, and the work that starts with the server."""

import streamlit as st
from wordlab.engine.service.classroom.login import COOKIE
from wordlab.engine.service.task import Task
from wordlab.engine.service.visitors import workspace_for
from wordlab.engine.service.workspace import Workspace
from wordlab.engine.workbench import warmup

FIRST_CORPUS, FIRST_MODELS = "sotu", ("glove", "wordrank")


def workspace() -> Workspace:
    return workspace_for(st.context.cookies.get(COOKIE))


def warm_up() -> Task:
    return warmup.warm_up(FIRST_CORPUS, FIRST_MODELS)
