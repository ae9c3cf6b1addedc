import numpy as np
import pytest

from wordlab import engine
from wordlab.engine.corpus.split import Share
from wordlab.engine.measures import rank_test
from wordlab.engine.measures.content import n_common
from wordlab.engine.measures.rank_test import RankTest
from wordlab.engine.measures.ranks import Ranks
from wordlab.engine.models.vectors import Vectors


@pytest.fixture
def corpus():
    lines = np.random.default_rng(0).zipf(1.2, (400, 7)) % 70
    text = "\n".join(" ".join(f"w{number}" for number in line) for line in lines)
    return engine.load_corpus(text=text, min_count=1, window=3, holdout=0.4, documents="lines")


def whole_number_vectors(size):
    """Their scores are exact in any order of adding, and tie often."""
    random = np.random.default_rng(1)
    return Vectors(*(random.integers(-3, 4, shape).astype(np.float32) for shape in [(size, 4), (size, 4), size, size]))


def by_definition(corpus, key, first):
    """Each held-out pair of words from `first` on: its rank among those contexts, its weight and if it was seen."""
    held, seen, words = corpus.held_out.dense(), corpus.counts.dense() > 0, range(first, len(corpus.words))
    return [
        (sum(key(w, rival) >= key(w, c) for rival in words if rival != c), held[w, c], seen[w, c])
        for w in words
        for c in words
        if held[w, c]
    ]


@pytest.mark.parametrize(("words", "first"), [("content", 7), ("all", 0)])
def test_a_model_and_both_baselines_equal_brute_force(corpus, words, first):
    vectors, test = whole_number_vectors(len(corpus.words)), RankTest(corpus)
    scores, x, frequency = vectors.scores(np.arange(70)), corpus.counts.dense(), corpus.training_frequency
    for found, key in (
        (test.ranks(vectors), lambda w, c: scores[w, c]),
        (test.baselines["frequency"], lambda w, c: frequency[c]),
        (test.baselines["counts"], lambda w, c: (x[w, c], frequency[c])),
    ):
        ranks, wanted = found[words], by_definition(corpus, key, first)
        assert list(zip(ranks.ranks, ranks.weights, ranks.seen, strict=True)) == wanted
        assert 0 < len(ranks.unseen) < len(ranks)
        half = sum(weight for _, weight, _ in wanted) / 2
        assert ranks.median == min(r for r in range(70) if sum(w for rank, w, _ in wanted if rank <= r) >= half)


def test_a_hundred_words_are_left_out_or_fewer_in_a_small_vocabulary():
    assert [n_common(size) for size in (9, 70, 1000, 70_000)] == [0, 7, 100, 100]


def test_a_smaller_vocabulary_cannot_win_by_shrinking_the_field(corpus):
    whole, test = whole_number_vectors(70), RankTest(corpus)
    cut = test.ranks(Vectors(**{name: array[:30] for name, array in whole.pack().items()}))
    lacking = (corpus.held_out.pair_words() >= 30) | (corpus.held_out.contexts >= 30)
    assert (cut["all"].ranks[lacking] == 69).all() and (cut["all"].ranks[~lacking] < 30).all()
    assert cut["content"].median == 62


def test_a_larger_vocabulary_is_ranked_among_the_tests_words(corpus):
    whole, test = whole_number_vectors(70), RankTest(corpus.with_options(max_vocab=30))
    cut = Vectors(**{name: array[:30] for name, array in whole.pack().items()})
    assert test.ranks(whole)["all"].ranks.tolist() == test.ranks(cut)["all"].ranks.tolist()


def test_the_sample_is_close_to_all_pairs_and_threads_change_nothing(monkeypatch):
    corpus = engine.load_corpus("sotu", max_vocab=4000)
    sample = RankTest(corpus)
    monkeypatch.setattr(rank_test, "EXACT_WORDS", 4000)
    exact = RankTest(corpus)
    assert exact.is_exact and len(sample.words) == 800 and sample.pairs.n_pairs < exact.pairs.n_pairs / 5
    for words in ("content", "all"):
        estimate, truth = sample.baselines["counts"][words], exact.baselines["counts"][words]
        assert estimate.median == pytest.approx(truth.median, rel=0.05)
        assert estimate.interval()[0] < truth.median < estimate.interval()[1]
    vectors = whole_number_vectors(4000)
    assert (sample.ranks(vectors, threads=2)["all"].ranks == sample.ranks(vectors)["all"].ranks).all()


def test_the_interval_is_that_of_a_bootstrap_over_words():
    random = np.random.default_rng(0)
    words = np.repeat(np.arange(300), 20)
    ranks = (random.uniform(0, 2000, 300)[words] + random.uniform(0, 300, len(words))).astype(int)
    weights, seen = random.uniform(0.1, 1, len(words)), np.ones(len(words), bool)
    draws = random.multinomial(300, np.full(300, 1 / 300), 2000)
    medians = [Ranks(ranks, weights * times[words], words, seen).median for times in draws]
    assert Ranks(ranks, weights, words, seen).interval() == pytest.approx(np.quantile(medians, (0.025, 0.975)), abs=20)


def test_a_share_with_no_pairs_ranks_nothing(tiny):
    found = RankTest(tiny, Share.HELD_OUT).ranks(whole_number_vectors(len(tiny.words)))
    assert len(found["all"]) == 0 and found["content"].summary() == {}
