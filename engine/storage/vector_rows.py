"""The rows of a file of vectors, one at a time: word2vec's and GloVe's, text or binary, and tables from pandas and R.

Words stay bytes here, so that a bad byte spoils one word at most, and a non-breaking space is no space.
"""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from statistics import mode
from typing import IO, NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import WordlabError
from ..phrases import phrase
from ..reading.archives import CutOff, peek

FORM = phrase(
    "Each line must be a word and then its numbers, as word2vec and GloVe write them, or a CSV row of the same."
)
_HEAD = 1 << 16  # bytes that say whether a file is text
_FIRST_LINES = 12  # say how its lines are laid out
_LONGEST_LINE = 1 << 22  # bytes
_LONGEST_WORD = 4000  # bytes, in a binary file
_MINUS = "−".encode()
_COUNTS = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,5})[ \t]*(?:\r?\n|$)")
_CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x19]")
_MORE_OF_A_WORD = re.compile(rb"[^\x00-\x20\x7f]{0,60} ")
_COLUMN_LABEL = re.compile(rb"|words?|tokens?|terms?|vocab|index|key|unnamed: 0", re.IGNORECASE)
_OTHER_BINARIES: dict[bytes, Callable[[str], str]] = {
    rb"\xba\x16\x4f\x2f": lambda name: phrase(
        "{name} is a fastText model. Import the .vec file that is published or saved beside it instead.", name=name
    ),
    rb"\x80[\x02-\x05]": lambda name: phrase(
        "{name} is a Python pickle, such as gensim's own .model or .kv, which is unsafe to open. In "
        "gensim, save it with save_word2vec_format, and import that.",
        name=name,
    ),
    rb"\x93NUMPY": lambda name: phrase(
        "{name} is a NumPy array, which has no words. Save it with pandas.DataFrame(matrix, index=words).to_csv(…).",
        name=name,
    ),
}


class VectorRow(NamedTuple):
    line: int  # or, in a binary file, its place among the vectors
    word: bytes
    vector: Array | None  # None if the line is not a word and its numbers


class Rows(NamedTuple):
    promised: int  # how many the file's first line says that there are, or 0
    dim: int
    rows: Iterator[VectorRow]  # raises CutOff if the file ends inside one


def vector_rows(name: str, stream: IO[bytes]) -> Rows:
    """Reads no further than the rows that are asked for."""
    head, stream = peek(stream, _HEAD)
    counts = _COUNTS.match(head)
    if counts and _is_binary(head, counts.end(), int(counts[2])):
        stream.read(counts.end())
        return Rows(int(counts[1]), int(counts[2]), _binary_rows(name, stream, int(counts[2])))
    lines = _lines(name, head, stream)
    first = list[tuple[int, bytes]]()
    try:
        first.extend(islice(lines, _FIRST_LINES))
    except CutOff as error:
        lines = _raising(error)
    promised = dim = 0
    if first and (counts := _COUNTS.fullmatch(first[0][1])):
        promised = int(counts[1])
        dim = int(counts[2])
        del first[0]
    layout, header_lines = _layout([line for _, line in first], dim)
    return Rows(promised, layout.dim, _text_rows(name, chain(first[header_lines:], lines), layout))


def is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _raising(error: Exception) -> Iterator[tuple[int, bytes]]:
    yield from ()
    raise error


def _is_binary(head: bytes, start: int, dim: int) -> bool:
    """In a text file, the first words are each followed by a line of numbers."""
    lines = [line.split() for line in head[start:].lstrip().split(b"\n", 2)[:2]]
    is_text = all(_last_numbers(line[1:]) >= dim for line in lines if line) or _last_numbers(lines[0][1:]) > 1
    return not is_text and bool(re.search(rb"[\x00-\x08\x80-\xff]", head[head.find(b" ", start) :][:4096]))


