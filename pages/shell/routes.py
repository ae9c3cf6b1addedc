"""The pages and their addresses, which are a promise to everyone who has put a link on a slide."""

from importlib import import_module
from typing import Any, NoReturn

import streamlit as st

# In the order in which one learns.
PAGES = ("learn", "train", "words", "map", "corpus", "ratios", "ranks", "compare", "tune", "runs", "report")
HOME = "train"


def page(name: str) -> Any:
    """A callable with an explicit address: given files, Streamlit's own handling of pages/ would take over."""

    def show() -> None:
        import_module(f"wordlab.pages.{name}").show()

    return st.Page(show, title=name.capitalize(), url_path=name, default=name == HOME)


def go(name: str) -> NoReturn:
    st.switch_page(page(name))
