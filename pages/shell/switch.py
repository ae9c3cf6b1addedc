"""Each visitor's language: her browser's, unless her address or the switch says otherwise."""

import json
from weakref import WeakValueDictionary

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ..language import best_language, follow, tr
from ..language.catalogues import ENGLISH, languages
from .visit import Visit, visit

# Streamlit's own words cannot be translated, so they are hidden or written over.
_WITHOUT_ENGLISH = """<style>
[data-testid="InputInstructions"], [data-testid="stFileUploaderDropzoneInstructions"] { display: none; }
[data-testid="stFileUploaderDropzone"] [data-testid="stBaseButton-secondary"] p {
  font-size: 0;
  &::after { content: %s; font-size: 0.875rem; }
}
</style>"""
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
    if tab.language != ENGLISH:
        st.html(_WITHOUT_ENGLISH % json.dumps(tr("Upload"), ensure_ascii=False))


def language_switch() -> None:
    tab = visit()
    for code, name in languages().items():
        if code != tab.language:
            st.button(
                name, key=f"language-{code}", type="tertiary", on_click=setattr, args=(tab, "asked_language", code)
            )
