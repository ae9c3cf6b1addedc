import numpy as np
import pytest
from scipy.stats import ortho_group

import engine
from engine.analysis import compare, distribution, maps, projection, ratios, words
from engine.analysis.umap_client import Projector, UmapSettings
from engine.analysis.view import View
from engine.arrays import unit_rows
from engine.corpus.source import Source
from engine.errors import WordlabError
from engine.lessons import counting, ranking, robustness
from engine.models import make_model
from engine.models.vectors import Vectors

from ..conftest import brief, train, wait_until

RANDOM = np.random.default_rng(0)


def imported(matrix, names=None):
    lines = (
        f"{name} {' '.join(map(str, row))}\n"
        for name, row in zip(names or [f"w{n}" for n in range(len(matrix))], matrix, strict=True)
    )
    return View.of(engine.import_file(Source.from_text("".join(lines))))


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
    assert "world" in [r.probe for r in found["both"]]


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


def test_an_unknown_word_gets_close_spellings(ice):
    with pytest.raises(WordlabError, match="Close spellings: steam"):
        ice.find("staem")
    with pytest.raises(WordlabError, match="raise the vocabulary cap"):
        ice.with_options(max_vocab=3).find("steam")


def test_the_distribution_agrees_with_the_history_and_its_parts_add_up():
    corpus = engine.load_corpus("sotu", max_vocab=400, window=2)
    run = brief(corpus, "wordrank")
    whole, seen, unseen = (engine.ranks(run, pairs) for pairs in ("held-out", "seen", "unseen"))
    assert whole["mrr"] == pytest.approx(run.history[-1]["mrr"])
    assert unseen["pairs"] == np.count_nonzero((corpus.held_out.dense() > 0) & (corpus.counts.dense() == 0))
    assert seen["pairs"] + unseen["pairs"] == whole["pairs"] and seen["median"] < unseen["median"]
    found = distribution.model_distribution(View.of(run), False)
    assert sum(found.part("held-out", band)[1] for band in distribution.BANDS) == whole["pairs"]
    assert distribution.doubling_shares(found.part("held-out")[0], 400)[1].sum() == pytest.approx(1)
    bounds = distribution.rank_bounds(View.of(run))
    assert (bounds.bounds >= bounds.ranks).all() and bounds.pulls[-1] < bounds.pulls[0]


def test_sums_are_parsed_and_never_evaluated():
    assert words.parse_sum("king−man + 0.5*woman") == [(1, "king"), (-1, "man"), (0.5, "woman")]
    assert words.parse_sum("-1984 + well-known", {"well-known"}) == [(-1, "1984"), (1, "well-known")]
    assert words.parse_sum("print(1)") == [(1, "print(1)")]
    for bad in ("", "a b", "a +", "a + * b", "a * 2"):
        with pytest.raises(WordlabError, match="Join words"):
            words.parse_sum(bad)


def test_arithmetic_and_named_axes():
    view = View.of(train("analogies"))
    assert words.arithmetic(view, words.parse_sum("king - man + woman"))[0][0] == "queen"
    across = words.on_axes(view, ["boy", "father", "girl", "mother"], [("man", "woman")])[:, 0]
    assert across[:2].max() < across[2:].min()


def test_a_rotated_copy_aligns_exactly_and_overlaps_fully():
    matrix = RANDOM.normal(size=(300, 10)) * np.arange(10, 0, -1)
    first, turned, other = views = [
        imported(m) for m in (matrix, 3 * matrix @ ortho_group.rvs(10, random_state=1), RANDOM.normal(size=(300, 10)))
    ]
    assert compare.disagreement(first, turned, views).band_means() == [1, 1, 1]
    assert compare.disagreement(first, other, views).overlaps.mean() < 0.1
    one, two, three = maps.lay_out(views, maps.sheet(views, 200), 2, ["w250"], None)
    np.testing.assert_allclose(one.points, two.points, atol=1e-4)
    assert one.words[-1] == "w250" and np.abs(one.points - three.points).mean() > 0.1