def _binary_rows(name: str, stream: IO[bytes], dim: int) -> Iterator[VectorRow]:
    size = 4 * dim
    data = b""
    at = 0
    number = 0
    cut: CutOff | None = None
    read = getattr(stream, "read1", stream.read)
    while True:
        try:
            while not cut and len(data) - at < size + 2 * _LONGEST_WORD and (block := read(1 << 18)):
                data = data[at:] + block
                at = 0
        except CutOff as error:
            cut = error
        space = data.find(b" ", at, at + _LONGEST_WORD)
        if space < 0 and len(data) - at >= _LONGEST_WORD:
            raise _damaged(name, number)
        if space < 0 or space + 1 + size > len(data):
            if cut or data[at:].strip():
                raise CutOff(name)
            return
        start = _vector_start(data, space + 1, dim)
        word = data[at : start - 1].lstrip(b"\r\n")
        if b"\n" in word or _CONTROLS.search(word) or not dim:
            raise _damaged(name, number)
        at = start + size
        number = number + 1
        yield VectorRow(number, word, np.frombuffer(data, "<f4", dim, start))


def _vector_start(data: bytes, first: int, dim: int) -> int:
    """A space ends a word in this format, but some files have words with spaces. The rest of such a word, taken as
    floats, gives sizes that no vector has, and so do floats that are read from the wrong byte."""
    start = first
    while more := _MORE_OF_A_WORD.match(data, start):
        if _is_plausible(data, start, dim) or start - first > _LONGEST_WORD:
            break
        start = more.end()
    return start if start == first or _is_plausible(data, start, dim) else first


def _is_plausible(data: bytes, start: int, dim: int) -> bool:
    if start + 4 * dim > len(data):
        return False
    with np.errstate(invalid="ignore"):
        sizes = np.abs(np.frombuffer(data, "<f4", dim, start))
        return bool(((sizes == 0) | ((sizes > 1e-12) & (sizes < 1e4))).all())


def _damaged(name: str, number: int) -> WordlabError:
    return WordlabError(
        "{name} is damaged after {number:,} vectors, or is not a word2vec file. Get it again.", name=name, number=number
    )


