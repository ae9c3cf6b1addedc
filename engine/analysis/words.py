"""Neighbours, vector arithmetic and axes named by words. Every figure comes from the full vectors."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, largest, unit_rows
from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..measures.scores import Embedding
from ..phrases import phrase
from ..reading.spelling import case_folded, normalise, split_words
from .snapshot import Snapshot

# An analogy is unreliable if one of its words occurs less often than this, in a text that is smaller than this.
ENOUGH_OCCURRENCES = 200
LARGE_TEXT = 10_000_000  # tokens
_SIGNS = {"+": 1.0, "-": -1.0, "−": -1.0, "–": -1.0}
_TIMES = ("*", "×")
_HALF_WIDTH = str.maketrans("＋－＊．", "+-*.")
_OPERATOR = re.compile(r"([+\-−–*×])")
_NUMBER = re.compile(r"\d{1,9}(\.\d*)?|\.\d+")
_ANALOGIES = (
    re.compile(r"(\S+) is to (\S+?),? as (\S+) is to\W*(?:what\W*)?", re.I),
    re.compile(r"(\w+) ?之于 ?(\w+?)\W*(?:如同|正如|相当于) ?(\w+) ?之于\W*(?:什么\W*)?"),
    re.compile(r"(\w+) ?[:：] ?(\w+) ?(?:[:：]{2}|[=＝]) ?(\w+)\W*"),
)
_FORM = phrase("Join words with + and −, and put any weight before its word: king − man + 0.5 * woman.")


def known(corpus: Corpus, typed: Sequence[str]) -> tuple[list[str], list[str]]:
    """The typed words that the vocabulary has, in its spelling, and a message for each that it lacks."""
    terms, problems = known_terms(corpus, [(1.0, word) for word in typed if word.strip()])
    return list(dict.fromkeys(word for _, word in terms)), problems


def analogy_terms(typed: str) -> str:
    """“a is to b as c is to”, its Chinese, or “a : b :: c”, as three words. Anything else stays as it is."""
    for form in _ANALOGIES:
        if said := form.fullmatch(" ".join(typed.split())):
            return " ".join(said.groups())
    return typed


def all_known(corpus: Corpus, lists: Sequence[Sequence[str]]) -> tuple[list[list[str]], list[str]]:
    found = [known(corpus, each) for each in lists]
    return [words for words, _ in found], list(dict.fromkeys(problem for _, problems in found for problem in problems))


def known_terms(corpus: Corpus, terms: Sequence[tuple[float, str]]) -> tuple[list[tuple[float, str]], list[str]]:
    """As `known`, for the terms of a sum."""
    found = []
    problems = []
    for weight, word in terms:
        try:
            found.append((weight, corpus.words[corpus.find(word)]))
        except WordlabError as error:
            problems.append(str(error))
    return found, list(dict.fromkeys(problems))


def nearest(
    embedding: Embedding, direction: Array, most: int, leave_out: Sequence[int] = ()
) -> list[tuple[str, float]]:
    cosines = embedding.unit @ unit_rows(direction)
    cosines[list(leave_out)] = -np.inf
    return [(embedding.words[at], float(cosines[at])) for at in largest(cosines, most) if np.isfinite(cosines[at])]


def neighbours(snapshot: Snapshot, word: str, most: int = 10) -> list[tuple[str, float]]:
    """The words of highest cosine, best first."""
    number = snapshot.corpus.find(word)
    return nearest(snapshot.embedding, snapshot.embedding.unit[number], most, [number])


def shared_neighbours(snapshots: Sequence[Snapshot], word: str, most: int) -> list[str]:
    """For an example: the word's nearest under the last run that was trained here, among words that every run has."""
    judge = ([each for each in snapshots if each.run.has_text] or snapshots)[-1]
    if not known(judge.corpus, [word])[0]:
        return []
    near = [found for found, _ in neighbours(judge, word, 50)]
    return [found for found in near if all(found in each.corpus.index for each in snapshots)][:most]


def similarity(snapshot: Snapshot, a: str, b: str) -> float:
    unit = snapshot.embedding.unit
    return float(np.clip(unit[snapshot.corpus.find(a)] @ unit[snapshot.corpus.find(b)], -1, 1))


