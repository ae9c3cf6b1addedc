"""From a source's files to documents."""

import re
from collections.abc import Iterable, Iterator

from ..corpus.options import CorpusOptions
from ..errors import OptionError
from . import documents, markup
from .decode import decode
from .limits import BYTES_A_NODE, TextMeter
from .lines import lines_of
from .reading import Reading
from .row_filter import RowFilter
from .segment import segmented
from .source import PASTED, Source
from .tables import chosen_sheets, is_plainly_table, is_table, looks_like_table, table_documents
from .wrapping import is_hard_wrapped, paragraphs

_NEVER_A_TABLE = re.compile(r"\.(md|x?html?|srt|vtt)$|(^|/)(readme|licen[cs]e)[^/]*$", re.IGNORECASE)


def may_be_table(name: str) -> bool:
    """Whether naming a column makes this file a table, as it must for a spreadsheet's .txt."""
    return not _NEVER_A_TABLE.search(name)


class Reader:
    """Reads one source. Once `documents()` has ended, `readings` says what was chosen for each file."""

    def __init__(self, source: Source, options: CorpusOptions) -> None:
        self.source, self.options = source, options
        self.readings: list[Reading] = []
        self._room = documents.Room(TextMeter(source.name), source.most_bytes)
        self._rows = RowFilter.parse(options.where) if options.where.strip() else None
        self._cleans = options.markup == "remove" and options.tokenizer != "whitespace"

    def documents(self) -> Iterator[str]:
        files = list(self.source.unpacked(self._room.meter.add))[::-1]
        is_alone = len(files) == 1
        while files:
            reading = Reading(files[-1][0], "", (), "paragraphs")
            self.readings.append(reading)
            found = self._file(files.pop()[1], reading, is_alone)
            if self._cleans:
                found = (markup.without_addresses(document, reading.removed) for document in found)
            if self.options.tokenizer not in ("whitespace", "characters"):
                found = segmented(found, self.options.tokenizer, reading)
            yield from found
        if self._rows:
            outcome = self._rows.outcome(self.source.name)
            self.readings[0].remarks.insert(0, outcome)

    def _file(self, data: bytes, reading: Reading, is_alone: bool) -> Iterable[str]:
        name = reading.file
        if kind := documents.document_kind(name, data):
            reading.encoding = kind
            return self._workbook(data, reading) if kind == "Excel" else self._document(data, reading)
        text, reading.encoding, reading.others = decode(name, data, self.options.encoding)
        if self._is_table(name, text, is_alone):
            return self._table(name, text, reading)
        if self._rows:
            return self._no_table(reading)
        if self._cleans and markup.are_subtitles(text):
            self._room.meter.check(BYTES_A_NODE * text.count("\n"))
            reading.documents = "subtitles"
            return self._without_tags(markup.subtitle_cues(name, text, reading.removed), reading)
        is_list = name == PASTED and self.options.documents == "lines"  # each line may be a page of its own
        if self._cleans and not is_list and markup.is_page(name, text):
            self._room.meter.check(BYTES_A_NODE * text.count("<"))
            reading.removed["tags"] += text.count("<")
            return self._paragraphs("\n\n".join(markup.page_paragraphs(text)), reading)
        return self._plain_text(text, reading)

    def _is_table(self, name: str, text: str, is_alone: bool) -> bool:
        column = self.options.column
        if is_table(name) or not may_be_table(name):
            return is_table(name)
        if column or self._rows:
            return is_alone or is_plainly_table(text, column or "text")  # plain text may lie beside tables
        has_no_ending = "." not in name.rpartition("/")[2] and name != PASTED  # as from a pipe
        return has_no_ending and self.options.documents == "auto" and looks_like_table(text)

    def _table(self, name: str, text: str, reading: Reading) -> Iterable[str]:
        reading.documents = "rows"
        if text[:100].lstrip().startswith("["):  # a JSON list is parsed whole
            self._room.meter.check(BYTES_A_NODE * (text.count("{") + text.count("[")))
        if not (is_table(name) or self.options.column or self._rows):
            return self._guessed_table(name, text, reading)
        return self._without_tags(table_documents(name, text, self.options.column, self._rows), reading)

    def _guessed_table(self, name: str, text: str, reading: Reading) -> Iterator[str]:
        way_out = "To read it as plain text, set “A document is” to lines."
        reading.remarks.append(f"Read {name} as a table, and took its text column. {way_out}")
        try:
            yield from self._without_tags(table_documents(name, text, None, None), reading)
        except OptionError as error:
            raise OptionError(f"This looks like a table. {way_out} Or else: {error}", error.option) from None

    def _workbook(self, data: bytes, reading: Reading) -> Iterator[str]:
        sheets = documents.excel_sheets(reading.file, data, self._room)
        chosen = chosen_sheets(sheets, self.options.column)
        if left := [title for title in sheets if title not in chosen]:
            reading.remarks.append(
                f"Of {reading.file}, read {', '.join(chosen)} and not {', '.join(left)}. To read another sheet, set "
                "Column to one of its columns."
            )
        reading.documents = "rows"
        for title in chosen:
            cells = table_documents(f"{reading.file} ({title})", sheets[title], self.options.column, self._rows)
            yield from self._without_tags(cells, reading)

    def _document(self, data: bytes, reading: Reading) -> Iterable[str]:
        if self._rows:
            return self._no_table(reading)
        if reading.encoding == "PDF":
            text = documents.pdf_text(reading.file, data, self._room, reading, self._cleans)
        else:
            read = documents.word_text if reading.encoding == "Word" else documents.epub_text
            text = read(reading.file, data, self._room)
        return self._paragraphs(text, reading)

    def _no_table(self, reading: Reading) -> Iterable[str]:
        reading.remarks.append(f"{reading.file} was left out, since it has no rows to choose from.")
        return ()

    def _paragraphs(self, text: str, reading: Reading) -> Iterable[str]:
        """Of a format that has paragraphs of its own."""
        if self._cleans:
            text = markup.without_gutenberg(text, reading.removed)
        return self._split(text, self.options.documents != "lines", reading)

    def _plain_text(self, text: str, reading: Reading) -> Iterable[str]:
        if self._cleans:
            text = markup.without_gutenberg(text, reading.removed)
        unit = self.options.documents
        is_wrapped = is_hard_wrapped(text) if unit == "auto" else unit == "paragraphs"
        if is_wrapped and unit == "auto":
            reading.remarks.append(
                "The text is hard-wrapped, so its lines were joined. To keep them apart, set “A document is” to lines."
            )
        if self._cleans and reading.file.lower().endswith((".md", ".markdown")):
            text = markup.without_link_targets(text, reading.removed)
        if self._cleans and unit == "lines":  # no tag may swallow the end of a document
            return self._without_tags(self._split(text, False, reading), reading)
        return self._split(markup.without_tags(text, reading.removed) if self._cleans else text, is_wrapped, reading)

    def _split(self, text: str, by_paragraphs: bool, reading: Reading) -> Iterable[str]:
        if by_paragraphs:
            return paragraphs(text, self.options.tokenizer != "whitespace", reading.remarks)
        reading.documents = "lines"
        return filter(None, map(str.strip, lines_of(text)))

    def _without_tags(self, found: Iterable[str], reading: Reading) -> Iterable[str]:
        return (markup.without_tags(each, reading.removed) for each in found) if self._cleans else found
