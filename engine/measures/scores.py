"""Similarity and analogy scores, by the same rules as gensim's evaluate_word_pairs and evaluate_word_analogies."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..arrays import Array, unit_rows
from ..phrases import phrase, sentences
from ..reading.spelling import case_folded, loosely
from .questions import Questions
from .uncertainty import margin_of_mean

FEWEST = 20  # covered questions; a score on fewer is mostly chance
ANALOGY_WORDS = 30_000  # analogies are asked and answered among this many of the most frequent words
_RESAMPLES = 1000


@dataclass(frozen=True, eq=False)
class Embedding:
    """Words, most frequent first, and one vector each."""

    words: Sequence[str]
    matrix: Array
    is_case_folded: bool = False  # as in Tokens

    @cached_property
    def unit(self) -> Array:
        return unit_rows(self.matrix)

    @cached_property
    def folded(self) -> list[str]:
        """Imported vectors may tell Paris from paris, and questions do not."""
        return [loosely(word) for word in self.words]

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: number for number, word in reversed(list(enumerate(self.folded)))}

    def number(self, asked: str) -> int:
        """−1 if a question's word is not here."""
        return self.index.get(case_folded(asked) if self.is_case_folded and not asked.isascii() else asked, -1)


@dataclass(frozen=True)
class Score:
    """Spearman's correlation with the ratings, or the share of analogies answered. None: too few questions."""

    value: float | None
    covered: int
    asked: int
    interval: tuple[float, float] | None = None  # 95%
    sections: dict[str, "Score"] = field(default_factory=dict)

    def parts(self) -> tuple[str, str]:
        """The figure × 100, and what it rests on."""
        coverage = phrase("on {covered:,} of {asked:,}", covered=self.covered, asked=self.asked)
        if self.value is None:
            why = phrase("too few questions") if self.covered < FEWEST else phrase("undefined, as all tie")
            return why, coverage
        interval = f"[{100 * self.interval[0]:.0f}, {100 * self.interval[1]:.0f}]" if self.interval else ""
        return f"{100 * self.value:.1f}", sentences(interval, coverage)

    def __str__(self) -> str:
        return " ".join(self.parts())


def score(embeddings: Sequence[Embedding], questions: Questions, intervals: bool = True) -> list[Score]:
    """One score an embedding, all on the questions that every one of them covers."""
    return [summary(each, intervals) for each in answer(embeddings, questions)]


@dataclass(frozen=True, eq=False)
class Answers:
    questions: Questions
    covered: Array  # for each question, whether it was asked
    values: Array  # for each that was: the pair's cosine, or whether the analogy is right
    targets: Array  # and its last word's number. Analogies with one answer go well or badly together

    @property
    def ratings(self) -> Array:
        return np.array(self.questions.ratings)[self.covered]


def answer(embeddings: Sequence[Embedding], questions: Questions) -> list[Answers]:
    words, places = questions.numbered
    numbers = [np.array([each.number(word) for word in words])[places] for each in embeddings]
    limit = np.inf if questions.ratings else ANALOGY_WORDS
    covered = np.all([((each >= 0) & (each < limit)).all(1) for each in numbers], 0)
    targets = np.unique(places[:, -1], return_inverse=True)[1]  # whatever the runs' order
    found = []
    for embedding, every in zip(embeddings, numbers, strict=True):
        asked = every[covered]
        if questions.ratings:
            values = (embedding.unit[asked[:, 0]] * embedding.unit[asked[:, 1]]).sum(1)
        else:
            given = _solve(embedding, asked[:, :3])
            values = given == asked[:, 3]
            for at, place in enumerate(np.flatnonzero(covered) if questions.also_right else ()):
                values[at] |= given[at] in map(
                    embedding.number, questions.also_right.get(questions.words[place][2:], ())
                )
        found.append(Answers(questions, covered, values, targets[covered]))
    return found


def summary(answers: Answers, intervals: bool = True) -> Score:
    questions = answers.questions
    asked = len(answers.covered)
    if questions.ratings:
        return _similarity(answers.values, answers.ratings, asked, intervals)
    sections = np.array(questions.sections)
    parts = {}
    for name in filter(None, dict.fromkeys(questions.sections)):
        inside = sections[answers.covered] == name
        parts[name] = _share(answers.values[inside], answers.targets[inside], int((sections == name).sum()), intervals)
    return replace(_share(answers.values, answers.targets, asked, intervals), sections=parts)


def _similarity(cosines: Array, ratings: Array, asked: int, intervals: bool) -> Score:
    size = len(ratings)
    if size < FEWEST or not np.ptp(cosines) or not np.ptp(ratings):
        return Score(None, size, asked)
    interval = None
    if intervals:
        picks = np.random.default_rng(0).integers(size, size=(_RESAMPLES, size))
        low, high = np.nanquantile(spearman(cosines, ratings, picks), (0.025, 0.975))
        interval = float(low), float(high)
    return Score(float(spearman(cosines, ratings, np.arange(size)[None])[0]), size, asked, interval)


def spearman(x: Array, y: Array, picks: Array) -> Array:
    from scipy.stats import rankdata

    x, y = (rankdata(values[picks], axis=1) - (picks.shape[1] + 1) / 2 for values in (x, y))
    with np.errstate(invalid="ignore"):  # a resample may hold one value only
        return (x * y).sum(1) / np.sqrt((x * x).sum(1) * (y * y).sum(1))


def _share(right: Array, targets: Array, asked: int, intervals: bool) -> Score:
    if len(right) < FEWEST:
        return Score(None, len(right), asked)
    value = float(right.mean())
    margin = margin_of_mean(right, np.ones(len(right)), targets)
    return Score(value, len(right), asked, (max(0.0, value - margin), min(1.0, value + margin)) if intervals else None)


def _solve(embedding: Embedding, given: Array) -> Array:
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
