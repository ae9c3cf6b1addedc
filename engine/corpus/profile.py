"""What a corpus holds, for a look before training."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .catalogue import catalogue
from .corpus import Corpus


@dataclass(frozen=True)
class Profile:
    documents: int
    tokens: int
    distinct: int
    vocabulary: int
    dropped_tokens: int
    first_dropped: list[str]  # the most frequent words that miss the vocabulary


def profile(corpus: Corpus) -> Profile:
    tokens = corpus.tokens
    size = len(corpus.words)
    dropped = int(tokens.frequency[size:].sum())
    return Profile(corpus.documents, len(tokens.ids), len(tokens.words), size, dropped, tokens.words[size : size + 12])


def preview_numbers(corpus: Corpus, documents: int = 5) -> list[int]:
    """Which documents to show, counted from 1: the first, or for a synthetic text some early ones with no slip."""
    listed = catalogue()[corpus.origin].preview if corpus.origin in catalogue() else []
    numbers = [number for number in listed if number <= corpus.documents] or range(1, corpus.documents + 1)
    return list(numbers[:documents])


def preview(corpus: Corpus, documents: int = 5, most: int = 40) -> list[list[str]]:
    """The first tokens of each of those documents."""
    tokens = corpus.tokens
    spans = (tokens.starts[number - 1 : number + 1] for number in preview_numbers(corpus, documents))
    return [[tokens.words[word] for word in tokens.ids[first : min(last, first + most)]] for first, last in spans]


def zipf(corpus: Corpus) -> tuple[Array, Array, list[str]]:
    """Places in the frequency order (from 1, evenly spread on a log axis), and the frequency and word at each."""
    places = np.unique(np.geomspace(1, len(corpus.tokens.words), 400).round().astype(int))
    return places, corpus.tokens.frequency[places - 1], [corpus.tokens.words[place - 1] for place in places]


def corner(corpus: Corpus, first: int, size: int) -> tuple[list[str], Array]:
    """A square of X: `size` words from place `first` in the frequency order, against themselves."""
    words = np.arange(first, min(first + size, len(corpus.words)))
    return corpus.words[first : first + size], corpus.counts.rows(words).dense(len(corpus.words))[:, words]
