"""The offer of a text in the visitor's own language, since the first one on show is English."""

import streamlit as st

from wordlab.engine.corpus.catalogue import catalogue
from wordlab.engine.errors import WordlabError
from wordlab.engine.phrases import phrase

from ..language import language, tr, translated
from ..shell.visit import change, visit
from ..shell.visitor import workspace

_OFFERS = {"zh": ("four-novels", phrase("Use the four Chinese novels"))}  # by language: a text, and its button


def offer_native_text() -> None:
    if language() not in _OFFERS:
        return
    name, label = _OFFERS[language()]
    if visit().shared.corpus == name or not _may_download():
        return
    hint = None if catalogue()[name].at_hand else tr("A {size} MB download, once.", size=catalogue()[name].megabytes)
    st.button(
        translated(label), key="native-text", on_click=_take, args=(name,), help=hint, icon=":material/menu_book:"
    )


def _take(name: str) -> None:
    change(corpus=name, draft="", text_of="")
    st.session_state.took_native_text = True


def was_just_taken() -> bool:
    """True once after a press, which stands for a press on Download too."""
    return st.session_state.pop("took_native_text", False)


def _may_download() -> bool:
    try:
        workspace().allow_download()
    except WordlabError:
        return False
    return True
