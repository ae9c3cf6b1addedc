"""What happens on every visit, before the page itself."""

from pathlib import Path

import pandas  # noqa: F401  plotly fails on a pandas that another thread has half imported
import streamlit as st

from wordlab.engine.service.classroom.login import is_loopback
from wordlab.engine.service.visitors import is_shared

from ..controls import inputs
from ..controls.actions import show_outcome
from ..controls.run_picker import settle_runs
from ..display.text import friendly, note
from ..language import tr
from .routes import HOME, PAGES, page, view_class
from .switch import language_switch, settle_language
from .views import VectorsView
from .visit import read_address, visit, went_back, write_address
from .visitor import open_pages, warm_up, workspace
from .welcome import welcome

_STYLE = f"<style>{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}</style>"
_SCRIPTS = [Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("glossary.js", "history.js")]


def route() -> None:
    st.set_page_config(page_title="Wordlab", page_icon="🔬", layout="wide")
    st.logo(Path(__file__).with_name("logo.svg"))
    st.html(_STYLE)
    settle_language()
    st.html("".join(f"<script>{script}</script>" for script in _SCRIPTS), unsafe_allow_javascript=True)
    chosen = st.navigation([page(name) for name in open_pages(PAGES)], position="top")
    if not is_shared() and not is_loopback(st.get_option("server.address")):
        note(tr("To serve the network, start Wordlab with: wordlab app --classroom, or wordlab app --public"), "error")
        return
    with friendly():
        workspace()
        warm_up()
        name = chosen.url_path or HOME
        inputs.take_changes()
        visit().enter(name, view_class(name), read_address(), went_back())
        show_outcome()
        corner = st.container(key="corner", horizontal=True, width="content")
        welcome(corner)
        with corner:
            language_switch()
        if isinstance(visit().view, VectorsView):
            settle_runs(name == HOME)
        write_address()  # before the page, which may wait for minutes
        chosen.run()
    if visit().page:
        write_address()  # only if the page itself had to change its view
