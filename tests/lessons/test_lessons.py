import numpy as np
import pytest

from wordlab import engine
from wordlab.engine.lessons import counting, ranking, robustness
from wordlab.engine.models import make_model

RANDOM = np.random.default_rng(0)


def test_the_sliding_window_ends_on_the_engines_counts():
    sentence = "the cat sat on the mat and the dog sat too"
    corpus, slid = (
        engine.load_corpus(text=sentence, min_count=1, window=3, holdout=0),
        counting.slide(sentence, 3, "harmonic"),
    )
    order = [corpus.index[word] for word in slid.words]
    np.testing.assert_allclose(slid.counts(11), corpus.counts.dense()[np.ix_(order, order)], rtol=1e-6)


def test_the_sliding_window_cuts_chinese_into_words():
    sentence = "我爱自然语言处理，我也爱深度学习。"
    slid = counting.slide(sentence, 2, "harmonic")
    assert slid.tokens[:2] == ["我", "爱"] and slid.tokens[-4:] == ["也", "爱", "深度", "学习"]
    assert set(slid.words) == set(engine.load_corpus(text=sentence, min_count=1).words)


def test_the_lessons_update_shows_the_numbers_that_the_kernel_used():
    model = make_model("wordrank", alpha=1, beta=0)
    for update in ranking.updates(model, 3, 8):
        (u, v, rival), g = update.before, update.g
        np.testing.assert_allclose(update.after, [u - g * (v - rival), v - g * u, rival + g * u], atol=1e-6)


def test_the_experiment_mixes_the_counts(ice):
    corpus, total = ice.whole, ice.whole.counts.values.sum()
    np.testing.assert_array_equal(robustness.noisy(corpus, 0, RANDOM).dense(), corpus.counts.dense())
    mixed = robustness.noisy(corpus, 0.5, RANDOM)
    assert (
        mixed.values.sum() == pytest.approx(total, rel=1e-4)
        and mixed.n_pairs > 1.5 * corpus.counts.n_pairs
        and mixed.values.min() > 0
    )
