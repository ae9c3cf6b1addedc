"""Each pair's loss with every other context as a rival, for the J that is reported."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..arrays import Array
from ..corpus.counts import Counts
from ..measures.rank_bounds import rank_bounds
from ..measures.scored import Scored
from ..models.formula import Formula
from ..models.glove import GloVe
from ..models.gradient import GradientModel, Group, targets_of
from ..models.sgns import SGNS
from ..models.skipgram import SkipGram
from ..models.stepping_stones import SquaredError
from ..models.wordrank import WordRank
from .twins import mirrored

_BLOCK = 2**16  # comparisons of a pair with a rival at once, so that they stay in the cache


def exact_loss(model: GradientModel, scored: Scored, counts: Counts, words: Array, pairs: Counts) -> Array:
    """(pairs,) float64. `counts` is all of Ω. `scored` and `pairs` have a row for each of `words`."""
    if twin := _TWINS.get(mirrored(model)):
        return twin(model, scored, counts, pairs)
    with np.errstate(all="ignore"):  # the trainer reads a loss that is not a number as divergence
        return by_definition(model, scored, counts, words, pairs)


def by_definition(model: GradientModel, scored: Scored, counts: Counts, words: Array, pairs: Counts) -> Array:
    """From the model's own `loss`, a few pairs of one word at a time."""
    convert: Callable[[Array], Any] = np.asarray  # a formula takes NumPy's arrays too, and torch is slow to import
    if not isinstance(model, Formula):
        import torch

        convert = torch.tensor
    wanted = convert(np.asarray(targets_of(model, pairs.values), float))
    n_rivals = counts.size if model.has_rivals else 0
    every = convert(np.arange(n_rivals))
    weights = convert(model.rival_weights(counts)[:n_rivals].astype(float))
    totals = convert(counts.totals)
    losses = np.empty(pairs.n_pairs)
    step = max(4, _BLOCK // max(1, n_rivals))
    for at, row in enumerate(convert(scored.scores.astype(float))):
        for first in range(pairs.starts[at], pairs.starts[at + 1], step):
            part = slice(first, min(first + step, pairs.starts[at + 1]))
            own = convert(pairs.contexts[None, part].astype(np.int64))
            importance = weights * (own[..., None] != every)
            sums = totals[words[at]].reshape(1, 1), totals[own], totals.sum()
            losses[part] = model.loss(
                Group(row[own], wanted[None, part], row[None, None, :n_rivals], importance, None, sums)
            )
    return losses


def tangent_loss(model: Any, scored: Scored, pairs: Counts, xi: Array) -> Array:
    """Each pair's term of J̄, for a WordRank with these ξ."""
    return model.tangent(xi.astype(float), model.xi(rank_bounds(model.bound, scored, pairs)))


def _glove(model: GloVe, scored: Scored, _: Counts, pairs: Counts) -> Array:
    return (scored.at(pairs).astype(np.float64) - targets_of(model, pairs.values)) ** 2


def _squared_error(model: SquaredError, scored: Scored, _: Counts, pairs: Counts) -> Array:
    return (targets_of(model, pairs.values) - np.exp(scored.at(pairs).astype(np.float64))) ** 2


def _wordrank(model: WordRank, scored: Scored, _: Counts, pairs: Counts) -> Array:
    return model.transform(model.xi(rank_bounds(model.bound, scored, pairs)))


def _skipgram(model: SkipGram, scored: Scored, _: Counts, pairs: Counts) -> Array:
    top = scored.scores.max(1)
    normaliser = top + np.log(np.exp(scored.scores - top[:, None]).sum(1, dtype=np.float64))
    return pairs.per_pair(normaliser) - scored.at(pairs)


def _sgns(model: SGNS, scored: Scored, counts: Counts, pairs: Counts) -> Array:
    own = scored.at(pairs).astype(np.float64)
    weights = model.rival_weights(counts)
    every = (np.maximum(scored.scores, 0) + np.log1p(np.exp(-np.abs(scored.scores)))) @ weights
    return np.logaddexp(0, -own) + pairs.per_pair(every) - weights[pairs.contexts] * np.logaddexp(0, own)


_TWINS: dict[type | None, Callable[[Any, Scored, Counts, Counts], Array]] = {
    GloVe: _glove,
    SquaredError: _squared_error,
    WordRank: _wordrank,
    SkipGram: _skipgram,
    SGNS: _sgns,
}
