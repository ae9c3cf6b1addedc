"""Each objective against a direct float64 transcription of its formula."""

import math
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import engine
from engine.corpus.counts import Counts
from engine.measures.baselines import baseline_ranks
from engine.measures.fit import Fit
from engine.measures.panel import choose_panel, thin
from engine.measures.ranks import Ranks
from engine.models import make_model
from engine.models.gradient import GradientModel
from engine.models.rank_bounds import LOGISTIC_TOLERANCE, hinge_bounds, logistic_bounds
from engine.models.scored import Scored
from engine.models.vectors import Vectors
from engine.training.loop import fit
from engine.training.monitor import Monitor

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
    assert Monitor(corpus, model, weights).measure(vectors)["loss"] == pytest.approx(wanted, rel=1e-5)
    assert weights @ GradientModel.exact_loss(model, Scored(s), counts) == pytest.approx(wanted, rel=1e-5)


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
    assert Monitor(tiny, model, model.weights(tiny.counts)).measure(vectors)["loss"] == pytest.approx(
        float(x.sum(1) @ entropies), rel=1e-5
    )


def test_subsampling_thins_frequent_words(tiny):
    def term(x, s, i, j):
        kept = np.minimum(1, np.sqrt(0.06 / (x.sum(1) / x.sum())))
        return kept[i] * kept[j] * STEPS["skipgram"](x, s, i, j)

    check(tiny, make_model("skipgram", subsample=0.06), random_vectors(len(tiny.words)), term)


def test_ppmi_svd_factorises_the_positive_pmi(tiny):
    x = tiny.counts.dense().astype(float)
    vectors = make_model("ppmi-svd", dim=len(x)).fit(tiny)
    np.testing.assert_allclose(
        vectors.word @ vectors.context.T, np.log(np.maximum(1, x * x.sum() / np.outer(x.sum(1), x.sum(0)))), atol=1e-5
    )


def test_lsa_cuts_long_documents_and_is_blind_to_windows():
    text = "a b " * 50 + "c d " * 50
    wide, narrow = (engine.load_corpus(text=text, holdout=0, window=window) for window in (10, 1))
    model = make_model("lsa", chunk=100, dim=2)
    np.testing.assert_allclose(
        model.matrix(wide).toarray(), math.log(51) * math.log(3) * np.repeat(np.eye(2), 2, 0), rtol=1e-6
    )
    np.testing.assert_array_equal(model.fit(wide).word, model.fit(narrow).word)


def every_pair(words, contexts):
    return Counts(
        np.arange(words + 1) * contexts,
        np.tile(np.arange(contexts, dtype=np.int32), words),
        np.ones(words * contexts, np.float32),
    )


tables = arrays(
    np.float32,
    st.tuples(st.integers(1, 4), st.integers(2, 12)),
    elements=st.one_of(st.integers(-2, 2), st.floats(-8, 8, width=32)),
)


@given(tables)
def test_ranks_equal_their_definition_and_lie_under_both_bounds(scores):
    scored, pairs = Scored(scores), every_pair(*scores.shape)
    wanted = [
        sum(row[c] <= row[other] for other in range(len(row)) if other != c) for row in scores for c in range(len(row))
    ]
    assert scored.ranks(pairs).tolist() == wanted
    for bounds in (hinge_bounds, logistic_bounds):
        assert (bounds(scored, pairs) >= np.array(wanted) - 1e-6).all()


@given(
    tables,
    st.sampled_from(list(ELLS)),
    st.sampled_from(list(RHOS)),
    st.floats(0.01, 50),
    st.floats(0.5, 100),
    st.floats(0.01, 100),
)
def test_the_tangent_bounds_the_loss_and_touches_it(scores, bound, rho, xi, alpha, beta):
    model = make_model("wordrank", bound=bound, rho=rho, alpha=alpha, beta=beta)
    scored, pairs = Scored(scores), every_pair(*scores.shape)
    loss, true_xi = model.exact_loss(scored, pairs), model.xi(model.rank_bounds(scored, pairs))
    assert (model.tangent(np.full(pairs.n_pairs, xi), true_xi) >= loss - 1e-9).all()
    np.testing.assert_allclose(model.tangent(true_xi, true_xi), loss)


def test_the_logistic_grid_keeps_its_tolerance():
    scores = np.random.default_rng(0).normal(size=(3, 900)).astype(np.float32) * np.float32([[0.1], [2], [9]])
    wanted = (np.logaddexp2(0, scores[:, None, :].astype(float) - scores[:, :, None]).sum(2) - 1).ravel()
    assert (
        np.abs(logistic_bounds(Scored(scores), every_pair(3, 900)) - wanted) <= LOGISTIC_TOLERANCE * (1 + wanted)
    ).all()