@dataclass(frozen=True)
class Closeness:
    cosine: float
    place: int  # the better of each word's places among the other's neighbours, from 1
    among: int  # the other words

    @property
    def is_close(self) -> bool:
        """Models differ in their usual cosine, so the place decides: the nearest 1%, or in a small text the first 5."""
        return self.cosine > 0 and self.place <= max(5, self.among // 100)


def closeness(snapshot: Snapshot, a: str, b: str) -> Closeness:
    unit = snapshot.embedding.unit
    first = snapshot.corpus.find(a)
    second = snapshot.corpus.find(b)
    place = min(_place(unit @ unit[first], second, [first]), _place(unit @ unit[second], first, [second]))
    return Closeness(similarity(snapshot, a, b), place, len(unit) - 1)


def _place(cosines: Array, wanted: int, leave_out: Sequence[int]) -> int:
    """1 if no other word has a higher cosine."""
    return 1 + int((np.delete(cosines, [*leave_out, wanted]) > cosines[wanted]).sum())


def parse_sum(text: str, known: Collection[str] = ()) -> list[tuple[float, str]]:
    """The weights and words of "king − man + woman". A known word stays whole, whatever signs it holds."""
    pieces = []
    for piece in text.split():
        if piece.casefold() in known:
            pieces.append(piece)
        else:
            pieces += filter(None, _OPERATOR.split(piece.translate(_HALF_WIDTH)))
    terms: list[tuple[float, str]] = []
    while pieces:
        if terms and pieces[0] not in _SIGNS:
            raise WordlabError("A + or − is missing before “{word}”. {advice}", word=pieces[0], advice=_FORM)
        weight = _SIGNS[pieces.pop(0)] if pieces[0] in _SIGNS else 1.0
        if len(pieces) > 1 and pieces[1] in _TIMES and _NUMBER.fullmatch(pieces[0]):
            weight = weight * float(pieces[0])
            pieces = pieces[2:]
        if not pieces or pieces[0] in (*_SIGNS, *_TIMES):
            raise WordlabError("A word is missing after a sign. {advice}", advice=_FORM)
        terms.append((weight, pieces.pop(0)))
    if not terms:
        raise WordlabError("There is nothing to add up. {advice}", advice=_FORM)
    return terms


def arithmetic(snapshot: Snapshot, terms: Sequence[tuple[float, str]], most: int = 10) -> list[tuple[str, float]]:
    """The words nearest to a weighted sum of unit vectors, other than those in the sum."""
    numbers = [snapshot.corpus.find(word) for _, word in terms]
    direction = np.array([weight for weight, _ in terms], np.float32) @ snapshot.embedding.unit[numbers]
    if np.linalg.norm(direction) < 1e-6:
        raise WordlabError("These words cancel out, so the sum points nowhere. Change one of them.")
    return nearest(snapshot.embedding, direction, most, numbers)


def analogy(snapshot: Snapshot, a: str, b: str, c: str, most: int = 10) -> list[tuple[str, float]]:
    """a is to b as c is to which words?"""
    return arithmetic(snapshot, [(1, b), (-1, a), (1, c)], most)


def place_of_answer(snapshot: Snapshot, a: str, b: str, c: str, expected: str) -> int:
    """Where `expected` comes among the analogy's answers, from 1."""
    asked = [snapshot.corpus.find(word) for word in (a, b, c)]
    wanted = snapshot.corpus.find(expected)
    if wanted in asked:
        raise WordlabError("The question's own words are left out of the answers. Expect a fourth word.")
    unit = snapshot.embedding.unit
    return _place(unit @ (np.array([-1, 1, 1], np.float32) @ unit[asked]), wanted, asked)


def occurrences(corpus: Corpus, typed: str) -> int:
    """In the whole text, even of a word that is too rare for the vocabulary."""
    tokens = corpus.tokens
    word = case_folded(typed) if tokens.is_case_folded else normalise(typed)
    return int(tokens.frequency[tokens.words.index(word)]) if word in tokens.words else 0


def is_too_small(corpus: Corpus, words: Sequence[str]) -> bool:
    """Whether the text that was trained on is too small to have taught all of these words well."""
    share = corpus.options.fraction
    fewest = min(occurrences(corpus, word) for word in words)
    return share * len(corpus.tokens.ids) < LARGE_TEXT and share * fewest < ENOUGH_OCCURRENCES


def parse_axis(text: str) -> tuple[list[str], list[str]]:
    """The words at the two ends of "he him, she her", or of "war peace". Beside a comma, 、 stays within an end."""
    halves = re.split("[,，；：]", text)
    if len(halves) == 1:
        halves = text.split("、")
    ends = [words for words in map(split_words, halves) if words]
    ends = [[word] for word in ends[0]] if len(ends) == 1 else ends
    if len(ends) != 2:
        raise WordlabError("Name an axis by its two ends, with one comma between them: war battle, peace.")
    return ends[0], ends[1]


def on_axes(snapshot: Snapshot, words: Sequence[str], axes: Sequence[tuple[Sequence[str], Sequence[str]]]) -> Array:
    """(words, axes): each word's cosine with the direction from an axis's first words to its second."""

    def units(typed: Sequence[str]) -> Array:
        return snapshot.embedding.unit[[snapshot.corpus.find(word) for word in typed]]

    directions = np.array([units(high).mean(0) - units(low).mean(0) for low, high in axes])
    if np.linalg.norm(directions, axis=1).min() < 1e-6:
        raise WordlabError("An axis needs different words at its two ends. Change one end.")
    return units(words) @ unit_rows(directions).T
