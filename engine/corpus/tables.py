"""The text column of a CSV, TSV or JSON file, one document a row."""

import csv
import io
import json
from collections.abc import Iterator
from itertools import islice
from statistics import mode
from typing import Any

from ..errors import WordlabError

_JSON = (".json", ".jsonl", ".ndjson")
_HEADER_WITHIN = 20  # rows; exports often put a title and notes above the header

Row = list[str]


def is_table(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv", *_JSON))


def table_documents(name: str, text: str, column: str | None) -> Iterator[str]:
    as_json = name.lower().endswith(_JSON) or (not is_table(name) and text.lstrip().startswith(("{", "[")))
    return _fields(name, text, column or "text") if as_json else _cells(name, text, column)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _fields(name: str, text: str, column: str) -> Iterator[str]:
    """JSON Lines, or one JSON list of objects."""
    listed, keys = _parsed(text) if text.lstrip().startswith("[") else None, dict[str, None]()
    lines = ((number, _parsed(line)) for number, line in enumerate(io.StringIO(text, newline=None), 1) if line.strip())
    unit = "Line" if listed is None else "Item"
    for number, record in lines if listed is None else enumerate(listed, 1):
        if not isinstance(record, dict):
            raise WordlabError(f"{unit} {number} of {name} is not a whole JSON object. Mend or remove it.")
        keys.update(dict.fromkeys(record))
        value = record.get(column)
        if isinstance(value, dict | list):
            raise WordlabError(f"{unit} {number} of {name} has no plain text in {column!r}. Choose another column.")
        if value is not None:
            yield str(value)
    if keys and column not in keys:
        raise _choose_column(name, list(keys))


def _rows(text: str, separator: str, **dialect: Any) -> Iterator[Row]:
    """With strict=True, raises csv.Error holding the line on which a row with unmatched quotes begins."""
    csv.field_size_limit(2**31 - 1)
    rows, line = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, **dialect), 1
    try:
        for row in rows:
            line = rows.line_num + 1
            if _filled(row):
                yield row
    except csv.Error:
        raise csv.Error(line) from None


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _find_header(name: str, text: str, column: str | None) -> tuple[str, int, int, int]:
    """The separator, the header's row (−1 if there is none), its width, and the column's place in it.

    Titles are mostly narrower than the table, so the header is seldom below the first row of full width.
    """
    wanted, named, firsts = (column or "text").strip().casefold(), [], []
    for separator in ",\t;|":
        rows = list(islice(_rows(text[: 1 << 20], separator), 3 * _HEADER_WITHIN)) or [[""]]
        width = mode(map(_filled, rows[::-1]))  # a tie goes to the rows furthest from any title
        full = next(number for number, row in enumerate(rows) if _filled(row) >= width)
        firsts.append((width, rows[full]))
        for number, row in enumerate(rows[:_HEADER_WITHIN]):
            names = [cell.strip().casefold() for cell in row]
            is_data = any(cell[:1].isdigit() or len(cell.split()) > 2 for cell in names)
            if wanted in names and (column or number <= full or not is_data):
                named.append(((number > full, -_filled(row), number), separator, number, len(row), names.index(wanted)))
    if named:
        return min(named)[1:]
    width, first = max(firsts, key=lambda each: each[0])
    if column or width > 1:
        raise _choose_column(name, first)
    return ",", 0 if len(" ".join(first).split()) == 1 else -1, 1, 0  # one column, whose name would be one word


def _cells(name: str, text: str, column: str | None) -> Iterator[str]:
    separator, header, width, place = _find_header(name, text, column)
    try:
        rows = list(_rows(text, separator, strict=True))
        if separator == "\t" and any("\t" in cell and "\n" in cell for row in rows for cell in row):
            raise csv.Error
    except csv.Error as line:  # a stray quote would swallow the rows after it
        if separator != "\t" and width > 1:
            raise WordlabError(
                f"Line {line} of {name} has an unmatched quotation mark. Double it, or remove it."
            ) from None
        rows = list(_rows(text, separator, quoting=csv.QUOTE_NONE))  # such files are often written with no quoting
    for number, row in enumerate(rows[header + 1 :], 1):
        if place < width - 1 and _filled(row[width:]):
            raise WordlabError(
                f"Row {number} of {name} has more cells than its header. Put text that holds {separator!r} in quotes."
            )
        yield f"{separator} ".join(row[place : None if place == width - 1 and _filled(row[width:]) else place + 1])


def _choose_column(name: str, columns: list[str]) -> WordlabError:
    listed = ", ".join(column[:40] for column in columns[:20])
    return WordlabError(f"Set the column (--column) to the one in {name} that holds the text. It has: {listed}.")
