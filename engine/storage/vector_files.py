"""Reading word2vec and GloVe files, text or binary, with or without a header."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from statistics import mode

import numpy as np

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..corpus.decode import decode, is_mostly_utf8
from ..corpus.options import CorpusOptions
from ..corpus.source import Source
from ..corpus.tokenise import Tokens
from ..errors import OptionError, WordlabError
from ..models.imported import Imported
from ..models.vectors import READABLE, Vectors
from ..training.loop import Fitted
from .manifest import Status
from .run import Run

_HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,5})[ \t]*\r?\n")
_FORM = "Each line must be a word and then its numbers, as word2vec and GloVe write them."


class _CutOff(Exception):
    pass


@dataclass(frozen=True, eq=False)
class VectorFile:
    words: list[str]
    matrix: Array
    notes: list[str]


def import_vectors(source: Source, folder: Path, keep_partial: bool = False) -> Run:
    """A finished run that holds the file's vectors. Its message says what was left out."""
    files = list(islice(source.unpacked(), 2))
    if len(files) != 1:
        raise WordlabError(f"{source.name} must hold exactly one file of vectors. Unpack it and choose one.")
    read = read_vectors(*files[0], keep_partial)
    size, dim = read.matrix.shape
    tokens = Tokens(read.words, np.arange(size, dtype=np.int32), np.array([0, size], np.int64))
    corpus = Corpus(source.name, tokens, CorpusOptions(min_count=1, holdout=0), source.origin)
    run = Run.create(corpus, Imported(dim=dim), folder=folder)
    run.add_epoch(Fitted(run.model, Vectors(read.matrix), ({"epoch": 0, "seconds": 0.0},)))
    run.update(name=source.name, status=Status.FINISHED, message=" ".join(read.notes))
    return run


def read_vectors(name: str, data: bytes, keep_partial: bool = False) -> VectorFile:
    header, notes = _HEADER.match(data), list[str]()
    if header and _is_binary(data, header.end(), int(header[2])):
        promised, rows = int(header[1]), _binary_rows(name, data, header.end(), int(header[2]))
    else:
        if is_mostly_utf8(data) or (data.isascii() and b"\0" not in data):  # word2vec cuts long words mid-character
            data = data.removeprefix(b"\xef\xbb\xbf")
        else:
            text, encoding, *_ = decode(name, data, None)
            data, notes = text.encode(), [f"Its words were read as {encoding}."] * (not encoding.startswith("utf"))
        data = data if b"\n" in data else data.replace(b"\r", b"\n")
        header = _HEADER.match(data)
        promised, rows = (
            (int(header[1]), _text_rows(name, data, 1, int(header[2]))) if header else (0, _text_rows(name, data, 0, 0))
        )
    found: dict[str, Array] = {}
    repeated, cut_off = [], False
    try:
        for word, vector in rows:
            if found.setdefault(word, vector) is not vector:
                repeated.append(word)
    except _CutOff:
        cut_off = True
    if not found:
        raise WordlabError(f"There are no whole vectors in {name}. {_FORM}")
    if cut_off or len(found) + len(repeated) < promised:
        told = f"{name} is cut off after {len(found) + len(repeated):,}{f' of {promised:,}' * (promised > 0)} vectors."
        if not keep_partial:
            raise OptionError(f"{told} Get the file again, or choose to keep the whole ones.", "keep_partial")
        notes.append(told)
    if repeated:
        notes.append(f"Duplicate words: {len(repeated):,}, such as “{repeated[0]}”. The first vector of each is kept.")
    words, matrix = list(found), np.stack(list(found.values()))
    if damaged := [word for word in words if "\ufffd" in word]:
        notes.append(f"Words with bytes that are not UTF-8: {len(damaged):,}, such as “{damaged[0]}”.")
    if all(re.fullmatch(r"-?\d*\.\d+(e[+-]?\d+)?|-?\d", word) for word in words) and any("." in word for word in words):
        raise WordlabError(f"{name} has numbers but no words. {_FORM}")
    if not (sound := (np.abs(matrix) < READABLE).all(1)).all():
        raise WordlabError(f"The vector of “{words[sound.argmin()]}” in {name} is not finite. Mend or remove it.")
    return VectorFile(words, matrix, notes)


def _is_binary(data: bytes, start: int, dim: int) -> bool:
    """In a text file, the first words are each followed by a line of numbers."""
    lines = data[start : start + 128 * dim + 4096].lstrip().split(b"\n")[:2]
    is_text = all(_split(line, dim) is not None for line in lines if line.strip()) or _numbers(lines[0]) > 1
    return not is_text and bool(re.search(rb"[\x00-\x08\x80-\xff]", data[data.find(b" ", start) :][:4096]))


def _binary_rows(name: str, data: bytes, at: int, dim: int) -> Iterator[tuple[str, Array]]:
    while data[at : at + 8].strip():
        space = data.find(b" ", at)
        if space < 0 or space + 1 + 4 * dim > len(data):
            raise _CutOff
        word = data[at:space].lstrip(b"\r\n").decode("utf-8", "replace")
        if not word or "\n" in word or not dim:
            raise WordlabError(f"{name} is damaged near byte {at:,}, or is not a word2vec file. Get it again.")
        yield word, np.frombuffer(data, "<f4", dim, space + 1)
        at = space + 1 + 4 * dim


def _text_rows(name: str, data: bytes, skip: int, dim: int) -> Iterator[tuple[str, Array]]:
    """Lines are split as bytes, where a non-breaking space is no space."""
    lines = islice(((number, line) for number, line in enumerate(BytesIO(data), 1) if line.strip()), skip, None)
    head = list(islice(lines, 5))
    dim = dim or mode([_numbers(line) for _, line in head] or [0])
    for number, line in chain(head, lines):
        row = _split(line, dim)
        if row is None and not line.endswith(b"\n"):
            raise _CutOff
        if row is None or _numbers(row[0]):
            wanted = f"a word and {dim} numbers" if dim else "a word and its numbers"
            raise WordlabError(f"Line {number:,} of {name} is not {wanted}. Mend or remove it. {_FORM}")
        yield row[0].decode("utf-8", "replace"), row[1]


def _split(line: bytes, dim: int) -> tuple[bytes, Array] | None:
    word, *numbers = line.strip().rsplit(None, dim) or [b""]
    try:
        with np.errstate(over="ignore"):
            return (word, np.array(numbers, np.float32)) if len(numbers) == dim > 0 else None
    except ValueError:
        return None


def _numbers(line: bytes) -> int:
    """How many numbers end the line, its first field aside."""
    fields = line.split()[:0:-1]
    return next((count for count, field in enumerate(fields) if _split(b"- " + field, 1) is None), len(fields))
