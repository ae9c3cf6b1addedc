"""The pages and their addresses, which are a promise to everyone who has put a link on a slide."""

from importlib import import_module
from typing import Any, NoReturn, get_type_hints

import streamlit as st

from wordlab.engine.phrases import phrase

from ..language import translated
from .views import View
from .visit import visit

# In the order in which one learns.
_TITLES = {
    "learn": phrase("Learn"),
    "train": phrase("Train"),
    "words": phrase("Words"),
    "map": phrase("Map"),
    "corpus": phrase("Corpus"),
    "ratios": phrase("Ratios"),
    "ranks": phrase("Ranks"),
    "compare": phrase("Compare"),
    "tune": phrase("Tune"),
    "runs": phrase("Runs"),
    "report": phrase("Report"),
    "room": phrase("Room"),
}
PAGES = tuple(name for name in _TITLES if name != "room")  # which only the teacher has
HOME = "train"


def page(name: str) -> Any:
    """A callable with an explicit address: given files, Streamlit's own handling of pages/ would take over."""

    def show() -> None:
        import_module(f"wordlab.pages.{name}").show(visit().view)

    return st.Page(show, title=translated(_TITLES[name]), url_path=name, default=name == HOME)


def view_class(name: str) -> type[View]:
    """The one that the page's `show` takes."""
    return get_type_hints(import_module(f"wordlab.pages.{name}").show)["view"]


def go(name: str) -> NoReturn:
    st.switch_page(page(name))
