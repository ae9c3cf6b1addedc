"""Buttons that start or destroy work. Each acts on what was on screen, and no other click cuts it short.

The work is a function that draws nothing. It may use the workspace, `change` and `tell`.
"""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from wordlab.engine.errors import WordlabError

from ..display.text import OUT_OF_MEMORY, note
from ..language import translated
from ..shell.routes import go
from ..shell.visit import Visit, visit

Work = Callable[[], object]


def button(label: str, work: Work, on: Sequence[object] = (), then: str = "", **options: Any) -> None:
    """Does `work` as it was when the button was drawn. `on` holds the ids that it acts on: when they change, so does
    the button, and a click on the old one never reaches the new. `then` is a page to go to if the work succeeds.

    A press redraws the whole page, even from a fragment or a dialog, which it closes."""
    tab = visit()
    pressed = False

    def press() -> None:
        nonlocal pressed
        if not pressed:  # a second click may arrive before the redraw
            pressed = True
            _carry_out(tab, work, then)
        st.rerun()

    _draw(label, key=action_key(label, on), on_click=press, **options)


def submit(label: str, work: Work, doing: str, then: str = "", **options: Any) -> None:
    """For work that is read from a form: draw it after the form, in a container if it belongs above. It does `work`
    as it is after the press, so a value that was typed just before counts. `doing` shows meanwhile."""
    tab = visit()
    key = action_key(label, [tab.page])
    _draw(label, key=key, on_click=tab.submitted.add, args=(key,), **options)
    if key in tab.submitted:
        with st.spinner(translated(doing)), tab.busy:
            if key in tab.submitted:
                tab.submitted.discard(key)
                _carry_out(tab, work, then)
        st.rerun()


def tell(text: str, kind: str = "info") -> None:
    """Shows this at the top of the page, at its next redraw."""
    visit().messages.append((text, kind))


def show_outcome() -> None:
    """Goes where the last action leads, and shows what it had to say."""
    tab = visit()
    if tab.next_page:
        name = tab.next_page
        tab.next_page = ""
        go(name)
    with st.container(key="outcome"):  # even if empty, or a message would shift every element and redraw it
        for text, kind in dict.fromkeys(tab.messages):
            note(text, kind)
    tab.messages.clear()


def _draw(label: str, **options: Any) -> None:
    st.button(translated(label), **{name: translated(each) for name, each in options.items()})


def _carry_out(tab: Visit, work: Work, then: str) -> None:
    with tab.acting():
        try:
            work()
            tab.next_page = then
        except WordlabError as error:
            tell(str(error), "warning")
        except MemoryError:
            tell(OUT_OF_MEMORY, "error")


def action_key(label: str, on: Sequence[object]) -> str:
    """A phrase is its English here, so the key is the same in every language."""
    return f"action-{hashlib.sha256(ascii((label, list(on))).encode()).hexdigest()[:16]}"
