"""Each claim that a lesson's text makes about its figure, on the figure's own numbers."""

from statistics import fmean

import numpy as np
import pytest

from wordlab.engine.analysis import bias, distribution
from wordlab.engine.analysis.ratios import ratios, row
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.analysis.words import neighbours
from wordlab.engine.lessons import counting, eras, fitting, ladder, ranking, robustness, samples
from wordlab.engine.lessons.samples import sample, text
from wordlab.engine.models import make_model
from wordlab.engine.models.gradient import capped_power
from wordlab.engine.service.runtime import runtime
from wordlab.pages.lessons import derivation
from wordlab.pages.lessons import ranking as ranking_lesson


def trained(text_name, name, **settings):
    corpus = sample(text_name)
    return runtime.call(samples.trained, corpus, samples.brief(corpus, name, **settings))


def test_1_x_is_lopsided_halfway_and_symmetric_at_the_end():
    slid = counting.slide("the cat sat on the mat and the dog sat too", 2, "harmonic")
    assert not np.allclose(slid.counts(5), slid.counts(5).T) and np.allclose(slid.counts(11), slid.counts(11).T)


def test_1_the_worked_example_is_the_figures_first_view():
    slid = counting.slide("the cat sat on the mat and the dog sat too", 2, "harmonic")
    assert (len(slid.tokens), len(slid.words), slid.tokens[4]) == (11, 8, "the")
    assert dict(zip(slid.tokens[2:7], slid.added[4, 2:7], strict=True)) == {
        "sat": 0.5,
        "on": 1,
        "the": 0,
        "mat": 1,
        "and": 0.5,
    }
    the, sat, mat = map(slid.words.index, ("the", "sat", "mat"))
    assert (slid.counts(1)[the, sat], slid.counts(5)[the, sat]) == (0.5, 1)
    assert slid.counts(5)[the, mat] != slid.counts(5)[mat, the]


def test_2_common_water_and_rare_fashion_both_have_a_ratio_near_one():
    solid, gas, water, fashion = ratios(sample("ice-steam"), "ice", "steam", ["solid", "gas", "water", "fashion"])
    assert solid.ratio > 5 and gas.ratio < 0.2 and water.p_ik > 3 * fashion.p_ik
    assert 0.6 < water.ratio < 1.6 and 0.6 < fashion.ratio < 1.6
    assert set(
        list(counting.across_words(sample("ice-steam"), ["ice", "stone", "fog", "hat"], "steam", "solid"))[:2]
    ) == {"ice", "stone"}


def test_3_glove_gets_the_ratios_right_and_not_with_too_few_dimensions():
    def error(dim):
        fitted = trained("ice-steam", "glove", dim=dim, decay=0)
        _, counted, implied = fitting.counted_and_implied(sample("ice-steam"), fitted, "ice", "steam")
        return np.log(implied / counted).std() / np.log(counted).std()

    assert error(8) < 0.5 and error(1) > 1.3 * error(8)


def test_3_the_worked_example_agrees_with_the_counts_and_with_the_chart():
    corpus = sample("ice-steam")
    glove = trained("ice-steam", "glove", dim=derivation.DIM, decay=0)
    ice, steam = (fitting.fit_of(corpus, glove, word, derivation.PROBE) for word in ("ice", "steam"))
    assert ice.count == pytest.approx(corpus.counts.dense()[corpus.find("ice"), corpus.find("solid")], rel=1e-4)
    assert all(abs(each.score - np.log(each.count)) < 0.35 for each in (ice, steam))
    words, counted, implied = fitting.counted_and_implied(corpus, glove, "ice", "steam")
    at = words.index(derivation.PROBE)
    assert ice.implied_chance / steam.implied_chance == pytest.approx(implied[at], rel=1e-4)
    assert (ice.count / ice.total) / (steam.count / steam.total) == pytest.approx(counted[at])
    assert ice.dot - steam.dot == pytest.approx(np.log(implied[at]), abs=0.15)


def test_4_the_worked_weights():
    weights = capped_power(np.array([1, 10, 100, 10_000], np.float32), 100, 0.75)
    assert weights == pytest.approx([0.03, 0.18, 1, 1], abs=0.005)


def test_4_more_of_the_weight_makes_errors_smaller():
    def by_count(**settings):
        return fitting.by_count(sample("sotu"), trained("sotu", "glove", **settings))

    (counts, shares, errors), (_, equal_shares, equal_errors) = by_count(x_max=100), by_count(weight="uniform")
    assert equal_shares[counts < 3].sum() > 0.5 > shares[counts < 3].sum()
    assert (equal_errors > errors)[(counts > 30) & (counts < 3000)].all() and errors[0] > equal_errors[0]
    assert by_count(x_max=10_000, power=1)[1][counts > 30].sum() > 0.5 > equal_shares[counts > 30].sum()


def test_5_the_tail_is_more_of_the_loss_than_of_the_text_and_unbounded_squares_overflow():
    of_text, of_loss = fitting.tail_shares(*fitting.context_shares(sample("sotu"), trained("sotu", "skipgram"), "tax"))
    assert (of_loss[1:] > of_text[1:]).all()
    assert trained("sotu", "squared-error", max_slope=0).failure and not trained("sotu", "squared-error").failure
    counts = sample("sotu").counts.values
    assert counts.min() == pytest.approx(0.1) and counts.max() > 100_000


def test_5_squared_error_has_the_odd_neighbours():
    near = {name: set(dict(neighbours(Snapshot.of(trained("sotu", name)), "tax", 5))) for name in samples.STEPS}
    shared = {name: sum(len(own & other) for other in near.values()) for name, own in near.items()}
    assert min(shared, key=shared.get) == "squared-error"


