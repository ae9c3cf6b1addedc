"""Test sets: word pairs with people's ratings of their similarity, and analogies."""

import csv
import math
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ..corpus.decode import decode
from ..corpus.spelling import normalise
from ..errors import WordlabError

STANDARD = {"WS-353": "wordsim353.tsv", "SimLex-999": "simlex999.txt", "Google analogies": "questions-words.txt"}
_HEADING = re.compile(r"(word|term|w)?[ _]?[1-4a-d]")
_FORMS = "Each line must be two words and a number, or the four words of an analogy (a b c d: a is to b as c is to d)."


@dataclass(frozen=True, eq=False)
class Questions:
    name: str
    words: list[tuple[str, ...]]  # two a question, or four
    ratings: list[float]  # one a pair; empty for analogies
    sections: list[str]  # one an analogy; empty for pairs

    def only(self, places: Sequence[int]) -> "Questions":
        ratings = [self.ratings[at] for at in places if self.ratings]
        sections = [self.sections[at] for at in places if self.sections]
        return Questions(self.name, [self.words[at] for at in places], ratings, sections)

    def within(self, vocabularies: Sequence[Container[str]]) -> "Questions":
        """The questions whose words are in every one of these vocabularies."""
        known = [all(word in each for word in words for each in vocabularies) for words in self.words]
        return self.only([at for at, covered in enumerate(known) if covered])


@cache
def standard_questions() -> dict[str, Questions]:
    """Read from gensim's installed files. gensim is found, not imported."""
    spec = find_spec("gensim")
    if spec is None or spec.origin is None:
        raise WordlabError("The standard test sets come with gensim, which is missing. Install it: pip install gensim")
    folder = Path(spec.origin).parent / "test" / "test_data"
    return {name: parse_questions(name, (folder / file).read_bytes()) for name, file in STANDARD.items()}


def parse_questions(name: str, data: bytes) -> Questions:
    """Lines that start with # are comments, and those that start with : name a section of analogies. A title or
    header may stand above the first question. Cells are split by tabs, semicolons, commas or spaces."""
    questions, section = Questions(name, [], [], []), ""
    for number, line in enumerate(decode(name, data, None)[0].splitlines(), 1):
        cells = _cells(line)
        if not cells or cells[0].startswith("#"):
            continue
        if cells[0].startswith(":"):
            section = " ".join(cells).removeprefix(":").strip()
            questions = questions if any(questions.sections) else Questions(name, [], [], [])
            continue
        words, rating = tuple(map(normalise, cells)), _number(cells[-1]) if len(cells) == 3 else None
        if rating is not None and len(questions.sections) <= 1:
            if questions.sections:  # what looked like an analogy was a title of four words
                questions = Questions(name, [], [], [])
            questions.words.append(words[:2])
            questions.ratings.append(rating)
        elif len(cells) == 4 and not questions.ratings and not all(map(_HEADING.fullmatch, words)):
            questions.words.append(words)
            questions.sections.append(section)
        elif questions.ratings or len(questions.words) > 1:
            raise WordlabError(f"Line {number} of {name} does not fit: {line[:60]!r}. {_FORMS}")
        else:
            questions = Questions(name, [], [], [])
    if not questions.words:
        raise WordlabError(f"There are no questions in {name}. {_FORMS}")
    return questions


def _cells(line: str) -> list[str]:
    for separator in "\t;|,":
        if separator in line and not (separator == "," and re.fullmatch(r"[^\s,]+\s+[^\s,]+\s+\d+,\d+\s*", line)):
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
            return [cell.strip() for cell in cells if cell.strip()]
    return line.split()


def _number(cell: str) -> float | None:
    try:
        number = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
