import numpy as np
import pytest

from wordlab import engine
from wordlab.engine.measures.baselines import baseline_ranks
from wordlab.engine.measures.ranks import Ranks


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
