"""From a source's files to documents."""

import re
from collections.abc import Iterable, Iterator

from ..corpus.options import CorpusOptions
from ..errors import OptionError, WordlabError
from ..phrases import phrase, sentences, with_commas
from . import documents, markup
from .decode import NotText, decode
from .limits import BYTES_A_NODE, TextMeter
from .lines import lines_of
from .mending import mended
from .reading import Reading
from .row_filter import RowFilter
from .segment import segmented
from .source import PASTED, Source
from .tables import NoColumn, chosen_sheets, is_plainly_table, is_table, looks_like_table, table_documents
from .worker import Parser
from .wrapping import is_hard_wrapped, paragraphs

_NEVER_A_TABLE = re.compile(r"\.(md|x?html?|srt|vtt)$", re.IGNORECASE)
_BESIDE_TEXTS = re.compile(
    r"\.(png|jpe?g|gif|tiff?|bmp|webp|heic|svg|ico|[ot]tf|woff2?|mp[34]|m4a|wav|flac|mov|css|js)$"
    r"|(^|/)(readme|licen[cs]e)(\.\w+)*$",
    re.IGNORECASE,
)


def may_be_table(name: str) -> bool:
    """Whether naming a column makes this file a table, as it must for a spreadsheet's .txt."""
    return not _NEVER_A_TABLE.search(name)


def text_files(source: Source, meter: TextMeter) -> tuple[list[tuple[str, bytes]], list[str]]:
    """The files that may hold the text, and the names of the others: empty files, pictures, a README and the like."""
    files = list(source.unpacked(meter.add))
    kept = []
    passed = []
    for name, data in files:
        if not data or data.isspace():
            passed.append(phrase("{name} (empty)", name=name))
        elif _BESIDE_TEXTS.search(name) and len(files) > 1:
            passed.append(name)
        else:
            kept.append((name, data))
    return kept, passed


def outweighs(sizes: list[int], other_sizes: list[int]) -> bool:
    """Whether some files are the main part of a source, and do not merely lie beside the others."""
    return len(sizes) >= len(other_sizes) and sum(sizes) > sum(other_sizes)


def _some(names: list[str], most: int = 8) -> str:
    if len(names) <= most:
        return with_commas(names)
    return phrase("{names} and {count:,} more", names=with_commas(names[:most]), count=len(names) - most)