def _lines(name: str, head: bytes, stream: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Those that are not blank, with their numbers and their ends."""
    is_utf16 = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for start, refusal in _OTHER_BINARIES.items():
        if re.match(start, head):
            raise WordlabError(refusal(name))
    if not is_utf16 and len(_CONTROLS.findall(head)) > len(head) / 100:
        raise WordlabError(
            "{name} is a binary file, and the only binary format that is read is word2vec's, whose first line "
            "gives the numbers of words and dimensions. Use the text file instead: fastText's ends in .vec, "
            "and Stanford's GloVe writes one with -binary 0 or -binary 2.",
            name=name,
        )
    if is_utf16 or b"\n" not in head:
        encoding = "utf-16" if is_utf16 else "latin-1"  # Latin-1 gives each byte back as it was
        text = io.TextIOWrapper(stream, encoding, "replace")
        lines = (
            line.encode("utf-8" if is_utf16 else encoding) for line in iter(lambda: text.readline(_LONGEST_LINE), "")
        )
    else:
        lines = (line for line in iter(lambda: stream.readline(_LONGEST_LINE), b""))
    for number, line in enumerate(lines, 1):
        if len(line) >= _LONGEST_LINE:
            raise WordlabError(
                "Line {number:,} of {name} is over {mebibytes} MiB long. {form}",
                number=number,
                name=name,
                mebibytes=_LONGEST_LINE >> 20,
                form=FORM,
            )
        if line.strip(b" \t\r\n,;"):
            yield number, line.removeprefix(codecs.BOM_UTF8) if number == 1 else line


@dataclass(frozen=True)
class _Layout:
    separator: str = ""  # of a table's cells; "" is white space, with nothing quoted
    dim: int = 0
    word: int = 0  # the table's column that holds the words
    first: int = 1  # the one that holds the first number

    def cells(self, line: bytes) -> list[bytes]:
        if not self.separator:
            return line.split()
        text = line.decode("latin-1").strip(" \r\n")
        if text.startswith('"') and self.separator == " ":
            text = text.replace('\\"', '""')  # R's write.table
        try:
            cells = next(csv.reader([text], delimiter=self.separator, skipinitialspace=True))
        except csv.Error:
            return []
        while cells and not cells[-1]:
            cells.pop()
        return [cell.encode("latin-1").strip() for cell in cells]

    def numbers(self, cells: list[bytes]) -> list[bytes]:
        """With a point for each decimal comma, and a hyphen for each minus sign."""
        return [cell.replace(b",", b".").replace(_MINUS, b"-") for cell in cells] if self.separator else cells

    def split(self, line: bytes) -> tuple[bytes, Array | None]:
        if self.separator:
            cells = self.cells(line)
            if len(cells) != max(self.first + self.dim, self.word + 1):
                return b"", None
            word = cells[self.word]
            numbers = self.numbers(cells[self.first : self.first + self.dim])
        else:
            word, *numbers = line.strip().rsplit(None, self.dim) or [b""]
            if len(numbers) == self.dim - 1 and line[:1].isspace():  # the word is itself a space
                numbers = [word, *numbers]
                word = b""
        try:
            with np.errstate(over="ignore"):
                return word, np.array(numbers, np.float32) if len(numbers) == self.dim > 0 else None
        except ValueError:
            return word, None


def _text_rows(name: str, lines: Iterator[tuple[int, bytes]], layout: _Layout) -> Iterator[VectorRow]:
    for number, line in lines:
        row = VectorRow(number, *layout.split(line))
        if row.vector is None and not line.endswith(b"\n"):
            raise CutOff(name)
        yield row


def _last_numbers(fields: list[bytes]) -> int:
    """How many numbers the fields end with."""
    return next((count for count, field in enumerate(reversed(fields)) if not is_number(field)), len(fields))


def _layout(lines: list[bytes], dim: int) -> tuple[_Layout, int]:
    """The layout that finds the most numbers in these first lines, and how many of them are a title or a header."""
    if not lines:
        return _Layout(dim=dim), 0
    plain = _Layout(dim=dim or mode(_last_numbers(line.split()[1:]) for line in lines))
    if dim:
        return plain, 0
    best = plain
    best_header = 0
    for separator in "\t ,;":
        table = _table_layout(separator, lines)
        header = _header_lines(table, lines)
        # GloVe and fastText have words that begin or end with a quotation mark, and quote nothing.
        is_quoted = header > 0 or all(re.match(rb'".+"\s', line) for line in lines)
        if table.dim > best.dim or (table.dim and table.dim >= best.dim - 1 and best is plain and is_quoted):
            best = table
            best_header = header
    return best, best_header


def _table_layout(separator: str, lines: list[bytes]) -> _Layout:
    """The words are in the first column that is not of numbers. Numbers before it are the rows' own, unless it is
    the last."""
    blank = _Layout(separator)
    rows = [blank.numbers(blank.cells(line)) for line in lines]
    width = mode(map(len, reversed(rows)))
    rows = [row for row in rows if len(row) == width]
    rows = rows[1:] or rows  # the first may be a header
    worded = [at for at in range(width) if 2 * sum(is_number(row[at]) for row in rows) <= len(rows)] or [0]
    word = worded[0]
    if len(worded) > 1 or width < 2:
        return blank
    if word == width - 1:
        is_numbered = width > 2 and all(row[0].isdigit() for row in rows) and not all(row[1].isdigit() for row in rows)
        return _Layout(separator, word - is_numbered, word, int(is_numbered))
    return _Layout(separator, width - word - 1, word, word + 1) if word <= 1 else blank


def _header_lines(layout: _Layout, lines: list[bytes]) -> int:
    """A header names the dimensions, as V1, V2… or as 0, 1…. A title may stand above it."""
    for count, line in enumerate(lines[:-1] if layout.dim else [], 1):
        cells = layout.cells(line)
        is_short = len(cells) == layout.dim  # R writes no cell above the words
        names = cells if is_short else cells[layout.first : layout.first + layout.dim]
        if len(names) < layout.dim:
            continue
        counted = any(names == [b"%d" % (start + n) for n in range(layout.dim)] for start in (0, 1))
        is_labelled = is_short or layout.dim > 3 or any(map(_COLUMN_LABEL.fullmatch, cells))
        if (counted and is_labelled) or not any(map(is_number, layout.numbers(names))):
            return count
        if layout.split(line)[1] is not None:
            break
    return 0