def test_summaries_weigh_each_pair():
    summary = Ranks(np.array([0, 9, 10]), np.array([1.0, 2.0, 1.0]), np.arange(3), np.ones(3, bool)).summary()
    assert summary == pytest.approx({"median": 9, "mrr": (1 + 2 / 10 + 1 / 11) / 4, "hits": 0.75})


@pytest.mark.parametrize("share", ["held_out", "counts"])
def test_baselines_equal_their_definitions_for_seen_and_unseen_pairs(share):
    words = np.random.default_rng(0).zipf(1.3, (300, 6)) % 60
    corpus = engine.load_corpus(
        text="\n".join(" ".join(f"w{n}" for n in line) for line in words),
        min_count=1,
        window=2,
        holdout=0.4,
        documents="lines",
    )
    x, frequency, pairs = corpus.counts.dense(), corpus.training_frequency, getattr(corpus, share)
    asked = list(zip(pairs.pair_words(), pairs.contexts, strict=True))
    assert {x[pair] > 0 for pair in asked} == {True, share == "counts"}
    found = baseline_ranks(corpus.counts, frequency, pairs)
    assert found["frequency"].tolist() == [(frequency >= frequency[c]).sum() - 1 for _, c in asked]
    assert found["counts"].tolist() == [
        sum((x[w, o], frequency[o]) >= (x[w, c], frequency[c]) for o in range(len(x))) - 1 for w, c in asked
    ]


def test_a_panel_stands_for_the_whole_vocabulary():
    frequency = 1e6 / np.arange(1, 20_001)
    panel = choose_panel(frequency, 8e6)
    assert len(panel.words) == 400 and not panel.is_exact
    assert frequency[panel.words] @ panel.stands_for == pytest.approx(frequency.sum(), rel=0.01)


def test_thinning_keeps_heavy_items_and_the_total_weight():
    weights = np.random.default_rng(0).pareto(1.0, 50_000)
    kept, carried = thin(weights, 2000)
    assert len(kept) <= 2000 and set(np.flatnonzero(weights >= weights.sum() / 2000)) <= set(kept)
    assert carried.sum() == pytest.approx(weights.sum(), abs=weights.sum() / 2000)


def test_the_fits_equal_their_definitions(ice):
    x = ice.counts.dense()
    scores, trusted = np.random.default_rng(0).normal(size=x.shape) + np.log1p(x), x >= 2
    logs = np.log(np.where(trusted, x, 1))

    def correlation(found, wanted, where):
        rows = [np.stack([f[at], w[at]]) for f, w, at in zip(found, wanted, where, strict=True) if at.any()]
        return np.corrcoef(np.hstack([row - row.mean(1, keepdims=True) for row in rows]))[0, 1]

    found = Fit(choose_panel(ice.training_frequency, 1e9), ice.counts, len(x)).measure(scores)
    assert found == pytest.approx(
        {
            "count_fit": correlation(scores, logs, trusted),
            "ratio_fit": correlation(np.diff(scores, axis=0), np.diff(logs, axis=0), trusted[1:] & trusted[:-1]),
        },
        abs=1e-5,
    )


def test_a_panels_fits_stand_for_rare_words_too():
    """The scores follow the counts of the 100 most frequent words alone, and those are most of the panel."""
    corpus = engine.load_corpus("sotu", max_vocab=3000)
    scores = np.random.default_rng(0).normal(size=(3000, 3000))
    scores[:100] = np.log(corpus.counts.rows(np.arange(100)).dense(3000) + 1e-3)
    whole, part = (
        Fit(panel, corpus.counts.rows(panel.words), 3000).measure(scores[panel.words])
        for panel in (choose_panel(corpus.tokens.frequency[:3000], budget) for budget in (9e6, 6e5))
    )
    assert part["count_fit"] == pytest.approx(whole["count_fit"], abs=0.08) and 0.2 < whole["count_fit"] < 0.7


def test_the_sampled_loss_is_close_to_the_exact_one():
    corpus = engine.load_corpus("sotu", max_vocab=3000)
    fitted, counts = fit(corpus, make_model("glove", preset="quick", dim=8, device="cpu")), corpus.counts
    exact = fitted.model.weights(counts) @ fitted.model.exact_loss(
        Scored(fitted.vectors.scores(np.arange(3000))), counts
    )
    assert fitted.history[-1]["loss"] == pytest.approx(exact, rel=0.03) and fitted.history[-1]["loss"] != exact
