import numpy as np
import pytest

from wordlab import engine
from wordlab.engine.analysis import ratios
from wordlab.engine.models import make_model
from wordlab.engine.models.vectors import Vectors

from ..conftest import train


def test_ratios_come_from_the_whole_text(ice):
    x, index = ice.whole.counts.dense(), ice.index
    occurrences = ice.with_options(holdout=0, weighting="uniform").counts.dense()
    for found in engine.ratios(ice, "Ice", "steam", ice.words):
        i, j, k = index["ice"], index["steam"], index[found.probe]
        assert (found.x_ik, found.p_jk) == pytest.approx((x[i, k], x[j, k] / x[j].sum()))
        assert (found.n_ik, found.n_jk) == (occurrences[i, k], occurrences[j, k])


def test_zero_counts_read_as_words():
    corpus = engine.load_corpus(text="ice cold\nsteam hot\nsilk hat\n" + "ice wet\nsteam wet\n" * 5, min_count=1)
    found = engine.ratios(corpus, "ice", "steam", ["cold", "hot", "silk", "wet"])
    assert [each.reading("ice") for each in found] == ["only with ice", "0", "neither", "1"]
    assert [each.is_shaky for each in found] == [True, True, True, False]


def test_suggested_probes_are_of_all_four_kinds():
    corpus = engine.load_corpus("sotu").whole
    found = {
        kind: engine.ratios(corpus, "war", "peace", probes)
        for kind, probes in ratios.suggest_probes(corpus, "war", "peace").items()
    }
    assert [len(each) for each in found.values()] == [2] * 4
    assert all(r.ratio > 5 for r in found["with i"]) and all(r.ratio < 0.2 for r in found["with j"])
    assert all(2 / 3 < r.ratio < 1.5 for r in found["both"] + found["neither"])
    assert "global" in [r.probe for r in found["both"]]


@pytest.mark.parametrize("target", ["log", "log1p"])
def test_glove_implies_the_counted_ratios(ice, target):
    run, probes = train(ice.whole, target=target, decay=0), ["solid", "gas", "water", "fashion"]
    implied = ratios.implied_ratios(ice.whole, run.model, run.vectors(), "ice", "steam", probes)
    assert implied == pytest.approx([each.ratio for each in engine.ratios(ice, "ice", "steam", probes)], rel=0.2)


def test_a_fitted_count_below_zero_implies_no_ratio(ice):
    ones = np.ones((len(ice.words), 1), np.float32)
    assert ratios.implied_ratios(
        ice, make_model("glove", target="log1p"), Vectors(ones, -ones), "ice", "steam", ["gas"]
    ) == [None]


def test_passages_skip_rare_words_as_the_window_does():
    corpus = engine.load_corpus(text="b rare a\na b b\nb\na", min_count=2, window=1, holdout=0)
    found, total = ratios.passages(corpus, "a", "b")
    assert total == 2 and {(" ".join(p.tokens), p.word, p.context, p.distance) for p in found} == {
        ("b rare a", 2, 0, 1),
        ("a b b", 0, 1, 1),
    }


@pytest.mark.parametrize("pair", [("war", "peace"), ("man", "woman")])
def test_suggested_probes_are_content_words(pair):
    corpus = engine.load_corpus("sotu")
    probes = [each.probe for each in engine.ratios(corpus, *pair)]
    assert len(probes) == 8 and all(len(probe) > 2 and corpus.index[probe] >= 100 for probe in probes)


def test_a_passage_marks_the_words_that_its_distance_leaves_out():
    corpus = engine.load_corpus(text="cat one two mid three dog\nmid cat\nmid dog", min_count=2, holdout=0)
    ((found,), _) = ratios.passages(corpus, "cat", "dog")
    assert found.dropped == [1, 2, 4] and found.distance == found.context - found.word - len(found.dropped) == 2


def test_two_close_words_share_telling_contexts():
    corpus = engine.load_corpus("sotu")
    shared = ratios.shared_contexts(corpus.whole, "tax", "taxes")
    assert {"excise", "income"} <= {each.context for each in shared} and min(
        corpus.index[e.context] for e in shared
    ) > 100
    (counted,) = engine.ratios(corpus, "tax", "taxes", shared[0].context)
    assert (shared[0].n_ik, shared[0].n_jk) == (counted.n_ik, counted.n_jk)
