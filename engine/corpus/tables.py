"""The text column of a CSV, TSV or JSON Lines file, one document a row."""

import csv
import io
import json
from collections.abc import Iterator
from typing import Any

from ..errors import WordlabError

_JSON_LINES = (".jsonl", ".ndjson")
_HEADER_WITHIN = 20  # rows; exports often put a title and notes above the header


def is_table(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv", *_JSON_LINES))


def table_documents(name: str, text: str, column: str | None) -> Iterator[str]:
    as_json = name.lower().endswith(_JSON_LINES) or (not is_table(name) and text.lstrip().startswith("{"))
    return _fields(name, text, column or "text") if as_json else _cells(name, text, column)


def _fields(name: str, text: str, column: str) -> Iterator[str]:
    keys: dict[str, None] = {}
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise WordlabError(f"Line {number} of {name} is not a JSON object. Mend or remove that line.")
        keys.update(dict.fromkeys(record))
        value = record.get(column)
        if isinstance(value, dict | list):
            raise WordlabError(f"{column!r} on line {number} of {name} is not text. Choose another column.")
        if value is not None:
            yield str(value).encode("utf-8", "replace").decode()  # JSON can spell half a surrogate pair
    if keys and column not in keys:
        raise _choose_column(name, list(keys))


def _rows(text: str, separator: str, **dialect: Any) -> Iterator[list[str]]:
    """With strict=True, raises csv.Error holding the line on which a row with unmatched quotes begins."""
    csv.field_size_limit(2**31 - 1)
    rows, line = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, **dialect), 1
    try:
        for row in rows:
            line = rows.line_num + 1
            if any(cell.strip() for cell in row):
                yield row
    except csv.Error:
        raise csv.Error(line) from None


def _cells(name: str, text: str, column: str | None) -> Iterator[str]:
    """The header is the first row that names the column, under whichever separator makes one do so."""
    wanted = (column or "text").strip().casefold()
    found: list[tuple[int, int, str, int]] = []
    widest: list[str] = []
    for separator in ",\t;|":
        for number, row in zip(range(_HEADER_WITHIN), _rows(text[: 1 << 20], separator), strict=False):
            names = [cell.strip().casefold() for cell in row]
            if wanted in names:
                found.append((number, -len(row), separator, names.index(wanted)))
            if number == 0 and len(row) > len(widest):
                widest = row
    if not found:
        if column is not None or len(widest) > 1:
            raise _choose_column(name, widest)
        found = [(0, -1, ",", 0)]
    header, negative_width, separator, place = min(found)
    try:
        rows = list(_rows(text, separator, strict=True))
    except csv.Error as line:  # a stray quote would swallow the rows after it
        if separator != "\t" and negative_width < -1:
            raise WordlabError(
                f"Line {line} of {name} has an unmatched quotation mark. Double it, or remove it."
            ) from None
        rows = list(_rows(text, separator, quoting=csv.QUOTE_NONE))  # such files are often written with no quoting
    for row in rows[header + 1 :]:
        if place < len(row):
            yield separator.join(row) if negative_width == -1 else row[place]


def _choose_column(name: str, columns: list[str]) -> WordlabError:
    listed = ", ".join(column[:40] for column in columns[:20])
    return WordlabError(f"Set the column (--column) to the one in {name} that holds the text. It has: {listed}.")
