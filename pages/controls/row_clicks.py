"""Clicks on the rows of a table, which is plain HTML and so tells the server nothing itself."""

from collections.abc import Callable

import streamlit as st

_LISTEN = """export default function ({ setTriggerValue }) {
  document.removeEventListener("click", window.onRowClick);
  window.onRowClick = ({ target }) => {
    const row = target.closest("tr[data-id]");
    if (row) setTriggerValue("row", row.dataset.id);
  };
  document.addEventListener("click", window.onRowClick);
}"""
_KEY = "row-clicks"
_mount = st.components.v2.component("row_clicks", js=_LISTEN)


def row_clicks(on_click: Callable[[str], object]) -> None:
    """`on_click` gets the row's id, as a callback. One table on a page can have them."""

    def clicked() -> None:
        if isinstance(row := st.session_state[_KEY].get("row"), str):
            on_click(row)

    _mount(key=_KEY, on_row_change=clicked)
