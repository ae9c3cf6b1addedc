"""What auto means for each setting of a model, on a given corpus. docs/methods.md gives the reasons."""

import math
from dataclasses import replace
from functools import singledispatch
from typing import Any, TypeVar

import numpy as np

from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..models.base import Model
from ..models.formula import Formula
from ..models.glove import GloVe
from ..models.glove_zeros import GloVeZeros
from ..models.gradient import GradientModel
from ..models.sgns import SGNS
from ..models.skipgram import SkipGram
from ..models.stepping_stones import SquaredError
from ..models.wordrank import WordRank
from ..solver_settings import PRESETS
from .lending import pairs_of

M = TypeVar("M", bound=Model)
FULL_SOFTMAX = 256  # words
TINY = 200_000  # pairs; the search for the presets (benchmarks/presets.py) is on far larger texts
_STEADY = {"start": 0.05, "bias_rate": 0.1}
_BRISK = {"start": 0.3, "bias_rate": 0.03}  # a short run has no time to grow from nothing, or to calm noisy biases


def resolve(model: M, corpus: Corpus) -> M:
    """The model with nothing left on auto but where it runs, which placement.py decides."""
    words = len(corpus.words)
    if words < 2:
        raise WordlabError(
            "The vocabulary of {corpus} has only one word, and there is nothing to learn from it. Lower the "
            "minimum count, or use a longer text.",
            corpus=corpus.name,
        )
    if model.has_contexts and not corpus.counts.n_pairs:
        raise WordlabError(
            "No two words of {corpus} share a document, so there are no pairs to learn from. Put several words "
            "on a line, lower the minimum count, or count paragraphs as documents.",
            corpus=corpus.name,
        )
    automatic: dict[str, Any] = {"dim": usual_dim(words)}
    if isinstance(model, GradientModel):
        automatic |= {"max_slope": 8.0, "rivals": 32, **tuned(model, corpus)}
        if model.solver == "reference":  # every step visits every pair
            steps = _by_preset(model, (15, 30, 90))
            automatic |= {"epochs": 10, "draws": steps * pairs_of(model, corpus).n_pairs, "rate": 0.03}
    return replace(model, **{name: value for name, value in automatic.items() if getattr(model, name, 0) is None})


def usual_dim(words: int) -> int:
    if words < 1000:
        return min(words, 16)
    return 50 if words < 5000 else 100


