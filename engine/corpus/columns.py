"""Which columns a text has, for a page that offers them as a choice."""

from ..memo import memo
from .catalogue import catalogue
from .decode import decode
from .options import CorpusOptions
from .source import Source
from .tables import column_names, has_column, is_plainly_table, is_table


@memo(8)
def table_columns(source: Source, encoding: str | None = None) -> list[str]:
    """The columns that all of the source's tables have, the likeliest to hold the text first. Empty if it has no
    table, or none with a header. Raises WordlabError if a table cannot be decoded."""
    tables = [column_names(name, decode(name, data, encoding)[0]) for name, data in source.unpacked() if is_table(name)]
    return [name for name in tables[0] if all(name in other for other in tables)] if tables else []


@memo(8)
def options_for(source: Source, options: CorpusOptions) -> CorpusOptions:
    """`options`, less a column that was chosen for some other text."""
    if not options.column:
        return options
    for name, data in source.unpacked() if source.origin not in catalogue() else ():
        text = decode(name, data, options.encoding)[0]
        if has_column(name, text, options.column) if is_table(name) else is_plainly_table(text, options.column):
            return options
    return options.with_values({"column": None})
