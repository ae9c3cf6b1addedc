"""Tables that are legible from the back row, each with a CSV download that is safe to open."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence

import streamlit as st

from wordlab.engine.storage.pins import Cell

from ..charts.document import table_html
from ..language import language, speaking, translated
from .pins import pin_button, translated_cell

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?%?")
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=\s*[=+\-@＝＋－＠])")  # some locales split a cell at a semicolon


def table(
    name: str, header: Sequence[str], rows: Iterable[Sequence[object]], about: str = "", ids: Sequence[str] = ()
) -> None:
    """`name` is the download's, and must be unique on the page. `about` is a pin's caption. Rows with `ids` can be
    clicked: see row_clicks."""
    body = [list(row) for row in rows]
    with st.container(gap=None):
        show_table(name, header, body, ids)
        table_buttons(name, [header, *body], about)


def show_table(name: str, header: Sequence[object], rows: Iterable[Sequence[object]], ids: Sequence[str] = ()) -> None:
    st.html(f'<div class="wl-scroll">{table_html(name, header, rows, ids)}</div>')


def table_buttons(name: str, rows: Sequence[Sequence[object]], about: str = "") -> None:
    with st.container(horizontal=True):
        csv_button(name, lambda: rows)
        pin_button(f"{file_name(name)}-table", rows=rows, about=about)


def csv_button(name: str, rows: Callable[[], Iterable[Sequence[object]]], help: str | None = None) -> None:
    code = language()

    def contents() -> bytes:
        with speaking(code):  # Streamlit calls this in another thread
            return as_csv(map(translated_cell, row) for row in rows())

    st.download_button(
        "CSV",
        contents,
        f"{file_name(name)}.csv",
        "text/csv",
        key=f"csv-{name}",
        help=translated(help),
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """An apostrophe keeps a spreadsheet from running a cell as a formula. The BOM tells Excel that this is UTF-8."""
    file = io.StringIO()
    inert = ([c if _NUMBER.fullmatch(c) else _FORMULA.sub(r"\1'", c) for c in map(str, row)] for row in rows)
    csv.writer(file, quoting=csv.QUOTE_ALL).writerows(inert)
    return file.getvalue().encode("utf-8-sig")


def file_name(name: str) -> str:
    return re.sub(r"\W+", "-", name).strip("-")[:60] or "wordlab"


def side_by_side(lists: Sequence[Sequence[tuple[str, float]]], form: str = ".2f") -> list[list[object]]:
    """Rows for several ranked lists of words, one a column."""
    return [
        [Cell(each[at][0], format(each[at][1], form)) if at < len(each) else "" for each in lists]
        for at in range(max(map(len, lists), default=0))
    ]