class Reader:
    """Reads one source. Once `documents()` has ended, `readings` says what was chosen for each file."""

    def __init__(self, source: Source, options: CorpusOptions) -> None:
        self.source = source
        self.options = options
        self.readings: list[Reading] = []
        self._meter = TextMeter(source.name)
        self._parser = Parser(self._meter, source.most_bytes)
        self._rows = RowFilter.parse(options.where) if options.where.strip() else None
        self._cleans = options.markup == "remove" and options.tokenizer != "whitespace"

    def documents(self) -> Iterator[str]:
        files, passed = text_files(self.source, self._meter)
        if passed and not files:
            raise WordlabError(
                "There are no words in {names}. Choose a file or paste a text that has some.", names=_some(passed)
            )
        is_alone = len(files) == 1
        refusals: list[WordlabError] = []
        read_sizes: list[int] = []
        table_sizes: list[int] = []  # of those that lack the column, whose refusals come first
        files.reverse()
        while files:  # each is let go once it is read
            name, data = files.pop()
            reading = Reading(name, "", "paragraphs")
            try:
                yield from self._cleaned(self._file(data, reading, is_alone), reading)
            except NoColumn as refusal:
                refusals.insert(len(table_sizes), refusal)
                table_sizes.append(len(data))
                passed.append(phrase("{name} (a table without the text's column)", name=name))
            except NotText as refusal:
                refusals.append(refusal)
            else:
                self.readings.append(reading)
                read_sizes.append(len(data))
        has_rows = any(each.documents == "rows" for each in self.readings)
        wants_rows = self.options.column or self._rows or outweighs(table_sizes, read_sizes)
        if (refusals and not self.readings) or (table_sizes and wants_rows and not has_rows):
            raise refusals[0]
        if self.readings:
            self._sum_up(self.readings[0], passed, refusals[len(table_sizes) :])

    def _sum_up(self, first: Reading, passed: list[str], unread: list[WordlabError]) -> None:
        if passed:
            first.remarks.insert(0, phrase("Passed over these files: {names}.", names=_some(passed)))
        first.warnings[:0] = [sentences(phrase("Passed over a file."), str(refusal)) for refusal in unread[:3]]
        if len(unread) > 3:
            first.warnings.insert(
                3, phrase("Passed over {count:,} more that have no text that can be read.", count=len(unread) - 3)
            )
        if self._rows:
            first.remarks.insert(0, self._rows.outcome(self.source.name))

    def _cleaned(self, found: Iterable[str], reading: Reading) -> Iterable[str]:
        if self._cleans:
            found = (markup.without_addresses(document, reading.removed) for document in mended(found, reading))
        if self.options.tokenizer in ("whitespace", "characters"):
            return found
        return segmented(found, self.options.tokenizer, reading)

    def _file(self, data: bytes, reading: Reading, is_alone: bool) -> Iterable[str]:
        name = reading.file
        if kind := documents.document_kind(name, data):
            reading.encoding = kind
            return self._workbook(data, reading) if kind == "Excel" else self._parsed(kind, data, reading)
        text, reading.encoding = decode(name, data, self.options.encoding)
        if not (self.options.encoding or reading.encoding.startswith("utf")):
            reading.remarks.append(
                phrase(
                    "The text was taken to be {encoding}. If words look wrong, set Encoding.", encoding=reading.encoding
                )
            )
        if self._is_table(name, text, is_alone):
            return self._table(name, text, reading)
        is_list = name == PASTED and self.options.documents == "lines"  # each line may be a page of its own
        if self._cleans and (kind := markup.markup_kind(name, text)) and (kind == "subtitle" or not is_list):
            return self._parsed(kind, text.encode("utf-8", "replace"), reading)
        return self._no_table(reading) if self._rows else self._plain_text(text, reading)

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
            self._meter.check(BYTES_A_NODE * (text.count("{") + text.count("[")))
        if not (is_table(name) or self.options.column or self._rows):
            return self._guessed_table(name, text, reading)
        return self._without_tags(table_documents(name, text, self.options.column, self._rows), reading)

    def _guessed_table(self, name: str, text: str, reading: Reading) -> Iterator[str]:
        way_out = phrase("To read it as plain text, set “A document is” to lines.")
        reading.remarks.append(
            sentences(phrase("Read {name} as a table, and took its text column.", name=name), way_out)
        )
        try:
            yield from self._without_tags(table_documents(name, text, None, None), reading)
        except OptionError as error:
            raise OptionError(
                "This looks like a table. {way_out} Or else: {error}", error.option, way_out=way_out, error=str(error)
            ) from None

    def _workbook(self, data: bytes, reading: Reading) -> Iterator[str]:
        sheets = self._parser.parse("Excel", reading.file, data)
        chosen = chosen_sheets(sheets, self.options.column)
        if left := [title for title in sheets if title not in chosen]:
            reading.remarks.append(
                phrase(
                    "Of {file}, read {read} and not {left}. To read another sheet, set Column to one of its columns.",
                    file=reading.file,
                    read=with_commas(chosen),
                    left=with_commas(left),
                )
            )
        reading.documents = "rows"
        for title in chosen:
            cells = table_documents(f"{reading.file} ({title})", sheets[title], self.options.column, self._rows)
            yield from self._without_tags(cells, reading)

    def _parsed(self, kind: str, data: bytes, reading: Reading) -> Iterable[str]:
        """Of a format that has paragraphs or cues of its own."""
        if self._rows:
            return self._no_table(reading)
        found = self._parser.parse(kind, reading.file, data)
        if kind == "subtitle":
            reading.documents = "subtitles"
            reading.removed[phrase("subtitles' numbers and times")] += len(found)
            return self._without_tags(found, reading)
        if kind in ("HTML", "TEI"):
            reading.removed[phrase("tags")] += data.count(b"<")
        text = documents.pdf_text(found, reading, self._cleans) if kind == "PDF" else "\n\n".join(found)
        if self._cleans:
            text = markup.without_gutenberg(text, reading.removed)
        return self._split(text, self.options.documents != "lines", reading)

    def _no_table(self, reading: Reading) -> Iterable[str]:
        reading.remarks.append(phrase("{file} was left out, since it has no rows to choose from.", file=reading.file))
        return ()

    def _plain_text(self, text: str, reading: Reading) -> Iterable[str]:
        if self._cleans:
            text = markup.without_gutenberg(text, reading.removed)
        unit = self.options.documents
        is_wrapped = is_hard_wrapped(text) if unit == "auto" else unit == "paragraphs"
        if is_wrapped and unit == "auto":
            reading.remarks.append(
                phrase(
                    "The text is hard-wrapped, so its lines were joined. To keep them apart, set “A document is” to "
                    "lines."
                )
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
