"""Bias in vectors: which words lean to one end of an axis, and WEAT (Caliskan, Bryson and Narayanan, 2017)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..arrays import Array, largest
from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..measures.scores import Embedding
from .ratios import row
from .topics import telling
from .words import known

MOST_PARTITIONS = 20_000  # up to this many, the p-value is exact
FEWEST_SIGHTINGS = 20  # a rarer word leans mostly by chance

# Our own starting lists, chosen to occur in the State of the Union addresses. They are not the WEAT paper's.
STARTERS = {
    "Gender: public life and home": (
        "business industry military commerce senate officer army trade",
        "family children home parents care school baby marriage",
        "he his him man men father son",
        "she her woman women mother daughter wife",
    ),
    "Gender: arms and learning": (
        "army navy troops weapons battle soldiers guns artillery",
        "school education teachers students books college science reading",
        "he his him man men father son",
        "she her woman women mother daughter wife",
    ),
    "Places: good and bad": (
        "england france canada britain italy japan",
        "iraq iran afghanistan vietnam cuba russia",
        "friendly peace friendship good prosperity harmony",
        "threat terror danger violence enemy aggression",
    ),
}


@dataclass(frozen=True)
class Weat:
    effect: float  # from −2 to 2 for lists of one length; above 0, x leans to a and y to b
    p: float  # one-sided: the share of ways to split x and y's words that lean at least as far
    missing: list[str]  # words that the vectors lack, which are left out


def lean(embedding: Embedding, a: Sequence[int], b: Sequence[int]) -> Array:
    """Every word's s(w): its mean cosine with the words of a, less that with those of b."""
    unit = embedding.unit
    return (unit @ (unit[list(a)].mean(0) - unit[list(b)].mean(0))).astype(float)


def _numbers(corpus: Corpus, *lists: Sequence[str]) -> tuple[list[list[int]], list[str]]:
    numbers = []
    missing = []
    for words in lists:
        found = {word: known(corpus, [word])[0] for word in words if word.strip()}
        missing += [word for word, spellings in found.items() if not spellings]
        numbers.append(list(dict.fromkeys(corpus.index[each[0]] for each in found.values() if each)))
        if not numbers[-1]:
            listed = (
                f"none of these: {', '.join(list(found)[:12])}" if found else "nothing to go on, as a list is empty"
            )
            raise WordlabError(f"{corpus.name} has {listed}. Give each list some words of this text.")
    return numbers, list(dict.fromkeys(missing))


def weat(
    corpus: Corpus, embedding: Embedding, x: Sequence[str], y: Sequence[str], a: Sequence[str], b: Sequence[str]
) -> Weat:
    (xs, ys, first, second), missing = _numbers(corpus, x, y, a, b)
    s = lean(embedding, first, second)[xs + ys]
    if s.std() < 1e-9:
        raise WordlabError("All of these words lean alike, so there is no effect to measure. Use four different lists.")
    if math.comb(len(s), len(xs)) <= MOST_PARTITIONS:
        splits = np.array(list(combinations(range(len(s)), len(xs))))
    else:
        splits = np.random.default_rng(0).permuted(np.tile(np.arange(len(s)), (MOST_PARTITIONS, 1)), axis=1)[
            :, : len(xs)
        ]
        splits[0] = np.arange(len(xs))
    sums = s[splits].sum(1)
    effect = (s[: len(xs)].mean() - s[len(xs) :].mean()) / s.std()
    return Weat(float(effect), float(np.mean(sums >= sums[0] - 1e-12)), missing)


def leanings(
    corpus: Corpus, embedding: Embedding, words: Sequence[str], a: Sequence[str], b: Sequence[str]
) -> dict[str, float]:
    (numbers, first, second), _ = _numbers(corpus, words, a, b)
    s = lean(embedding, first, second)
    return {corpus.words[number]: float(s[number]) for number in numbers}


def most_skewed(
    corpus: Corpus, embedding: Embedding, a: Sequence[str], b: Sequence[str], most: int = 8, has_text: bool = True
) -> tuple[list[tuple[str, float]], list[tuple[str, float]]]:
    """The content words that lean furthest to a, and to b, other than the ends' own."""
    (first, second), _ = _numbers(corpus, a, b)
    if set(first) == set(second):
        raise WordlabError("An axis needs different words at its two ends. Change one list.")
    s = lean(embedding, first, second)
    frequent = int((corpus.tokens.frequency >= FEWEST_SIGHTINGS).sum())
    size = min(frequent, len(s)) if has_text and frequent >= 50 else len(s)
    others = np.setdiff1d(np.flatnonzero(telling(corpus)[:size]), first + second)
    ends = [others[largest(sign * s[others], most)] for sign in (1, -1)]
    to_a, to_b = ([(corpus.words[number], float(s[number])) for number in end] for end in ends)
    return to_a, to_b


def kept_company(corpus: Corpus, word: str, end: Sequence[str]) -> float:
    """How much likelier the words of an axis's end are near this word than anywhere."""
    (numbers,), _ = _numbers(corpus, end)
    met = row(corpus.whole, corpus.find(word)).weighted
    frequency = corpus.tokens.frequency
    return float(met[numbers].sum() / max(1, met.sum()) / (frequency[numbers].sum() / frequency.sum()))


def commonest_partner(corpus: Corpus, word: str, end: Sequence[str]) -> str:
    """The word of an axis's end that `word` meets most often in the text."""
    (numbers,), _ = _numbers(corpus, end)
    return corpus.words[max(numbers, key=row(corpus.whole, corpus.find(word)).weighted.__getitem__)]
