import numpy as np
import pytest
from scipy import stats

from wordlab.engine.measures import paired
from wordlab.engine.measures.ranks import Ranks

RANDOM = np.random.default_rng(0)
WORDS = RANDOM.integers(12, size=200) * 3


def by_brute_force(figure):
    """Lays each resample's words' items end to end."""
    known = np.unique(WORDS)
    return [
        figure(np.concatenate([np.flatnonzero(known[k] == WORDS) for k in row])) for row in paired.picks(len(known))
    ]


def test_resampled_medians_and_means_equal_brute_force():
    ranks, weights, right = RANDOM.integers(50, size=200), RANDOM.integers(1, 4, size=200), RANDOM.random(200) < 0.7
    wanted = by_brute_force(lambda at: np.quantile(np.repeat(ranks[at], weights[at]), 0.5, method="inverted_cdf"))
    np.testing.assert_array_equal(paired.resampled_median(Ranks(ranks, weights, WORDS, right)), wanted)
    np.testing.assert_allclose(paired.resampled_mean(right, WORDS), by_brute_force(lambda at: right[at].mean()))


def test_the_interval_of_one_seed_a_side_is_the_paired_bootstraps():
    ratings = RANDOM.normal(size=60)
    a, b = ratings + RANDOM.normal(size=(2, 60)) * [[0.3], [2]]
    gaps = [stats.spearmanr(a[at], ratings[at])[0] - stats.spearmanr(b[at], ratings[at])[0] for at in paired.picks(60)]
    found = paired.difference(*([paired.resampled_correlation(each, ratings)] for each in (a, b)))
    assert (found.low, found.high) == pytest.approx(stats.norm.interval(0.95, gaps[0], np.std(gaps[1:])))
    assert found.verdict == "a"


def test_with_no_doubt_about_the_questions_the_interval_is_students():
    a, b = [1.0, 2.0, 4.0], [7.0, 8.5]
    found = paired.difference(*([np.full(9, value) for value in side] for side in (a, b)), lower_is_better=True)
    assert (found.low, found.high) == pytest.approx(tuple(stats.ttest_ind(a, b).confidence_interval()))
    assert found.verdict == "a"


def test_one_seed_a_side_allows_for_training_noise_and_for_the_number_of_measures():
    a, b = [np.full(9, 10.0)], [np.full(9, 7.0)]
    assert [paired.difference(a, b, False, 1, measures).verdict for measures in (1, 6)] == ["a", "unclear"]
    assert paired.difference(a, b, False, 1, 6).high == pytest.approx(3 + stats.norm.isf(0.025 / 6) * 2**0.5)
