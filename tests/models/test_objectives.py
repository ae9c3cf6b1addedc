"""Each objective against a direct float64 transcription of its formula."""

import math
from itertools import product

import numpy as np
import pytest
import torch
from scipy.special import expit

from wordlab import engine
from wordlab.engine.measures.scored import Scored
from wordlab.engine.models import make_model
from wordlab.engine.models.vectors import Vectors
from wordlab.engine.training.exact import by_definition
from wordlab.engine.training.monitor import LossMonitor

ELLS = {"hinge": lambda x: max(0, 1 - x), "logistic": lambda x: math.log2(1 + 2**-x)}
RHOS = {
    "log": lambda x: math.log2(1 + x),
    "inverse-log": lambda x: 1 - 1 / math.log2(2 + x),
    "power": lambda x: (x ** (1 - 1.3) - 1) / (1 - 1.3),
    "identity": lambda x: x,
}


def random_vectors(size, word_bias=False, context_bias=False, dim=4):
    draw = np.random.default_rng(1).normal(size=(2, size, dim + 1)).astype(np.float32) * 0.6
    u, v = draw[:, :, :dim] * np.float32((4 / dim) ** 0.25)  # scores are as far apart at any dim
    return Vectors(u, v, draw[0, :, dim] if word_bias else None, draw[1, :, dim] if context_bias else None)


def check(corpus, model, vectors, term):
    """Both the reported J and the torch loss that autograd steps on."""
    counts, x = corpus.counts, corpus.counts.dense().astype(float)
    s = vectors.word.astype(float) @ vectors.context.T.astype(float)
    s += (0 if vectors.word_bias is None else vectors.word_bias[:, None]) + (
        0 if vectors.context_bias is None else vectors.context_bias
    )
    wanted = sum(term(x, s, i, j) for i, j in zip(*np.nonzero(x), strict=True))
    weights = model.weights(counts)
    assert LossMonitor(corpus, model, weights).measure(vectors)["loss"] == pytest.approx(wanted, rel=1e-5)
    assert weights @ by_definition(model, Scored(s), counts, np.arange(counts.size), counts) == pytest.approx(
        wanted, rel=1e-5
    )


@pytest.mark.parametrize(
    ("weight", "target", "bias"), list(product(["capped", "total", "uniform"], ["log", "log1p"], [True, False]))
)
def test_glove(tiny, weight, target, bias):
    def term(x, s, i, j):
        f = {"capped": min(1, (x[i, j] / 4) ** 0.6), "total": x[i].sum(), "uniform": 1}[weight]
        return f * (s[i, j] - math.log(x[i, j] + (target == "log1p"))) ** 2

    model = make_model("glove", weight=weight, target=target, bias=bias, x_max=4, power=0.6)
    check(tiny, model, random_vectors(len(tiny.words), bias, bias), term)
    assert all((each is not None) == bias for each in model.start_biases(tiny.counts, model.weights(tiny.counts)))


@pytest.mark.parametrize(("bound", "rho"), list(product(ELLS, RHOS)))
def test_wordrank(tiny, bound, rho):
    def term(x, s, w, c):
        rank_bound = sum(ELLS[bound](s[w, c] - s[w, other]) for other in range(len(x)) if other != c)
        return min(1, (x[w, c] / 4) ** 0.6) * RHOS[rho]((rank_bound + 2) / 3)

    model = make_model("wordrank", bound=bound, rho=rho, t=1.3, alpha=3, beta=2, x_max=4, power=0.6)
    check(tiny, model, random_vectors(len(tiny.words), context_bias=True), term)


STEPS = {
    "skipgram": lambda x, s, i, j: -x[i, j] * math.log(math.exp(s[i, j]) / np.exp(s[i]).sum()),
    "squared-error": lambda x, s, i, j: x[i].sum() * (x[i, j] - math.exp(s[i, j])) ** 2,
    "log-squares": lambda x, s, i, j: x[i].sum() * (s[i, j] - math.log(x[i, j])) ** 2,
    "capped-weights": lambda x, s, i, j: min(1, (x[i, j] / 10) ** 0.75) * (s[i, j] - math.log(x[i, j])) ** 2,
}


