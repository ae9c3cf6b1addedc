"""How the count-fitting objectives behave."""

from dataclasses import dataclass

import numpy as np

from ..analysis.ratios import all_probes, implied_ratios, row
from ..arrays import Array
from ..corpus.corpus import Corpus
from ..models.glove import GloVe
from ..models.gradient import capped_power
from ..storage.trained import Trained


def counted_and_implied(corpus: Corpus, trained: Trained, i: str, j: str) -> tuple[list[str], Array, Array]:
    words, p_i, p_j = all_probes(corpus, i, j)
    return words, p_i / p_j, np.array(implied_ratios(corpus, trained.model, trained.vectors(), i, j, words), float)


@dataclass(frozen=True)
class Fit:
    """One pair's count, beside the parts of GloVe's score for it."""

    count: float
    total: float  # of the word's row
    dot: float
    word_bias: float
    context_bias: float

    @property
    def score(self) -> float:
        return self.dot + self.word_bias + self.context_bias

    @property
    def implied_chance(self) -> float:
        return float(np.exp(self.score)) / self.total


def fit_of(corpus: Corpus, trained: Trained, word: str, context: str) -> Fit:
    i = corpus.find(word)
    k = corpus.find(context)
    vectors = trained.vectors()
    assert vectors.context is not None and vectors.word_bias is not None and vectors.context_bias is not None
    counts = row(corpus, i).weighted
    dot = float(vectors.word[i] @ vectors.context[k])
    return Fit(counts[k], counts.sum(), dot, float(vectors.word_bias[i]), float(vectors.context_bias[k]))


def weight_curve(model: GloVe) -> tuple[Array, Array]:
    counts = np.geomspace(0.1, 10_000, 120, dtype=np.float32)
    return counts, capped_power(counts, model.x_max, model.power)


def by_count(corpus: Corpus, trained: Trained) -> tuple[Array, Array, Array]:
    """For pairs in bins of their count: the bin's middle, its share of all weight, and its mean error in log X."""
    assert isinstance(trained.model, GloVe)
    counts = corpus.counts
    scores = trained.vectors().scores(np.arange(counts.size))[counts.pair_words(), counts.contexts]
    bins = np.floor(2 * np.log10(counts.values * 10.001)).astype(int).clip(0)  # half decades from 0.1
    sizes = np.bincount(bins)
    weights = np.bincount(bins, trained.model.weights(counts))
    errors = np.bincount(bins, np.abs(scores - np.log(counts.values)))
    used = sizes > 0
    return 0.1 * 10 ** ((np.flatnonzero(used) + 0.5) / 2), weights[used] / weights.sum(), errors[used] / sizes[used]


def context_shares(corpus: Corpus, trained: Trained, word: str) -> tuple[Array, Array]:
    """A word's counted contexts, likeliest first: P, and the model's own figure for it."""
    number = np.array([corpus.find(word)])
    own = corpus.counts.rows(number)
    scores = trained.vectors().scores(number)[0].astype(float)
    order = np.argsort(-own.values, kind="stable")
    predicted = np.exp(scores) / (own.values.sum() if trained.model.predicts_counts else np.exp(scores).sum())
    return own.values[order] / own.values.sum(), predicted[own.contexts[order]]


def tail_shares(counted: Array, predicted: Array) -> tuple[Array, Array]:
    """From each context on down: the share of P, and the share of the cross-entropy −Σ P log Q."""
    terms = -counted * np.log(predicted)
    return 1 - np.cumsum(counted) + counted, 1 - (np.cumsum(terms) - terms) / terms.sum()
