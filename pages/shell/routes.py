"""The pages and their addresses, which are a promise to everyone who has put a link on a slide."""

from importlib import import_module
from typing import Any, NoReturn, get_type_hints

import streamlit as st

from .views import View
from .visit import visit

# In the order in which one learns.
PAGES = ("learn", "train", "words", "map", "corpus", "ratios", "ranks", "compare", "tune", "runs", "report")
HOME = "train"


def page(name: str) -> Any:
    """A callable with an explicit address: given files, Streamlit's own handling of pages/ would take over."""

    def show() -> None:
        import_module(f"wordlab.pages.{name}").show(visit().view)

    return st.Page(show, title=name.capitalize(), url_path=name, default=name == HOME)


def view_class(name: str) -> type[View]:
    """The one that the page's `show` takes."""
    return get_type_hints(import_module(f"wordlab.pages.{name}").show)["view"]


def go(name: str) -> NoReturn:
    st.switch_page(page(name))
