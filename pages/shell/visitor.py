"""Who is looking, and the work that starts with the server."""

from collections.abc import Sequence
from contextlib import suppress

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from wordlab.engine.errors import WordlabError
from wordlab.engine.service.classroom.login import COOKIE
from wordlab.engine.service.public.limits import is_public
from wordlab.engine.service.task import Task
from wordlab.engine.service.visitors import workspace_for
from wordlab.engine.service.workspace import Workspace
from wordlab.engine.workbench import warmup

from .gate import GUEST
from .views import FIRST_CORPUS, FIRST_MODELS


def workspace() -> Workspace:
    if not is_public():
        return workspace_for(st.context.cookies.get(COOKIE, ""))
    # Some hosts drop cookies, and so do browsers in a frame. A visitor's work then lasts as long as their tab.
    tab = get_script_run_ctx()
    return workspace_for(st.context.cookies.get(GUEST) or (tab.session_id if tab else ""))


def open_pages(usual: Sequence[str]) -> list[str]:
    """The teacher has one more, and the public one fewer."""
    if is_public():
        return [name for name in usual if name != "tune"]
    with suppress(WordlabError):  # the page will say what is wrong
        if workspace().in_class and workspace().is_teacher:
            return [*usual, "room"]
    return list(usual)


def warm_up() -> Task:
    return warmup.warm_up(FIRST_CORPUS, FIRST_MODELS)
