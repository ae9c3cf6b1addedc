"""Similarity and analogy scores, by the same rules as gensim's evaluate_word_pairs and evaluate_word_analogies."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Array, unit_rows
from ..corpus.tokenise import normalise
from .questions import Questions

FEWEST = 20  # covered questions; a score on fewer is mostly chance
ANALOGY_WORDS = 30_000  # analogies are asked and answered among this many of the most frequent words
_RESAMPLES = 1000


@dataclass(frozen=True, eq=False)
class Embedding:
    """Words, most frequent first, and one vector each."""

    words: Sequence[str]
    matrix: Array

    @cached_property
    def unit(self) -> Array:
        return unit_rows(self.matrix)

    @cached_property
    def folded(self) -> list[str]:
        """Imported vectors may tell Paris from paris, and questions do not."""
        return [word.lower() if word.isascii() else normalise(word) for word in self.words]

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: number for number, word in reversed(list(enumerate(self.folded)))}


@dataclass(frozen=True)
class Score:
    """Spearman's correlation with the ratings, or the share of analogies answered. None: too few questions."""

    value: float | None
    covered: int
    asked: int
    interval: tuple[float, float] | None = None  # 95%, by resampling the pairs
    sections: dict[str, "Score"] = field(default_factory=dict)

    def parts(self) -> tuple[str, str]:
        """The figure × 100, and what it rests on."""
        coverage = f"on {self.covered:,} of {self.asked:,}"
        if self.value is None:
            return "too few questions" if self.covered < FEWEST else "undefined, as all tie", coverage
        interval = f"[{100 * self.interval[0]:.0f}, {100 * self.interval[1]:.0f}] " if self.interval else ""
        return f"{100 * self.value:.1f}", interval + coverage

    def __str__(self) -> str:
        return " ".join(self.parts())


def score(embeddings: Sequence[Embedding], questions: Questions, intervals: bool = True) -> list[Score]:
    """One score an embedding, all on the questions that every one of them covers."""
    numbers = [np.array([[each.index.get(w, -1) for w in words] for words in questions.words]) for each in embeddings]
    limit = np.inf if questions.ratings else ANALOGY_WORDS
    covered = np.all([((each >= 0) & (each < limit)).all(1) for each in numbers], 0)
    if questions.ratings:
        ratings = np.array(questions.ratings)[covered]
        cosines = [
            (e.unit[n[covered, 0]] * e.unit[n[covered, 1]]).sum(1) for e, n in zip(embeddings, numbers, strict=True)
        ]
        return [_similarity(each, ratings, len(covered), intervals) for each in cosines]
    results, sections = [], np.array(questions.sections)
    for embedding, each in zip(embeddings, numbers, strict=True):
        right = np.zeros(len(covered), bool)
        right[covered] = _answers(embedding, each[covered, :3]) == each[covered, 3]
        parts = {
            s: _share(right[sections == s], covered[sections == s]) for s in dict.fromkeys(questions.sections) if s
        }
        results.append(Score(_share(right, covered).value, int(covered.sum()), len(covered), sections=parts))
    return results


def _similarity(cosines: Array, ratings: Array, asked: int, intervals: bool) -> Score:
    size = len(ratings)
    if size < FEWEST or not np.ptp(cosines) or not np.ptp(ratings):
        return Score(None, size, asked)
    interval = None
    if intervals:
        picks = np.random.default_rng(0).integers(size, size=(_RESAMPLES, size))
        low, high = np.nanquantile(_spearman(cosines, ratings, picks), (0.025, 0.975))
        interval = float(low), float(high)
    return Score(float(_spearman(cosines, ratings, np.arange(size)[None])[0]), size, asked, interval)


def _spearman(x: Array, y: Array, picks: Array) -> Array:
    from scipy.stats import rankdata

    x, y = (rankdata(values[picks], axis=1) - (picks.shape[1] + 1) / 2 for values in (x, y))
    with np.errstate(invalid="ignore"):  # a resample may hold one value only
        return (x * y).sum(1) / np.sqrt((x * x).sum(1) * (y * y).sum(1))


def _share(right: Array, covered: Array) -> Score:
    size = int(covered.sum())
    return Score(float(right.sum() / size) if size >= FEWEST else None, size, len(covered))


def _answers(embedding: Embedding, given: Array) -> Array:
    """The word nearest to b − a + c, other than those three. Questions reuse few words, so score each once."""
    unit = embedding.unit[:ANALOGY_WORDS]
    same = np.array([embedding.index[word] for word in embedding.folded[:ANALOGY_WORDS]])
    variants = np.flatnonzero(same != np.arange(len(same)))
    answers = np.empty(len(given), np.int64)
    for first in range(0, len(given), 512):
        used, places = np.unique(given[first : first + 512], return_inverse=True)
        cosines = unit[used] @ unit.T
        cosines[np.arange(len(used)), used] = np.nan
        cosines[:, variants] = np.where(same[variants] == used[:, None], np.nan, cosines[:, variants])
        for at, (a, b, c) in enumerate(places.reshape(-1, 3), first):
            answers[at] = np.fmax(cosines[b] - cosines[a] + cosines[c], -9).argmax()
    return same[answers]
