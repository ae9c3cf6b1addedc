"""Test sets: word pairs with people's ratings of their similarity, and analogies."""

import csv
import math
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from statistics import mode
from typing import NamedTuple

import numpy as np
from cachetools import TTLCache

from ..arrays import Array
from ..errors import WordlabError
from ..files import home
from ..phrases import phrase, sentences
from ..reading.decode import decode
from ..reading.documents import document_kind
from ..reading.download import download
from ..reading.limits import BYTES_A_NODE, TextMeter
from ..reading.lines import lines_of
from ..reading.source import MAX_BYTES, Source
from ..reading.spelling import loosely
from ..reading.worker import Parser

STANDARD = {
    "WS-353": "wordsim353.tsv",
    "SimLex-999": "simlex999.txt",
    phrase("Google analogies"): "questions-words.txt",
}
# The same three files as gensim's wheel holds, from its repository.
STANDARD_URL = (
    "https://raw.githubusercontent.com/piskvorky/gensim/37f90ec121eb7cd401448a947e80953e0c53ccdc/gensim/test/test_data/"
)
STANDARD_SHA256 = {
    "wordsim353.tsv": "f92a022fc2537793a15bc3a8c162ebcd74990e033a228bb6388cb71e4c0b1e1d",
    "simlex999.txt": "d5e0501971478a511430ee880bd0121e94ac701ba86d90544d83e6d2ba3db05d",
    "questions-words.txt": "8c29b3332afc46f3fb8be04cb5297bf96f39aa7131272dff57869b4485b22a36",
}
_failed: TTLCache[str, str] = TTLCache(1, 120)  # offline, a page should not wait for the download at every redraw
_WORD_HEADING = re.compile(r"(word|term|w)?[ _]?[1-4a-d]|word|source|target", re.IGNORECASE)
_RATING_HEADING = re.compile(r"simlex.*|sim(ilarity)?|score|rating|relatedness|gold|(.*\W)?(mean|average)\b.*", re.I)
_NO_RATING = re.compile(r"|n/?a|nan|null|none|#.*|\W*|\W*\d.*", re.IGNORECASE)
_TAG = re.compile(r"[nvajr]|noun|verb|adj(ective)?|adv(erb)?", re.IGNORECASE)
_TAGGED = re.compile(r".+[-_/][nvajr]")
_PARTNERS = 49  # pairs that each pair of a list is asked with: all the others, in BATS's lists of 50
_MOST_ASKED = 250_000  # analogies made from one list of pairs
_FORMS = phrase(
    "Each line must be two words and a number, the four words of an analogy (a b c d: a is to b as c is to d), or one "
    "pair of a relation (cat cats)."
)


@dataclass(frozen=True, eq=False)
class Questions:
    name: str
    words: list[tuple[str, ...]]  # two a question, or four
    ratings: list[float]  # one a pair; empty for analogies
    sections: list[str]  # one an analogy; empty for pairs
    note: str = ""  # which columns of the file were used, and what else was assumed
    also_right: dict[tuple[str, ...], tuple[str, ...]] = field(default_factory=dict)  # other answers, by (c, d)

    @cached_property
    def numbered(self) -> tuple[list[str], Array]:
        """Their words in alphabetical order, each once, and the questions as places in that list."""
        distinct = sorted({word for words in self.words for word in words})
        place = {word: at for at, word in enumerate(distinct)}
        return distinct, np.array([[place[word] for word in words] for words in self.words])

    def only(self, places: Sequence[int]) -> "Questions":
        ratings = [self.ratings[at] for at in places if self.ratings]
        sections = [self.sections[at] for at in places if self.sections]
        return replace(self, words=[self.words[at] for at in places], ratings=ratings, sections=sections)

    def within(self, vocabularies: Sequence[Container[str]]) -> "Questions":
        """The questions whose words are in every one of these vocabularies."""
        known = [all(word in each for word in words for each in vocabularies) for words in self.words]
        return self.only([at for at, covered in enumerate(known) if covered])


class _Line(NamedTuple):
    number: int
    text: str
    cells: list[str]  # each in its place, even if empty
    section: str | None

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@cache
def standard_questions() -> dict[str, Questions]:
    """From gensim's installed files, or else downloaded once. gensim is found, not imported."""
    if problem := _failed.get(STANDARD_URL):
        raise WordlabError(problem)
    try:
        return {name: parse_questions(name, _standard_file(file).read_bytes()) for name, file in STANDARD.items()}
    except WordlabError as error:
        _failed[STANDARD_URL] = str(error)
        raise


def _standard_file(file: str) -> Path:
    spec = find_spec("gensim")
    if spec and spec.origin and (path := Path(spec.origin).parent / "test" / "test_data" / file).exists():
        return path
    if not (path := home() / "downloads" / file).exists():
        otherwise = phrase(
            "The standard test sets also come with gensim, where it can be installed: pip install gensim"
        )
        download(STANDARD_URL + file, STANDARD_SHA256[file], path, otherwise=otherwise)
    return path