def schedule(
    model: GradientModel, corpus: Corpus, per_pair: tuple[float, ...], standard_epochs: int = 8
) -> dict[str, Any]:
    """Epochs and draws, from a multiple of |Ω| for each preset. Tiny corpora get more, since it costs
    nothing. Large ones get less, since each draw misses the cache more often and time must not outgrow them."""
    pairs = max(corpus.counts.n_pairs, TINY)
    work = round(_by_preset(model, per_pair) * pairs * min(1, (pairs / 1e7) ** -0.2))
    epochs = 4, standard_epochs, 24  # few enough that measuring and saving each stays a small part of the time
    if corpus.counts.n_pairs <= TINY:
        epochs = 10, 20, 24
    elif corpus.counts.n_pairs < 7e6:  # the size that is trained before a class, where curves must move within seconds
        epochs = 4, standard_epochs + standard_epochs // 2, 24
    chosen = model.epochs or _by_preset(model, epochs)
    return {"epochs": chosen, "draws": model.draws or -(-work // chosen)}


@singledispatch
def tuned(model: GradientModel, corpus: Corpus) -> dict[str, Any]:
    """A subclass gets the values of its nearest parent that has any."""
    return _usual(model, corpus)


def _usual(model: GradientModel, corpus: Corpus) -> dict[str, Any]:
    decay = two_figures(0.6 * usual_decay(corpus))
    return {**schedule(model, corpus, (5, 16, 40)), "rate": 0.04, "decay": decay, "group": 16}


@tuned.register(GloVe)
def _glove(model: GloVe | Formula, corpus: Corpus) -> dict[str, Any]:
    if model.solver == "adagrad":  # an epoch is one pass over Ω, or several if Ω is tiny
        passes = _by_preset(model, (5, 15, 50))
        pairs = pairs_of(model, corpus).n_pairs
        return {"epochs": passes, "draws": pairs * -(-20_000 // pairs), "rate": 0.05, "decay": 0.0, "group": 1}
    # An error above 2 in a logarithm is rare once training is under way; unbounded, it can set off a blow-up.
    usual = {**_usual(model, corpus), "max_slope": 2.0}
    if not model.bias:
        return usual
    if corpus.counts.n_pairs <= TINY:
        return {**usual, "decay": min(usual["decay"], 0.012)}  # more would flatten its ratios
    # At a higher rate it fits the noise in the rare counts, and ranks held-out contexts worse than frequency does.
    rate = np.clip(1.25 / math.sqrt(_draws_a_word(usual, corpus)), 0.005, 0.04)
    return {**usual, "rate": two_figures(rate), "decay": two_figures(0.2 * usual_decay(corpus))}


@tuned.register
def _glove_zeros(model: GloVeZeros, corpus: Corpus) -> dict[str, Any]:
    if model.solver == "adagrad":
        return _glove(model, corpus)
    decay = two_figures(min(0.05, 2.8 * usual_decay(corpus)))
    return {**schedule(model, corpus, (6, 20, 50)), "rate": 0.02, "decay": decay, "group": 16}


@tuned.register
def _squared_error(model: SquaredError, corpus: Corpus) -> dict[str, Any]:
    return {**_usual(model, corpus), "rate": 0.002, "decay": 8 * usual_decay(corpus)}


@tuned.register
def _skipgram(model: SkipGram, corpus: Corpus) -> dict[str, Any]:
    usual = {**schedule(model, corpus, (2, 10, 30)), "group": 16}
    if len(corpus.words) <= FULL_SOFTMAX:
        return {**usual, "rate": 0.04, "decay": 0.003, "rivals": len(corpus.words)}
    # Rare words are seldom drawn, so they need a high rate. Only a tight bound keeps that stable for the rest.
    # Subsampling hands them more of the draws, and the rate must then fall, or its noise outweighs what is learned.
    rate = 0.06 * np.clip((model.subsample or 1) / 0.01, 1e-4, 1) ** 0.2
    return {**usual, "rate": two_figures(rate), "decay": 0.016, "max_slope": two_figures(0.18 / rate), "rivals": 64}


@tuned.register
def _sgns(model: SGNS, corpus: Corpus) -> dict[str, Any]:
    decay = two_figures(min(0.01, 0.6 * usual_decay(corpus)))
    return {**schedule(model, corpus, (2, 6, 20)), "rate": 0.04, "decay": decay, "group": 16, "rivals": 64}


@tuned.register
def _wordrank(model: WordRank, corpus: Corpus) -> dict[str, Any]:
    if model.solver == "two-stage":
        plain = {"rate": 0.15, "decay": 0.0, "group": 1, "rivals": 1, "bias": False}
        return {**schedule(model, corpus, (5, 30, 150), 14), **_STEADY, **plain}
    plan, rate, decay = _for_ranking(model, corpus)
    rivals = 64
    if model.rho in ("inverse-log", "power") or model.alpha + model.beta < 50:
        # These turn on the top ranks, which a few rivals estimate poorly.
        rate = 0.6 * rate
        rivals = rivals + 32
    if model.bound == "logistic":
        # A softer bound, so its scores must spread further.
        rate = 2.3 * rate
        decay = 0.2 * decay
    start = _BRISK if model.preset == "quick" else _STEADY
    return {**plan, **start, "rate": two_figures(rate), "decay": two_figures(decay), "rivals": rivals, "bias": True}


@tuned.register
def _formula(model: Formula, corpus: Corpus) -> dict[str, Any]:
    """WordRank's values if it has rivals, and GloVe's if not, so that it races either at equal draws."""
    if not model.has_rivals:
        return _glove(model, corpus)
    plan, rate, decay = _for_ranking(model, corpus)
    return {**plan, "rate": two_figures(rate), "decay": two_figures(decay), "rivals": 64}


def _for_ranking(model: GradientModel, corpus: Corpus) -> tuple[dict[str, Any], float, float]:
    """The more often a word is drawn, the smaller its steps can be, and the less noise is left in them."""
    plan = {**schedule(model, corpus, (4.8, 21, 72), 14), "group": 32}
    rate = np.clip(3.5 / math.sqrt(_draws_a_word(plan, corpus)), 0.02, 0.1)
    return plan, rate, min(0.03, 1.5 * usual_decay(corpus))


def _draws_a_word(plan: dict[str, Any], corpus: Corpus) -> float:
    return float(plan["epochs"] * plan["draws"] / len(corpus.words))


def _by_preset(model: GradientModel, values: tuple[Any, ...]) -> Any:
    return values[PRESETS.index(model.preset)]


def usual_decay(corpus: Corpus) -> float:
    """Less text needs more restraint: 0.016 at two million tokens, and 0.008 at sixteen."""
    tokens = len(corpus.tokens.ids) * corpus.options.fraction
    return two_figures(np.clip(0.016 * (tokens / 2e6) ** -0.33, 0.003, 0.06))


def two_figures(value: float) -> float:
    return float(f"{value:.2g}")
