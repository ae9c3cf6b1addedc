"""Each visitor's language: her browser's, unless her address or the switch says otherwise."""

from weakref import WeakValueDictionary

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ..language import best_language, follow
from ..language.catalogues import ENGLISH, languages
from .visit import Visit, visit

_visits: WeakValueDictionary[str, Visit] = WeakValueDictionary()  # by session


def _of_this_tab() -> str:
    """It serves fragments and callbacks too, and makes no call at which Streamlit could end the script."""
    context = get_script_run_ctx(suppress_warning=True)
    tab = _visits.get(context.session_id) if context else None
    return tab.language if tab else ENGLISH


def settle_language() -> None:
    tab = visit()
    tab.language = best_language([tab.asked_language, st.context.locale])
    if context := get_script_run_ctx():
        _visits[context.session_id] = tab
    follow(_of_this_tab)
    st.html(f'<script>document.documentElement.lang = "{tab.language}"</script>', unsafe_allow_javascript=True)


def language_switch() -> None:
    tab = visit()
    for code, name in languages().items():
        if code != tab.language:
            st.button(
                name, key=f"language-{code}", type="tertiary", on_click=setattr, args=(tab, "asked_language", code)
            )