def test_6_the_worked_table():
    found = ranking.rank_and_bounds(ranking_lesson.RIVALS, np.array([1, 1.1]))
    assert list(found["rank"]) == [1, 1] and found["hinge"][0] == 2.5 > found["hinge"][1]


def test_6_the_bounds_stay_above_the_rank_and_the_hinge_wants_a_whole_point():
    rivals = ranking_lesson.RIVALS
    grid = np.linspace(-3, 4, 281)
    found = ranking.rank_and_bounds(rivals, grid)
    assert (found["hinge"] >= found["rank"]).all() and (found["logistic"] > found["rank"] - 1e-6).all()
    lead = grid - rivals.max()
    assert (found["hinge"][(lead > 0) & (lead < 0.99)] > 0).all() and found["hinge"][-1] == 0 < found["logistic"][-1]


@pytest.mark.parametrize(("settings", "times"), [({"alpha": 1, "beta": 0}, 25.5), ({}, 1.25), ({"rho": "identity"}, 1)])
def test_7_the_step_against_one_rival(settings, times):
    first, last = (ranking.updates(make_model("wordrank", **settings), rank, 1)[0].g for rank in (1, 50))
    assert first / last == pytest.approx(times, abs=0.006)


def test_7_the_worked_gains_and_alpha_scales_the_step():
    losses = make_model("wordrank", alpha=1, beta=0).transform(np.array([3, 1, 53, 51]))
    assert losses[::2] - losses[1::2] == pytest.approx([1, 0.05], abs=0.005)
    small, large = (ranking.updates(make_model("wordrank", alpha=a, beta=11 - a), 3, 1)[0].g for a in (1, 10))
    assert large / small == pytest.approx(10)
    assert large == pytest.approx(-ranking.RATE * 10 / ((11 + 3) * np.log(2)))
    assert ranking.updates(make_model("wordrank", alpha=1, beta=0), 3, 1)[0].pull == pytest.approx(0.361, abs=5e-4)


def test_7_the_whole_pull_levels_off_and_only_alpha_plus_beta_matters():
    def pulls(**settings):
        fitted = trained("sotu", "wordrank", **settings)
        return distribution.bounds_of(Snapshot.of(fitted))

    sharp, usual = pulls(alpha=1, beta=0), pulls()
    assert sharp.pulls[-1] < 0.05 and sharp.whole_pulls.min() > 0.4 and sharp.whole_pulls.max() < 3
    assert usual.pulls[-1] < 0.3 and 3 < usual.whole_pulls[-1] < pulls(rho="identity").whole_pulls[-1] / 2
    one, other = (
        ranking.transform_curves(make_model("wordrank", alpha=a, beta=b), 3)[1] for a, b in ((1, 10), (10, 1))
    )
    assert np.ptp(one - other) < 1e-9


def test_7_stage_one_lowers_the_bound_and_stage_two_makes_it_meet_the_loss():
    history = trained("ice-steam", "wordrank", **ranking.STAGES, alpha=1, beta=0).history
    assert ranking.periods_that_fell(history) == [True] * 4
    assert [r["bound"] for r in history[2::2]] == pytest.approx([r["loss"] for r in history[2::2]], rel=1e-4)


def test_8_the_lead_grows_with_scarcity_and_vanishes_in_noise():
    curves = runtime.call(robustness.experiment, text("sotu"), 1)

    def lead(kind, level):
        return curves[kind, "wordrank"][level][0] - curves[kind, "glove"][level][0]

    assert lead("share", 0.1) > lead("share", 1.0) > 2 > lead("noise", 0.8)
    assert lead("share", 0.1) > lead("share", 0.03)
    assert all(abs(curves["noise", model][0.95][0] - 50) < 2 for model in robustness.MODELS)


def test_9_and_10_giving_up_brings_least_and_the_bias_is_in_the_counts():
    climbed = runtime.call(ladder.climb, text("sotu"), ladder.RUNGS, 1)
    related, rank = (ladder.shares_of_gain(climbed, measure) for measure in ("relatedness", "content_median"))
    assert related[0] > 0.7 and related[1] > related[2]
    assert min(rank[:2]) > 0.3 > rank[2]
    corpus, (seen, chance, rest) = text("sotu"), runtime.call(ladder.kinds_of_pairs, text("sotu"), "cancer")
    own = corpus.counts.rows(np.array([corpus.find("cancer")]))
    assert seen.size == own.n_pairs and seen.size + chance.size + rest.size == len(corpus.words)
    assert chance.size > 50 and np.mean(own.values <= 1) > 0.75

    x, y, a, b = (words.split() for words in next(iter(bias.STARTERS.values())))
    for rung in (ladder.RUNGS[0], ladder.RUNGS[-1]):
        found = bias.weat(corpus, Snapshot.of(climbed[rung][0]).embedding, x, y, a, b)
        assert found.effect > 1 and found.p < 0.01 and not found.missing
    men, women = (
        fmean(row(corpus.whole, corpus.find(w)).shares[list(map(corpus.find, y))].sum() for w in end) for end in (a, b)
    )
    assert women > men


def test_11_far_more_words_move_than_chance_would_give():
    found = runtime.call(eras.eras)
    assert fmean(each.drift > each.noise for each in found.drifts) > 0.1
    early, modern = (dict(neighbours(side, found.drifts[0].word, 6)) for side in found.sides)
    assert not early.keys() & modern.keys()
