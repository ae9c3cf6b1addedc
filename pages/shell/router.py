"""What happens on every visit, before the page itself."""

from importlib import import_module
from pathlib import Path

import streamlit as st
from wordlab.engine.service.classroom.login import is_loopback
from wordlab.engine.service.visitors import is_shared

from ..widgets.actions import show_outcome
from ..widgets.text import friendly, note
from .routes import HOME, PAGES, page
from .visit import visit
from .visitor import open_pages, warm_up, workspace
from .welcome import welcome

_STYLE = f"<style>{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}</style>"
_GLOSSARY = f"<script>{Path(__file__).with_name('glossary.js').read_text(encoding='utf-8')}</script>"


def route() -> None:
    st.set_page_config(page_title="Wordlab", page_icon="🔬", layout="wide")
    st.logo(Path(__file__).with_name("logo.svg"))
    st.html(_STYLE)
    st.html(_GLOSSARY, unsafe_allow_javascript=True)
    chosen = st.navigation([page(name) for name in open_pages(PAGES)], position="top")
    if not is_shared() and not is_loopback(st.get_option("server.address")):
        note("To serve the network, start Wordlab with: wordlab app --classroom, or wordlab app --public", "error")
        return
    with friendly():
        workspace()
        warm_up()
        name = chosen.url_path or HOME
        visit().enter(name, import_module(f"wordlab.pages.{name}").LINK_KEYS)
        show_outcome()
        welcome()
        chosen.run()