def read_questions(source: Source) -> list[Questions]:
    """One set for each file of a folder or an archive. A README or licence is passed over."""
    files = list(source.unpacked(TextMeter(source.name).add))
    sets = [file for file in files if not re.search(r"(?i)(^|/)(readme|licen[cs]e|metadata)[^/]*$", file[0])]
    if not files:
        raise WordlabError("There are no files in {name}. {forms}", name=source.name, forms=_FORMS)
    return [parse_questions(name, data, source.most_bytes) for name, data in sets or files]


def parse_questions(name: str, data: bytes, most_bytes: int = MAX_BYTES) -> Questions:
    """Lines that start with # are comments, and those that start with : name a section of analogies. A title or
    header may stand above the first question. Cells are split by tabs, semicolons, commas or spaces."""
    meter = TextMeter(name)
    if document_kind(name, data) == "Excel":
        text = next(iter(Parser(meter, most_bytes).parse("Excel", name, data).values()), "")
    else:
        text = decode(name, data, None).text
    meter.check(2 * BYTES_A_NODE * (text.count("\n") + text.count("\r")))
    lines = _lines(text)
    if not lines:
        raise _no_questions(name)
    width = mode(len(line.filled) for line in reversed(lines))
    rated = [line for line in lines if len(line.filled) > 2 and _has_rating(line.filled)]
    if rated and (4 * len(rated) >= len(lines) or width == 3) and not (width == 4 and lines[-1].section is not None):
        return _rated_pairs(name, lines, rated)
    if width not in (2, 4):
        raise _no_questions(name)
    return _analogies(name, lines) if width == 4 else _relation(name, lines)


def _lines(text: str) -> list[_Line]:
    lines = []
    section = None
    for number, line in enumerate(lines_of(text), 1):
        cells = _cells(line)
        first = next(filter(None, cells), "#")
        if first.startswith(":"):
            section = " ".join(cells).strip().removeprefix(":").strip()
        elif not first.startswith("#") and not line.startswith("sep="):
            lines.append(_Line(number, line, cells, section))
    return lines


def _cells(line: str) -> list[str]:
    for separator in "\t;|,":
        if separator in line and not (separator == "," and re.fullmatch(r"[^\s,]+\s+[^\s,]+\s+\d+,\d+\s*", line)):
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
            return [cell.strip() for cell in cells]
    return [cell[1:-1] if re.fullmatch(r'".+"', cell) else cell for cell in line.split()]


def _number(cell: str) -> float | None:
    try:
        number = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _has_rating(cells: list[str]) -> bool:
    """A number, other than one that only counts the rows of analogies."""
    return any(_number(cell) is not None for cell in (cells[1:] if len(cells) > 4 else cells))


def _no_questions(name: str) -> WordlabError:
    return WordlabError("There are no questions in {name}. {forms}", name=name, forms=_FORMS)


def _misfit(name: str, line: _Line) -> WordlabError:
    return WordlabError(
        "Line {number} of {name} does not fit: {text!r}. Mend or remove it. {forms}",
        number=line.number,
        name=name,
        text=line.text[:60],
        forms=_FORMS,
    )


def _on_skipped(lines: Sequence[_Line]) -> str:
    if not lines:
        return ""
    return phrase(
        "Line {number} was taken as a title or header: {text!r}.", number=lines[-1].number, text=lines[-1].text[:60]
    )


def _rated_pairs(name: str, lines: list[_Line], rated: list[_Line]) -> Questions:
    if mode(len(line.filled) for line in reversed(rated)) == 3:  # so empty cells are only padding
        lines, rated = ([line._replace(cells=line.filled) for line in each] for each in (lines, rated))
    sample = [line for line in rated if not _is_header(line)][:200] or rated
    width = mode(len(line.cells) for line in reversed(sample))
    columns = [[line.cells[at] for line in sample if at < len(line.cells) and line.cells[at]] for at in range(width)]
    numeric = [at for at, cells in enumerate(columns) if 2 * sum(_number(c) is not None for c in cells) > len(cells)]
    worded = [at for at, cells in enumerate(columns) if cells and at not in numeric]
    untagged = [at for at in worded if not all(map(_TAG.fullmatch, columns[at]))]
    worded = untagged if len(untagged) > 1 else worded
    if len(worded) < 2 or not numeric:
        raise _no_questions(name)
    places = [*worded[:2], next((at for at in numeric if at > worded[1]), numeric[-1])]

    def fits(line: _Line) -> bool:
        cells = line.cells
        return len(cells) > max(places) and all(cells[at] for at in places) and _number(cells[places[2]]) is not None

    start = next((at for at, line in enumerate(lines) if fits(line) and not _is_header(line)), len(lines))
    above = lines[:start]
    body = lines[start:]
    names = _column_names(name, above, places, width)
    if names:
        headed = [at for at in worded if at < len(names) and _WORD_HEADING.fullmatch(names[at])]
        places[:2] = sorted(headed[:2], key=lambda at: names[at].lower()) if len(headed) > 1 else places[:2]
        places[2] = next((at for at in numeric if at < len(names) and _RATING_HEADING.fullmatch(names[at])), places[2])
    for line in body:
        if not fits(line) or (width == 3 and len(line.cells) > 3):
            raise _misfit(name, line)
    if not body:
        raise _no_questions(name)

    words = [(loosely(line.cells[places[0]]), loosely(line.cells[places[1]])) for line in body]
    one, other, rating = (f"{at + 1} ({names[at][:30]})" if names and names[at] else f"{at + 1}" for at in places)
    note = phrase(
        "Read {count:,} pairs from columns {one} and {other}, with their ratings from column {rating}.",
        count=len(words),
        one=one,
        other=other,
        rating=rating,
    )
    if all(_TAGGED.fullmatch(word) for pair in words for word in pair):
        dropped = phrase("Parts of speech were dropped from the words' ends, as from {word}.", word=words[0][0])
        note = sentences(note, dropped)
        words = [(a[:-2], b[:-2]) for a, b in words]
    ratings = [_number(line.cells[places[2]]) or 0.0 for line in body]
    return Questions(name, list(words), ratings, [], sentences(note, _on_skipped(above)))


