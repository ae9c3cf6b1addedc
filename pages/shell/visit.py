"""What one browser tab remembers between redraws: above all, each page's view.

Streamlit may end a script at any of its own calls, reading `st.session_state` included, when the visitor touches
another control. So the memory is one plain object, which an action can change from start to end without such a call.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from wordlab.engine.service.task import Task
from wordlab.engine.storage.pins import Credit

from ..language.catalogues import ENGLISH
from .sign_in import LANGUAGE_KEY
from .views import TRY, Address, SetupView, VectorsView, View

_TRIES = ("tries", "last", "before", "pinned")  # every page's address carries them, so that they outlast a reload


@dataclass
class Drawing:
    """What a redraw has put on the page so far, for its pins."""

    heading: str = ""  # the last one
    credits: list[Credit] = field(default_factory=list)  # the trainings that the figures come from
    choices: dict[str, str] = field(default_factory=dict)  # what each control shows, by its label


@dataclass
class Visit:
    opened: VectorsView  # as the visit's first address had it
    shared: VectorsView  # the fields that follow the visitor, as they are now
    setup_seen: SetupView  # when it was last decided whether Train shows the try
    asked_language: str = ""  # by the address or the switch
    language: str = ENGLISH
    tries: dict[str, list[str]] = field(default_factory=dict)  # that part of the address of Train
    page: str = ""
    views: dict[str, View] = field(default_factory=dict)  # by page
    drawing: Drawing = field(default_factory=Drawing)
    controls: dict[str, Any] = field(default_factory=dict)  # this page's, each as it was last drawn
    drafts: dict[str, tuple[str, Any]] = field(default_factory=dict)  # the last of each kind, with its name
    saved_before: tuple[str, ...] = ()  # the runs that gave way to the try
    started: dict[object, tuple[list[str], float]] = field(default_factory=dict)  # by request: its runs, and when
    submitted: set[str] = field(default_factory=set)  # buttons that were pressed, and whose work is still to do
    messages: list[tuple[str, str]] = field(default_factory=list)  # text and kind, for the next redraw
    next_page: str = ""
    tasks: dict[str, tuple[object, Task]] = field(default_factory=dict)  # this page's, each with what it was asked for
    busy: threading.RLock = field(default_factory=threading.RLock)  # held during an action

    @property
    def view(self) -> Any:
        """This page's."""
        return self.views[self.page]

    def show(self, view: View) -> None:
        """Make this the page's view."""
        with self.busy:
            self.views[self.page] = view
            self.shared = self.shared.taking(vars(view))

    def change(self, **values: Any) -> None:
        """Fields of this page's view, or shared ones."""
        with self.busy:
            if unknown := values.keys() - vars(self.view).keys() - vars(self.shared).keys():
                raise KeyError(f"The view of {self.page} has no field {unknown.pop()}.")
            self.shared = self.shared.taking(values)
            self.views[self.page] = self.view.taking(values)

    def enter(self, page: str, kind: type[View], address: Address, went_back: bool) -> None:
        """The address is read when a visit begins, and after Back. At other times it lags behind the view."""
        with self.busy:
            if page != self.page:
                self.submitted.clear()
                self.controls.clear()
                self.stop_tasks(but=TRY)
            self.page = page
            self.drawing = Drawing()
            if not self.views or went_back:
                self.show(kind.from_address(address))
                self.setup_seen = self.shared.setup
            else:
                self.show(self.views.get(page, kind.from_address(self.tries)).taking(vars(self.shared)))

    @contextmanager
    def acting(self) -> Iterator[None]:
        """Within this, `visit()` makes no call to Streamlit, and the tab's next redraw waits."""
        with self.busy:
            token = _acting.set(self)
            try:
                yield
            finally:
                _acting.reset(token)

    def stop_tasks(self, prefix: str = "", but: str | None = None) -> None:
        names = [name for name in self.tasks if name.startswith(prefix)]
        for name in [name for name in names if not (but and name.startswith(but))]:
            self.tasks.pop(name)[1].stop()


_acting: ContextVar[Visit | None] = ContextVar("acting", default=None)


def visit() -> Visit:
    if held := _acting.get():
        return held
    if "visit" not in st.session_state:
        address = read_address()
        opened = VectorsView.from_address(address)
        language = st.query_params.get(LANGUAGE_KEY, "")
        st.session_state.visit = Visit(opened, opened, opened.setup, language, tries=_tries_in(address))
    return st.session_state.visit


def _tries_in(address: Address) -> dict[str, list[str]]:
    """A single one needs no keeping."""
    return {name: list(address[name]) for name in _TRIES if name in address and len(address.get("tries", ())) > 1}


def change(**values: Any) -> None:
    visit().change(**values)


def went_back() -> bool:
    """Whether the browser's Back or Forward has asked for this redraw."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def read_address() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def write_address() -> None:
    tab = visit()
    address = tab.view.address()
    if hasattr(tab.view, "tries"):
        tab.tries = _tries_in(address)
    address |= tab.tries
    if tab.asked_language:
        address[LANGUAGE_KEY] = [tab.language]
    if address != read_address():
        st.query_params.from_dict(address)


def link_to(view: View) -> str:
    """The whole address of a view of this page."""
    return f"{st.context.url or ''}?{view.query()}".removesuffix("?")
