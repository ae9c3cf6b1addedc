"""What one browser tab remembers between redraws.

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
from wordlab.engine.service.task import Task
from wordlab.engine.storage.pins import Source

TRY = "try"  # stands for the current try among chosen runs, and starts the names of its tasks, which all pages share
Slot = tuple[str, str]  # a page's name, or "" for all pages, and a key


@dataclass
class Visit:
    address: dict[str, list[str]]  # its query when the visit began
    first_page: str = ""
    page: str = ""
    link_keys: tuple[str, ...] = ()  # that page's
    kept: dict[Slot, Any] = field(default_factory=dict)
    controls: dict[Slot, Any] = field(default_factory=dict)  # each as it was last drawn
    submitted: set[str] = field(default_factory=set)  # buttons that were pressed, and whose work is still to do
    messages: list[tuple[str, str]] = field(default_factory=list)  # text and kind, for the next redraw
    next_page: str = ""
    tasks: dict[str, tuple[object, Task]] = field(default_factory=dict)  # this page's, each with what it was asked for
    on_show: list[Source] = field(default_factory=list)  # what the page's figures come from, for a pin
    heading: str = ""  # the last one drawn
    busy: threading.RLock = field(default_factory=threading.RLock)  # held during an action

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

    def enter(self, page: str, link_keys: tuple[str, ...]) -> None:
        with self.busy:
            if page != self.page:
                self.submitted.clear()
                self.stop_tasks(but=TRY)
            self.on_show, self.heading = [], ""
            self.page, self.link_keys, self.first_page = page, link_keys, self.first_page or page


_acting: ContextVar[Visit | None] = ContextVar("acting", default=None)


def visit() -> Visit:
    if held := _acting.get():
        return held
    if "visit" not in st.session_state:
        st.session_state.visit = Visit({name: st.query_params.get_all(name) for name in st.query_params})
    return st.session_state.visit
