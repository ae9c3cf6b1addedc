import numpy as np
import pytest

from wordlab import engine
from wordlab.engine.analysis import distribution
from wordlab.engine.analysis.snapshot import Snapshot

from ..conftest import brief


def test_the_distribution_agrees_with_the_history_and_its_parts_add_up():
    corpus = engine.load_corpus("sotu", max_vocab=400, window=2)
    run = brief(corpus, "wordrank")
    whole, seen, unseen = (engine.ranks(run, pairs) for pairs in ("held-out", "seen", "unseen"))
    assert whole["mrr"] == pytest.approx(run.history[-1]["mrr"])
    assert unseen["pairs"] == np.count_nonzero((corpus.held_out.dense() > 0) & (corpus.counts.dense() == 0))
    assert seen["pairs"] + unseen["pairs"] == whole["pairs"] and seen["median"] < unseen["median"]
    found = distribution.ranks_of(Snapshot.of(run), corpus)["all"]
    assert sum(len(distribution.part(found, "held-out", band, 400)) for band in distribution.BANDS) == whole["pairs"]
    assert distribution.doubling_shares(found, 400)[1].sum() == pytest.approx(1)
    bounds = distribution.bounds_of(Snapshot.of(run))
    assert (bounds.bounds >= bounds.ranks).all() and bounds.pulls[-1] < bounds.pulls[0]
