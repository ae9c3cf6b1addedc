import numpy as np
import pytest
from scipy.stats import entropy, ortho_group

from wordlab import engine
from wordlab.engine.analysis import topics
from wordlab.engine.arrays import unit_rows


@pytest.fixture
def planted():
    """Four topics of ten words, and forty fillers that are as frequent but turn up anywhere."""
    random = np.random.default_rng(0)
    lines = [
        " ".join(random.choice([f"t{topic}x{n}", f"filler{random.integers(40)}"]) for n in random.integers(10, size=8))
        for topic in random.integers(4, size=1500)
    ]
    return engine.load_corpus(text="\n".join(lines), holdout=0)


def test_topical_words_are_those_with_contexts_of_their_own(planted):
    chosen = topics.topical_words(planted.counts, 30, skip=0)
    assert len(chosen) == 30 and (np.diff(chosen) > 0).all()
    assert all(planted.words[number].startswith("t") for number in chosen)


def test_topicality_is_the_kl_divergence_less_its_trend(planted):
    x = planted.counts.dense().astype(float)[:, 5:]
    divergence, size = entropy(x, x.sum(0)[None], axis=1), np.log1p(x.sum(1))
    wanted = divergence - np.polyval(np.polyfit(size, divergence, 2), size)
    np.testing.assert_allclose(topics.topicality(planted.counts, np.arange(80), 5), wanted, atol=1e-5)


def test_the_commonest_words_are_left_out_unless_they_are_needed(planted):
    assert topics.topical_words(planted.counts, 30, skip=20).min() >= 20
    assert len(topics.topical_words(planted.counts, 75, skip=20)) == 75
    assert topics.topical_words(planted.counts, 500).tolist() == list(range(80))
    assert set(topics.topical_words(planted.counts, 10, among=np.arange(0, 80, 2)) % 2) == {0}


def test_clusters_are_the_planted_ones_whichever_model_comes_first():
    random, group = np.random.default_rng(0), np.repeat([2, 0, 1], [10, 30, 20])
    words = [f"{n}{'abc'[each]}" for n, each in enumerate(group)]
    first, second = (unit_rows(np.eye(6)[group] + random.normal(size=(60, 6)) * 0.15) for _ in range(2))
    for units in ([first, second], [second @ ortho_group.rvs(6, random_state=0), first]):
        found = topics.named_clusters(words, units, 3)
        assert found.of.tolist() == group.tolist()
        assert all(set(name.split(" · ")) <= set(found.members(at)) for at, name in enumerate(found.names))


def test_a_model_whose_vectors_all_point_one_way_has_an_equal_say():
    halves, thirds = np.eye(4)[np.arange(60) % 2], np.eye(4)[np.arange(60) % 3]
    found = topics.named_clusters([f"w{n}" for n in range(60)], [halves, unit_rows(1 + thirds / 100)], 2)
    other = topics.named_clusters([f"w{n}" for n in range(60)], [unit_rows(1 + halves / 100), thirds], 2)
    assert found.of.tolist() == other.of.tolist() == (np.arange(60) % 2).tolist()


@pytest.mark.parametrize("unit", [np.eye(3), np.zeros((40, 4)), np.ones((40, 1))])
def test_too_few_or_equal_vectors_make_one_cluster(unit):
    found = topics.named_clusters([f"w{n}" for n in range(len(unit))], [unit])
    assert not found.of.any() and len(found.names) == 1