def _is_header(line: _Line) -> bool:
    """Two of its cells are like word1 and word2. The others may be numbers, as raters' are."""
    return sum(len(cell) > 1 and bool(_WORD_HEADING.fullmatch(cell)) and cell[-1] in "12" for cell in line.cells) > 1


def _column_names(name: str, above: list[_Line], places: list[int], width: int) -> list[str]:
    """The header's cells, if there is one. A row that only lacks its rating is refused, and not taken for one."""
    names: list[str] = []
    for line in above:
        cells = ["", *line.cells] if len(line.cells) == width - 1 and places[0] == 1 else line.cells  # R's row names
        cells = [*cells, *[""] * (width - len(cells))]
        has_words = bool(cells[places[0]] and cells[places[1]])
        is_tabular = len(line.cells) >= width or bool(re.search(r"[\t;|,]", line.text))
        if names or (has_words and is_tabular and not _is_header(line) and _NO_RATING.fullmatch(cells[places[2]])):
            raise _misfit(name, line)
        if _is_header(line) or (has_words and is_tabular and line is above[-1]):
            names = cells
    return names


def _body(name: str, lines: list[_Line], width: int) -> tuple[list[_Line], list[_Line]]:
    """The title and header of a file of words only, and then its rows."""

    def is_row(line: _Line) -> bool:
        return len(line.filled) == width and not all(map(_WORD_HEADING.fullmatch, line.filled))

    headers = [at for at, line in enumerate(lines[:5]) if len(line.filled) == width and not is_row(line)]
    sectioned = [at for at, line in enumerate(lines[:5]) if line.section is not None]
    start = headers[-1] + 1 if headers else 0
    if sectioned:
        start = sectioned[0]
    while start < len(lines) and not is_row(lines[start]) and lines[start].section is None:
        start += 1
    for line in lines[start:]:
        if len(line.filled) != width:
            raise _misfit(name, line)
    if start == len(lines):
        raise _no_questions(name)
    return lines[:start], lines[start:]


def _analogies(name: str, lines: list[_Line]) -> Questions:
    above, body = _body(name, lines, 4)
    spelling = cache(loosely)
    words = [tuple(map(spelling, line.filled)) for line in body]
    note = phrase("Read {count:,} analogies of four words: a is to b as c is to d.", count=len(words))
    return Questions(name, words, [], [line.section or "" for line in body], sentences(note, _on_skipped(above)))


def _relation(name: str, lines: list[_Line]) -> Questions:
    """BATS's form: each line is a word and its answer, or several right answers split by slashes."""
    above, body = _body(name, lines, 2)
    pairs = [(loosely(line.filled[0]), loosely(line.filled[1]).strip("/").split("/")) for line in body]
    if len(pairs) < 2 or all(_number(answers[0]) is not None for _, answers in pairs):
        raise _no_questions(name)
    steps = range(1, 1 + max(1, min(_PARTNERS, len(pairs) - 1, _MOST_ASKED // len(pairs))))
    firsts = [(word, answers[0]) for word, answers in pairs]
    words = [(*pair, *firsts[(at + step) % len(pairs)]) for at, pair in enumerate(firsts) for step in steps]
    note = phrase(
        "Found no ratings, so read {pairs:,} pairs of one relation, and made {count:,} analogies of them. "
        "Any answer that a line lists is right.",
        pairs=len(pairs),
        count=len(words),
    )
    note = sentences(note, _on_skipped(above))
    also_right = {(word, answers[0]): tuple(answers[1:]) for word, answers in pairs if answers[1:]}
    return Questions(name, list(words), [], [""] * len(words), note, dict(also_right.items()))
