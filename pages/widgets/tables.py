"""Tables that are legible from the back row, each with a CSV download that is safe to open."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import repeat

import streamlit as st

from .pins import pin_button

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?%?")
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=\s*[=+\-@＝＋－＠])")  # some locales split a cell at a semicolon


@dataclass(frozen=True)
class Cell:
    text: str
    small: str = ""
    tint: str = ""  # a translucent CSS colour

    def __str__(self) -> str:
        return f"{self.text} {self.small}".strip()


def table(
    name: str, header: Sequence[str], rows: Iterable[Sequence[object]], about: str = "", ids: Sequence[str] = ()
) -> None:
    """`name` is the download's, and must be unique on the page. `about` is a pin's caption. Rows with `ids` can be
    clicked: see row_clicks."""
    body = [list(row) for row in rows]
    with st.container(gap=None):
        show_table(name, header, body, ids)
        table_buttons(name, [header, *body], about)


def show_table(name: str, header: Sequence[str], rows: Iterable[Sequence[object]], ids: Sequence[str] = ()) -> None:
    head = "".join(f"<th>{escape(title)}</th>" for title in header)
    tags = [f'<tr data-id="{escape(each)}">' for each in ids] or repeat("<tr>")
    lines = "".join(f"{tag}{''.join(map(_cell, row))}</tr>" for tag, row in zip(tags, rows, strict=False))
    inside = f"<thead><tr>{head}</tr></thead><tbody>{lines}</tbody>"
    st.html(f'<div class="wl-scroll"><table class="wl-table" aria-label="{escape(name)}">{inside}</table></div>')


def table_buttons(name: str, rows: Sequence[Sequence[object]], about: str = "") -> None:
    with st.container(horizontal=True):
        csv_button(name, lambda: rows)
        pin_button(f"{file_name(name)}-table", rows=rows, about=about)


def csv_button(name: str, rows: Callable[[], Iterable[Sequence[object]]], help: str | None = None) -> None:
    st.download_button(
        "CSV",
        lambda: as_csv(rows()),
        f"{file_name(name)}.csv",
        "text/csv",
        key=f"csv-{name}",
        help=help,
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def _cell(value: object) -> str:
    cell = value if isinstance(value, Cell) else Cell(str(value))
    tint = f' style="background:{cell.tint}"' if cell.tint else ""
    return f"<td{tint}>{escape(cell.text)}{f' <small>{escape(cell.small)}</small>' if cell.small else ''}</td>"


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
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
