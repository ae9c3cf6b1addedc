"""Which columns a text has, for a page that offers them as a choice."""

from contextlib import suppress
from typing import NamedTuple

from ..memo import memo
from .decode import NotText, decode
from .documents import document_kind
from .limits import TextMeter
from .read import may_be_table, outweighs, text_files
from .source import Source
from .tables import column_samples, is_table, looks_like_table
from .worker import Parser


class Columns(NamedTuple):
    samples: dict[str, str]  # a few cells, by the column's name or number, the likeliest to hold the text first
    is_optional: bool  # the source may be read with no column, as plain text


@memo(8)
def table_columns(source: Source, encoding: str | None = None) -> Columns:
    """The columns of the source's largest table. A workbook has those of all its sheets."""
    meter = TextMeter(source.name)
    parser = Parser(meter, source.most_bytes)
    samples: dict[str, str] = {}
    table_sizes: list[int] = []
    other_sizes: list[int] = []
    files, _ = text_files(source, meter)
    for name, data in sorted(files, key=lambda file: len(file[1]), reverse=True):
        with suppress(NotText):
            kind = document_kind(name, data)
            (table_sizes if kind == "Excel" or is_table(name) else other_sizes).append(len(data))
            if samples:
                continue
            if kind == "Excel":
                for sheet in parser.parse(kind, name, data).values():
                    samples |= {key: cells for key, cells in column_samples(name, sheet).items() if key not in samples}
            elif not kind and may_be_table(name):
                text = decode(name, data, encoding).text
                samples = column_samples(name, text) if is_table(name) or looks_like_table(text) else {}
    return Columns(samples, not outweighs(table_sizes, other_sizes))
