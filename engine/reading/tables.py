"""The text column of a CSV, TSV or JSON file, one document a row."""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from statistics import mode
from typing import Any, NamedTuple

from ..errors import OptionError, WordlabError
from ..phrases import phrase, with_commas
from .decode import NotText
from .lines import lines_of
from .row_filter import RowFilter

_JSON = (".json", ".jsonl", ".ndjson")
_HEADER_WITHIN = 20  # rows; exports often put a title and notes above the header

_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")  # or a date
_SEPARATORS = ",\t;|"
_HEAD = 1 << 20  # characters that are searched for a header

Row = list[str]


class NoColumn(OptionError):
    """A table in which the text's column cannot be found. Beside other files, it is passed over."""


class _Header(NamedTuple):
    separator: str
    row: int  # −1 if there is none
    width: int
    place: int  # of the column that holds the text


def is_table(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv", *_JSON))


def table_documents(name: str, text: str, column: str | None, only: RowFilter | None = None) -> Iterator[str]:
    return _fields(name, text, column or "text", only) if _is_json(name, text) else _cells(name, text, column, only)


def chosen_sheets(sheets: dict[str, str], column: str | None) -> list[str]:
    """The titles of a workbook's sheets that have the column, or else of its first."""
    return [title for title, text in sheets.items() if _named_header(text, column)] or list(sheets)[:1]


def looks_like_table(text: str) -> bool:
    """For a file whose name does not say, when no column is named: JSON objects, or even rows under short names."""
    if _is_json("", text):
        starts_list = re.match(r'\s*\[\s*\{\s*"', text[:_HEAD])
        return bool(starts_list) or isinstance(_parsed(next(lines_of(text[:_HEAD].lstrip()))), dict)
    if is_plainly_table(text, "text"):
        return True
    header = _likely_header(text)
    names, *rows = _first_rows(text, header.separator)[max(header.row, 0) :]
    line = next((each for each in islice(lines_of(text), _HEADER_WITHIN) if header.separator in each), "")
    are_names = all(re.fullmatch(r"([^\W\d][\w.()-]*( [\w.()-]+){0,2})?", name[:100]) for name in names)
    is_prose = f"{header.separator} " in line
    is_even = len(rows) > 1 and all(len(row) == len(names) for row in rows[:-1])
    return header.width > 1 and header.row == 0 and are_names and is_even and not is_prose


def is_plainly_table(text: str, column: str) -> bool:
    """For a file whose name does not say: it has that column, and its rows are as wide as its header."""
    if _is_json("", text):
        return any(isinstance(record, dict) and column in record for _, _, record in islice(_records(text), 100))
    header = _named_header(text, column)
    if header is None or header.width < 2:
        return False
    rows = _first_rows(text, header.separator)[header.row + 1 :]
    return 2 * sum(len(row) == header.width for row in rows) > len(rows)


def column_samples(name: str, text: str) -> dict[str, str]:
    """A few cells of each column, by its name or number: "text" first, and then by how many letters they hold."""
    if _is_json(name, text):
        records = [record for _, _, record in islice(_records(text), 1000) if isinstance(record, dict)]
        cells = [cell for record in records for cell in record.items() if not isinstance(cell[1], dict | list)]
    else:
        header = _named_header(text, None) or _likely_header(text)
        if header.row < 0 and header.width == 1:
            return {}
        rows = _first_rows(text, header.separator)[header.row + 1 :]
        names = _columns(text, header)
        cells = [cell for row in rows for cell in zip(names, row, strict=False)]
    columns = defaultdict(list)
    for column, value in cells:
        columns[column].append(_as_cell(value)[:1000])
    letters = {column: sum(map(str.isalpha, "".join(values))) for column, values in columns.items()}
    order = sorted(columns, key=lambda column: (column.casefold() != "text", -letters[column]))
    return {column: " | ".join(map(_short, columns[column][:3])) for column in order}


def _short(cell: str) -> str:
    cell = " ".join(cell.split())
    return cell if len(cell) <= 30 else f"{cell[:29]}…"


def _columns(text: str, header: _Header) -> list[str]:
    """What picks each column: its name, or else its number."""
    names = _first_rows(text, header.separator)[header.row] if header.row >= 0 else [""] * header.width
    return [name if name and not name.isdecimal() else str(at) for at, name in enumerate(map(str.strip, names), 1)]


def _is_json(name: str, text: str) -> bool:
    return name.lower().endswith(_JSON) or (not is_table(name) and text[:_HEAD].lstrip().startswith(("{", "[")))


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _records(text: str) -> Iterator[tuple[bool, int, Any]]:
    """Each value of JSON Lines, or of one JSON list, after whether it is a list's item, and its number."""
    items = _parsed(text) if text[:_HEAD].lstrip().startswith("[") else None
    if items is not None:
        return ((True, number, record) for number, record in enumerate(items, 1))
    return ((False, number, _parsed(line)) for number, line in enumerate(lines_of(text), 1) if line.strip())


def _fields(name: str, text: str, column: str, only: RowFilter | None) -> Iterator[str]:
    keys: dict[str, None] = {}
    for is_item, number, record in _records(text):
        if not isinstance(record, dict):
            problem = phrase(
                "Line {number} of {name} is not a whole JSON object. Mend or remove it.", number=number, name=name
            )
            if is_item:
                problem = phrase(
                    "Item {number} of {name} is not a whole JSON object. Mend or remove it.", number=number, name=name
                )
            raise WordlabError(problem) if keys else NotText(problem)
        keys.update(dict.fromkeys(record))
        value = record.get(column)
        if isinstance(value, dict | list):
            if is_item:
                raise WordlabError(
                    "Item {number} of {name} has no plain text in {column!r}. Choose another column.",
                    number=number,
                    name=name,
                    column=column,
                )
            raise WordlabError(
                "Line {number} of {name} has no plain text in {column!r}. Choose another column.",
                number=number,
                name=name,
                column=column,
            )
        if value is not None and (not only or only.keeps(_as_cell(record.get(only.column)))):
            yield str(value)
    if keys and column not in keys:
        raise _choose_column(name, list(keys))
    if keys and only and only.column not in keys:
        raise _no_such_filter(name, only, list(keys))


def _as_cell(value: Any) -> str:
    return "" if value is None else str(value)


def _rows(text: str, separator: str, **dialect: Any) -> Iterator[Row]:
    """With strict=True, raises csv.Error holding the line on which a row with unmatched quotes begins."""
    csv.field_size_limit(2**31 - 1)
    rows = csv.reader((f"{each}\n" for each in lines_of(text)), delimiter=separator, skipinitialspace=True, **dialect)
    line = 1
    try:
        for row in rows:
            line = rows.line_num + 1
            if _filled(row):
                yield row
    except csv.Error:
        raise csv.Error(line) from None


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _first_rows(text: str, separator: str) -> list[Row]:
    return list(islice(_rows(text[:_HEAD], separator), 3 * _HEADER_WITHIN)) or [[""]]


def _first_full_row(rows: list[Row]) -> tuple[int, int]:
    """The usual number of filled cells, and the first row that has as many. Titles are mostly narrower."""
    width = mode(map(_filled, rows[::-1]))  # a tie goes to the rows furthest from any title
    return width, next(number for number, row in enumerate(rows) if _filled(row) >= width)


def _named_header(text: str, column: str | None) -> _Header | None:
    """The header that has `column`, or else "text". A header is seldom below the first row of full width."""
    wanted = (column or "text").strip().casefold()
    if wanted.isdecimal():
        return _numbered_header(text, int(wanted[:9]))
    found = []
    for separator in _SEPARATORS:
        rows = _first_rows(text, separator)
        full = _first_full_row(rows)[1]
        for number, row in enumerate(rows[:_HEADER_WITHIN]):
            names = [cell.strip().casefold() for cell in row]
            if wanted not in names:
                continue
            is_data = any(cell[:1].isdigit() or len(cell.split()) > 2 for cell in names)
            if column or number <= full or not is_data:
                preference = number > full, -_filled(row), number
                found.append((preference, _Header(separator, number, len(row), names.index(wanted))))
    return min(found)[1] if found else None


def _numbered_header(text: str, number: int) -> _Header | None:
    """A number is always a column's place, from 1. A first row that has a sentence there is kept."""
    header = _likely_header(text)
    if not 1 <= number <= header.width:
        return None
    is_name = header.row >= 0 and len(_first_rows(text, header.separator)[header.row][number - 1].split()) <= 3
    return header._replace(place=number - 1, row=header.row if is_name or header.row < 0 else header.row - 1)


def _likely_header(text: str) -> _Header:
    """Where no column's name is known: the first full row, by the separator that gives the most even rows."""
    tables = {separator: _first_rows(text, separator) for separator in _SEPARATORS}

    def merit(separator: str) -> tuple[bool, float, bool, int]:
        widths = [len(row) for row in tables[separator]]
        width = mode(widths[::-1])
        return width > 1, round(widths.count(width) / len(widths), 1), separator == "\t", width

    separator = max(tables, key=merit)
    rows = tables[separator]
    filled, first = _first_full_row(rows)
    if len(rows[first]) == 1 or (filled == 1 and not merit(separator)[0]):
        is_named = len(" ".join(rows[first]).split()) == 1  # a lone column's name would be one word
        return _Header(",", 0 if is_named else -1, 1, 0)
    return _Header(separator, first if _is_header(rows[first], rows[first + 1 :]) else -1, len(rows[first]), 0)


def _is_header(top: Row, body: list[Row]) -> bool:
    """Names stand above numbers. Failing that, a row is data if it has a number, or a cell that comes again below."""
    if top in (["", *map(str, range(len(top) - 1))], list(map(str, range(len(top))))):  # as pandas writes
        return True
    columns = [(name.strip(), [row[at].strip() for row in body if at < len(row)]) for at, name in enumerate(top)]
    columns = [(name, cells) for name, cells in columns if name]
    if any(not _NUMBER.match(name) and cells and all(map(_NUMBER.fullmatch, cells)) for name, cells in columns):
        return True
    return not any(_NUMBER.fullmatch(name) or name in cells for name, cells in columns)


def _find_header(name: str, text: str, column: str | None) -> _Header:
    if header := _named_header(text, column):
        return header
    header = _likely_header(text)
    if column or header.width > 1:
        columns = _columns(text, header)
        if header.row < 0:
            first = _first_rows(text, header.separator)[0]
            columns = [f"{number} (“{_short(cell)}”)" for number, cell in zip(columns, first, strict=False)]
        raise _choose_column(name, columns)
    return header


def _dialect(text: str, header: _Header) -> dict[str, Any]:
    """Tab-separated and one-column files are often written with no quoting. Read as if they had it, a stray
    quotation mark would swallow the rows after it."""
    is_tabbed = header.separator == "\t"
    if not is_tabbed and header.width > 1:
        return {"strict": True}
    with suppress(csv.Error):
        cells = chain.from_iterable(_rows(text, header.separator, strict=True))
        if not any(is_tabbed and "\t" in cell and "\n" in cell for cell in cells):
            return {"strict": True}
    return {"quoting": csv.QUOTE_NONE}


def _cells(name: str, text: str, column: str | None, only: RowFilter | None) -> Iterator[str]:
    header = _find_header(name, text, column)
    tested = _tested_place(name, text, header, only) if only else 0
    rows = islice(_rows(text, header.separator, **_dialect(text, header)), header.row + 1, None)
    try:
        for number, row in enumerate(rows, 1):
            if only and not only.keeps(row[tested] if tested < len(row) else ""):
                continue
            if not _filled(row[header.width :]):
                yield row[header.place] if header.place < len(row) else ""
            elif header.place == header.width - 1:  # the last column's text holds the separator, unquoted
                yield f"{header.separator} ".join(row[header.place :])
            else:
                raise WordlabError(
                    "Row {number} of {name} has more cells than its header. Put text that holds {separator!r} in "
                    "quotes.",
                    number=number,
                    name=name,
                    separator=header.separator,
                )
    except csv.Error as line:
        raise WordlabError(
            "Line {line} of {name} has an unmatched quotation mark. Double it, or remove it.", line=str(line), name=name
        ) from None


def _tested_place(name: str, text: str, header: _Header, only: RowFilter) -> int:
    columns = _columns(text, header)
    for place, column in enumerate(columns):
        if only.column.casefold() in (column.casefold(), str(place + 1)):
            return place
    raise _no_such_filter(name, only, columns)


def _listed(columns: list[str]) -> str:
    return with_commas(column[:40] for column in columns[:20])


def _no_such_filter(name: str, only: RowFilter, columns: list[str]) -> OptionError:
    return OptionError(
        "{name} has no column {column!r}. Change “Only rows where”. It has: {columns}.",
        "where",
        name=name,
        column=only.column,
        columns=_listed(columns),
    )


def _choose_column(name: str, columns: list[str]) -> NoColumn:
    return NoColumn(
        "Set Column to the one in {name} that holds the text. It has: {columns}.",
        "column",
        name=name,
        columns=_listed(columns),
    )
