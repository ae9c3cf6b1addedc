"""From a word's passages to its counts, their PMI, and short vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..analysis.ratios import row
from ..analysis.words import nearest
from ..arrays import Array, largest
from ..corpus.corpus import Corpus
from ..measures.scores import Embedding
from ..memo import memo
from ..models.ppmi_svd import PpmiSvd
from ..models.vectors import Vectors

UNSMOOTHED = 1.0  # PPMI just as the lesson defines it


def passages_of(corpus: Corpus, word: str, most: int, reach: int = 8) -> list[list[str]]:
    """The tokens around some of a word's occurrences, evenly spread through the text."""
    tokens = corpus.tokens
    places = np.flatnonzero(tokens.ids == corpus.find(word))
    found = []
    for part in np.array_split(places, min(most, len(places))):
        place = part[len(part) // 2]
        document = np.searchsorted(tokens.starts, place, side="right")
        first = max(tokens.starts[document - 1], place - reach)
        last = min(tokens.starts[document], place + reach + 1)
        found.append([tokens.words[number] for number in tokens.ids[first:last]])
    return found


def sightings(corpus: Corpus, word: str, contexts: Sequence[str]) -> list[int]:
    """How often each context is in the word's window, however far away."""
    occurrences = row(corpus, corpus.find(word)).occurrences
    return [int(occurrences[corpus.find(context)]) for context in contexts]


def closest(corpus: Corpus, matrix: Array, word: str, most: int = 5) -> list[tuple[str, float]]:
    """A word's neighbours, by any matrix that has a row for each word."""
    embedding = Embedding(corpus.words, matrix)
    number = corpus.find(word)
    return nearest(embedding, embedding.unit[number], most, [number])


def near_and_unrelated(corpus: Corpus, matrix: Array, word: str) -> tuple[list[str], Array, Array]:
    """The word, four neighbours and two words at right angles to it: with their unit vectors, and their cosines."""
    unit = Embedding(corpus.words, matrix).unit
    cosines = unit @ unit[corpus.find(word)]
    chosen = np.concatenate([largest(cosines, 5), largest(-np.abs(cosines), 2)])
    return [corpus.words[number] for number in chosen], unit[chosen], cosines[chosen]


@dataclass(frozen=True)
class Surprise:
    context: str
    count: float
    expected: float  # if words fell together by chance

    @property
    def times(self) -> float:
        return self.count / self.expected

    @property
    def pmi(self) -> float:
        return float(np.log(self.times))


def surprises(corpus: Corpus, word: str, most: int) -> tuple[list[Surprise], list[Surprise]]:
    """A word's contexts of the largest counts, and those of the largest PMI."""
    number = corpus.find(word)
    totals = corpus.counts.totals
    counts = row(corpus, number).weighted
    expected = totals[number] * totals / totals.sum()
    seen = np.flatnonzero(counts)

    def best(merit: Array) -> list[Surprise]:
        return [Surprise(corpus.words[k], float(counts[k]), float(expected[k])) for k in seen[largest(merit, most)]]

    return best(counts[seen]), best(counts[seen] / expected[seen])


@memo(1)
def ppmi_table(corpus: Corpus) -> Array:
    return PpmiSvd(smoothing=UNSMOOTHED).matrix(corpus).toarray()


def corner(corpus: Corpus, vectors: Vectors, words: Sequence[str], dim: int) -> tuple[Array, Array]:
    """These words' PPMI with each other, and the same as the SVD's first `dim` dimensions rebuild it."""
    assert vectors.context is not None
    numbers = [corpus.find(word) for word in words]
    rebuilt = vectors.word[numbers, :dim] @ vectors.context[numbers, :dim].T
    return ppmi_table(corpus)[np.ix_(numbers, numbers)], rebuilt
