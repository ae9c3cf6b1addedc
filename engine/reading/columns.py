"""Which columns a text has, for a page that offers them as a choice."""

from typing import NamedTuple

from ..memo import memo
from .decode import decode
from .documents import Room, document_kind, excel_sheets
from .limits import TextMeter
from .read import may_be_table
from .source import Source
from .tables import column_names, is_table, looks_like_table


class Columns(NamedTuple):
    names: list[str]  # the likeliest to hold the text first; empty if there is no table with a header
    is_optional: bool  # the files' names do not say that they are tables, so they may be read as plain text


@memo(8)
def table_columns(source: Source, encoding: str | None = None) -> Columns:
    """The columns that all of the source's tables have. A workbook has those of all its sheets."""
    room = Room(TextMeter(source.name), source.most_bytes)
    named: list[list[str]] = []
    guessed: list[list[str]] = []
    for name, data in source.unpacked(room.meter.add):
        kind = document_kind(name, data)
        if kind == "Excel":
            sheets = excel_sheets(name, data, room).values()
            named.append(list(dict.fromkeys(column for sheet in sheets for column in column_names(name, sheet))))
        elif not kind and is_table(name):
            named.append(column_names(name, decode(name, data, encoding).text))
        elif not kind and may_be_table(name) and looks_like_table(text := decode(name, data, encoding).text):
            guessed.append(column_names(name, text))
    tables = named or guessed or [[]]
    return Columns([column for column in tables[0] if all(column in other for other in tables)], not named)