@pytest.mark.parametrize("name", STEPS)
def test_the_path_from_word2vec(tiny, name):
    check(tiny, make_model(name), random_vectors(len(tiny.words)), STEPS[name])


def test_skipgram_is_a_weighted_cross_entropy(tiny):
    model, vectors, x = make_model("skipgram"), random_vectors(len(tiny.words)), torch.tensor(tiny.counts.dense())
    entropies = torch.nn.functional.cross_entropy(
        torch.tensor(vectors.word @ vectors.context.T), x / x.sum(1, keepdim=True), reduction="none"
    )
    assert LossMonitor(tiny, model, model.weights(tiny.counts)).measure(vectors)["loss"] == pytest.approx(
        float(x.sum(1) @ entropies), rel=1e-5
    )


def test_subsampling_thins_frequent_words(tiny):
    def term(x, s, i, j):
        kept = np.minimum(1, np.sqrt(0.06 / (x.sum(1) / x.sum())))
        return kept[i] * kept[j] * STEPS["skipgram"](x, s, i, j)

    check(tiny, make_model("skipgram", subsample=0.06), random_vectors(len(tiny.words)), term)


def test_sgns(tiny):
    def term(x, s, i, j):
        q = x.sum(1) ** 0.75 / (x.sum(1) ** 0.75).sum()
        negatives = sum(q[c] * math.log(expit(-s[i, c])) for c in range(len(x)) if c != j)
        return -x[i, j] * (math.log(expit(s[i, j])) + 3 * negatives)

    check(tiny, make_model("sgns", subsample=0, negative=3), random_vectors(len(tiny.words)), term)


def test_glove_with_zeros(tiny):
    x, n = tiny.counts.dense().astype(float), tiny.shuffled_counts(np.random.default_rng(0)).dense()
    model, vectors = make_model("glove-zeros", x_max=4, floor=0.05), random_vectors(len(x), True, True)
    f = np.minimum(1, (np.where(x > 0, x, n) / 4) ** 0.75)
    wanted = (f * (vectors.scores(np.arange(len(x))) - np.log(0.05 + x)) ** 2).sum()
    assert ((x == 0) & (n > 0)).sum() > 5 and n.sum() == pytest.approx(x.sum())
    assert LossMonitor(tiny, model, model.weights(model.pairs(tiny))).measure(vectors)["loss"] == pytest.approx(
        wanted, 1e-5
    )


@pytest.mark.parametrize(("settings", "power"), [({}, 0.75), ({"smoothing": 1}, 1)])
def test_ppmi_svd_factorises_the_positive_pmi_and_its_bias_is_the_contexts_chance(tiny, settings, power):
    x = tiny.counts.dense().astype(float)
    chance = x.sum(0) ** power / (x.sum(0) ** power).sum()
    vectors = make_model("ppmi-svd", dim=len(x), **settings).fit(tiny)
    ppmi = np.log(np.maximum(1, x / x.sum(1, keepdims=True) / chance))
    np.testing.assert_allclose(vectors.word @ vectors.context.T, ppmi, atol=1e-5)
    np.testing.assert_allclose(vectors.context_bias, np.log(chance), atol=1e-5)


def test_lsa_cuts_long_documents_and_is_blind_to_windows():
    text = "a b " * 50 + "c d " * 50
    wide, narrow = (engine.load_corpus(text=text, holdout=0, window=window) for window in (10, 1))
    model = make_model("lsa", chunk=100, dim=2)
    np.testing.assert_allclose(
        model.matrix(wide).toarray(), math.log(51) * math.log(3) * np.repeat(np.eye(2), 2, 0), rtol=1e-6
    )
    np.testing.assert_array_equal(model.fit(wide).word, model.fit(narrow).word)
