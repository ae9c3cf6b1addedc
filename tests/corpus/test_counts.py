import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordlab import engine
from wordlab.engine import memory
from wordlab.engine.corpus import cache
from wordlab.engine.corpus.counts import count, expected_pairs, window_weights
from wordlab.engine.corpus.split import Share, chunk_shares
from wordlab.engine.errors import WordlabError

documents = st.lists(st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=25), min_size=1, max_size=6)


def brute_force(texts, words, window, weighting):
    counts = np.zeros((len(words), len(words)))
    for text in texts:
        kept = [words.index(token) for token in text if token in words]
        for here, word in enumerate(kept):
            for there, context in enumerate(kept):
                if 0 < abs(here - there) <= window:
                    counts[word, context] += 1 / abs(here - there) if weighting == "harmonic" else 1
    return counts


@given(documents, st.integers(1, 6), st.integers(1, 3), st.integers(0, 5), st.sampled_from(["harmonic", "uniform"]))
def test_counts_equal_brute_force(texts, window, min_count, cap, weighting):
    texts = [*texts, ["a"] * 3]
    options = {"window": window, "min_count": min_count, "max_vocab": cap, "weighting": weighting, "holdout": 0}
    corpus = engine.load_corpus(text="\n".join(map(" ".join, texts)), documents="lines", **options)
    frequency = {word: sum(text.count(word) for text in texts) for word in "abcdefg"}
    assert (
        corpus.words
        == sorted((w for w in frequency if frequency[w] >= min_count), key=lambda w: -frequency[w])[: cap or None]
    )
    wanted = brute_force(texts, corpus.words, window, weighting)
    np.testing.assert_allclose(corpus.counts.dense(), wanted, rtol=1e-6)
    assert corpus.counts.n_pairs == np.count_nonzero(wanted)
    assert corpus.training_total() == pytest.approx(wanted.sum())


@pytest.mark.parametrize("threads", [2, 7])
def test_threads_do_not_change_counts(ice, threads):
    many = count(ice.text(Share.TRAINING), len(ice.words), window_weights(10, "harmonic"), threads)
    np.testing.assert_array_equal(many.dense(), ice.counts.dense())


def test_one_long_line_splits_three_ways():
    corpus = engine.load_corpus(text=" ".join(f"w{n % 50}" for n in range(20_000)), holdout=0.2)
    assert [len(corpus.text(share).ids) for share in Share] == [16_000, 2000, 2000, 0]


def test_the_split_never_changes_and_smaller_shares_nest(ice):
    small, large = (chunk_shares(ice.tokens, holdout)[1] for holdout in (0.05, 0.2))
    assert (large[small != Share.TRAINING] == small[small != Share.TRAINING]).all()
    order = np.random.RandomState(2014).permutation(len(small))
    assert set(np.flatnonzero(small == Share.HELD_OUT)) == set(order[: round(len(small) * 0.025)])


def test_counts_are_cached_by_content_and_settings(tmp_path, home, monkeypatch):
    path = tmp_path / "a.txt"
    path.write_text("a b c a b c")
    first = engine.load_corpus(path, min_count=1, holdout=0).counts.dense()
    cache._in_memory.clear()
    with monkeypatch.context() as patched:
        patched.setattr("wordlab.engine.corpus.corpus.count", lambda *_: pytest.fail("counted twice"))
        np.testing.assert_array_equal(engine.load_corpus(path, min_count=1, holdout=0).counts.dense(), first)
    assert engine.load_corpus(path, min_count=1, holdout=0, window=1).counts.values.sum() == 10
    for cached in (home / "cache").iterdir():
        cached.write_bytes(cached.read_bytes()[:50])
    cache._in_memory.clear()
    np.testing.assert_array_equal(engine.load_corpus(path, min_count=1, holdout=0).counts.dense(), first)
    path.write_text("a b c a b d")
    assert "d" in engine.load_corpus(path, min_count=1).words


def test_a_text_that_is_no_file_leaves_nothing_in_the_cache():
    assert engine.load_corpus(text="my private diary", min_count=1).counts.n_pairs and not cache.cache_bytes()


def test_a_fraction_is_a_part_of_the_training_text_with_the_same_questions(ice):
    half, tenth = (ice.with_options(fraction=share) for share in (0.5, 0.1))
    assert half.counts.values.sum() / ice.counts.values.sum() == pytest.approx(0.5, abs=0.03)
    assert (tenth.counts.dense() <= half.counts.dense() + 1e-3).all() and tenth.words == ice.words
    np.testing.assert_array_equal(tenth.held_out.dense(), ice.held_out.dense())


def test_the_cache_keeps_to_its_cap(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "MAX_BYTES", 3000)
    for number in range(20):
        (tmp_path / "text.txt").write_text(f"a b w{number}")
        assert engine.load_corpus(tmp_path / "text.txt", min_count=1).counts.n_pairs == 6
    assert 1000 < cache.cache_bytes() <= 3000


def test_expected_pairs_is_right_for_words_in_random_order():
    ids = np.random.default_rng(0).zipf(1.3, 60_000) % 3000
    corpus = engine.load_corpus(text=" ".join(f"w{n}" for n in ids), min_count=1, holdout=0)
    assert expected_pairs(corpus.tokens.frequency, 10) == pytest.approx(corpus.counts.n_pairs, rel=0.1)


def test_counts_that_cannot_fit_are_refused_before_counting(ice, monkeypatch):
    monkeypatch.setattr(memory, "machine_memory", lambda: 1000)
    monkeypatch.setattr("wordlab.engine.corpus.corpus.count", lambda *_: pytest.fail("counted anyway"))
    with pytest.raises(WordlabError, match="Raise the minimum count"):
        _ = ice.counts