def test_frames_that_only_turn_stand_still():
    matrix = RANDOM.normal(size=(50, 6))
    frames = projection.glide(
        [matrix @ ortho_group.rvs(6, random_state=n) for n in range(3)] + [matrix], projection.pca(matrix, 2)
    )
    np.testing.assert_allclose(frames[0], frames[-1], atol=1e-9)


def test_a_faithful_picture_keeps_all_neighbours_and_a_random_one_few():
    flat = unit_rows(RANDOM.normal(size=(200, 2)))
    unit = np.pad(flat, ((0, 0), (0, 6))) @ ortho_group.rvs(8, random_state=0)
    assert projection.kept_neighbours(unit, projection.pca(unit, 2)(unit)) == 1
    assert projection.kept_neighbours(unit, RANDOM.normal(size=(200, 2))) < 0.1


def test_umap_answers_from_its_own_process_and_keeps_planted_clusters():
    projector, group = Projector(), np.arange(120) % 3
    unit = unit_rows(np.eye(8)[group] + RANDOM.normal(size=(120, 8)) * 0.1).astype(np.float32)
    with pytest.raises(WordlabError, match="at least 10 words"):
        projector.ask([unit[:5]], 2, UmapSettings())
    (request,) = projector.ask([unit], 3, UmapSettings())
    wait_until(lambda: request.has_ended, 600)
    distances = np.linalg.norm(request.points[:, None] - request.points, axis=2) + 1e9 * np.eye(120)
    assert request.points.shape == (120, 3) and (group[distances.argmin(1)] == group).all()
    assert projector.ask([unit], 3, UmapSettings()) == [request]
    projector._process.stdin.close()
    assert projector._process.wait(30) == 0


def test_runs_that_differ_are_compared_on_what_they_share(ice):
    first, second = brief(ice), brief(ice.with_options(max_vocab=40, holdout=0.2))
    assert [told.split(" (")[0] for told in compare.caveats([first, second])] == [
        "These runs differ in vocabulary",
        "These runs differ in held-out share",
    ]
    test = compare.shared_test([first, second])
    assert (len(test.words), test.options.holdout) == (40, 0.05)
    assert compare.shared_words([View.of(first), View.of(second)]) == ice.words[:40]
    with pytest.raises(WordlabError, match="different texts"):
        compare.shared_test([first, brief("analogies")])
    twin = brief(ice, seed=1)
    assert compare.twin_of(first, [first, second, brief(ice, seed=1, dim=3), twin]) is twin
    assert compare.twin_of(engine.resume(first, 1, progress=False), [twin]) is None


def test_the_sliding_window_ends_on_the_engines_counts():
    sentence = "the cat sat on the mat and the dog sat too"
    corpus, slid = (
        engine.load_corpus(text=sentence, min_count=1, window=3, holdout=0),
        counting.slide(sentence, 3, "harmonic"),
    )
    order = [corpus.index[word] for word in slid.words]
    np.testing.assert_allclose(slid.counts(11), corpus.counts.dense()[np.ix_(order, order)], rtol=1e-6)


def test_the_lessons_update_shows_the_numbers_that_the_kernel_used():
    model = make_model("wordrank", alpha=1, beta=0)
    for update in ranking.updates(model, 3, 8):
        (u, v, rival), g = update.before, update.g
        np.testing.assert_allclose(update.after, [u - g * (v - rival), v - g * u, rival + g * u], atol=1e-6)
    assert ranking.updates(model, 1, 1)[0].g / ranking.updates(model, 50, 1)[0].g == pytest.approx(25.5)


def test_the_experiment_shrinks_and_mixes_the_counts(ice):
    corpus, total = ice.whole, ice.whole.counts.values.sum()
    assert robustness.shrunk(corpus, 0.2, RANDOM).values.sum() == pytest.approx(0.2 * total, rel=0.05)
    np.testing.assert_array_equal(robustness.noisy(corpus, 0, RANDOM).dense(), corpus.counts.dense())
    mixed = robustness.noisy(corpus, 0.5, RANDOM)
    assert (
        mixed.values.sum() == pytest.approx(total, rel=1e-4)
        and mixed.n_pairs > 1.5 * corpus.counts.n_pairs
        and mixed.values.min() > 0
    )
