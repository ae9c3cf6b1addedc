"""Each claim that the new lessons of the first part make about their figures, on the figures' own numbers."""

import numpy as np
import pytest

from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.arrays import unit_rows
from wordlab.engine.lessons import analogies, meaning, stepping
from wordlab.engine.lessons.samples import REAL, sample, text
from wordlab.engine.service.runtime import runtime
from wordlab.pages.lessons import short_vectors, steps, vectors
from wordlab.pages.lessons.analogies import PLANTED, QUESTIONS

from .test_claims import trained


@pytest.fixture
def svd():
    return trained(REAL, "ppmi-svd", dim=short_vectors.DIMS[-1], smoothing=meaning.UNSMOOTHED).vectors()


@pytest.mark.parametrize("puzzle", vectors.PUZZLES.values(), ids=lambda puzzle: puzzle.word)
def test_12_words_that_are_used_alike_have_like_rows_and_like_strips(puzzle, svd):
    corpus = text(REAL).whole
    passages = meaning.passages_of(corpus, puzzle.word, 5)
    assert len(passages) == 5 and all(puzzle.word in each for each in passages) and corpus.options.window == 10
    word, like, unlike = (
        np.array(meaning.sightings(corpus, each, puzzle.contexts.split()))
        for each in (puzzle.word, puzzle.like, puzzle.unlike)
    )
    assert min(word[:3].min(), like[:3].min()) > max(word[3:].max(), like[3:].max())
    assert unlike[3:].min() > unlike[:3].max()
    words, strips, cosines = meaning.near_and_unrelated(sample(REAL), svd.word[:, : vectors.DIM], puzzle.word)
    assert words[0] == puzzle.word and puzzle.like in words[1:5] and strips.shape == (7, 20)
    assert cosines[1:5].min() > 0.75 and np.abs(cosines[5:]).max() < 0.01


def test_13_raw_counts_favour_the_and_pmi_does_not():
    corpus = sample(REAL)
    common, telling = meaning.surprises(corpus, "navy", 3)
    assert [each.context for each in common] == ["the", "of", "and"] and common[0].times < 2 < 10 < telling[0].times
    rows = unit_rows(corpus.counts.dense())
    assert np.median(rows @ rows.T) > 0.8
    fleet = {"army", "naval", "ships", "officers", "vessels"}
    raw, by_pmi = (
        dict(meaning.closest(corpus, m, "navy")) for m in (corpus.counts.dense(), meaning.ppmi_table(corpus))
    )
    assert min(raw.values()) > 0.97 and len(fleet & set(raw)) <= 2 and len(fleet & set(by_pmi)) >= 4
    for each in (*common, *telling):
        assert each.pmi == pytest.approx(
            meaning.ppmi_table(corpus)[corpus.find("navy"), corpus.find(each.context)], 1e-3
        )


def test_13_two_dimensions_blur_the_topics_and_twenty_show_them(svd):
    corpus = sample(REAL)
    topics = np.arange(len(short_vectors.CORNER)) // 4
    same = topics[:, None] == topics

    def contrast(dim):
        _, rebuilt = meaning.corner(corpus, svd, short_vectors.CORNER, dim)
        return rebuilt[same].mean() - rebuilt[~same].mean()

    def near(dim):
        return {"army", "naval", "officers"} & set(dict(meaning.closest(corpus, svd.word[:, :dim], "navy")))

    assert contrast(20) > 3 * contrast(2) and not near(2) and len(near(20)) == 3 and len(corpus.words) == 1000


def descent_of(name):
    return runtime.call(stepping.descend, text(REAL).whole, steps.WORDS, name)


@pytest.mark.parametrize("name", stepping.RATES)
def test_14_the_loss_falls_and_words_of_a_topic_come_to_point_one_way(name):
    descent = descent_of(name)
    first = steps.numbers_of(descent, name, 0)
    assert first["new_loss"] < first["loss"] and first["new_score"] > first["score"]
    assert descent.mean_losses[-1] < 0.75 * descent.mean_losses[0] and len(descent.u[:: stepping.EPOCH]) == 21
    same = np.arange(12)[:, None] // 4 == np.arange(12) // 4
    before, after = (unit_rows(u) @ unit_rows(u).T for u in descent.u[[0, -1]])
    assert after[same].mean() > 0.85 > 0.5 > before[same].mean() and after[~same].mean() < 0.4


def test_14_the_worked_step_is_the_step_that_the_models_loss_takes():
    glove, skipgram = descent_of("glove"), descent_of("skipgram")
    for step in (0, 1, 300):
        word, context = glove.pairs[step]
        said = steps.numbers_of(glove, "glove", step)
        u, v = glove.u[step, word], glove.v[step, context]
        assert said["loss"] == pytest.approx(said["error"] ** 2, abs=1e-4)
        np.testing.assert_allclose(glove.u[step + 1, word], u + said["share"] * v, atol=1e-5)
        np.testing.assert_allclose(glove.v[step + 1, context], v + said["share"] * u, atol=1e-5)
        said = steps.numbers_of(skipgram, "skipgram", step)
        assert said["loss"] == pytest.approx(-np.log(said["chance"]))
    moved = [sum((path[1] != path[0]).any(1).sum() for path in (each.u, each.v)) for each in (glove, skipgram)]
    assert moved == [2, 13]


@pytest.mark.parametrize("analogy", PLANTED)
def test_15_a_planted_analogy_is_nearly_a_parallelogram(analogy):
    snapshot = Snapshot.of(trained("analogies", "glove"))
    *question, expected = analogy.split()
    a, b, c, d = analogies.parallelogram(snapshot, analogy.split())
    assert analogies.place_of(snapshot, question, expected) == 1
    assert np.linalg.norm(b - a + c - d) < 0.3 * np.linalg.norm(d - a)


def test_15_own_words_come_first_more_text_helps_and_king_still_fails():
    least, *_, whole = runtime.call(analogies.on_more_text, text(REAL))
    asked = [(each.split()[:3], each.split()[3]) for each in QUESTIONS]
    own_first = [analogies.answers(whole, question, 1, leave_out=False)[0][0] in question for question, _ in asked]
    assert own_first[0] and sum(own_first) >= 3
    places = [[analogies.place_of(each, *one) for each in (least, whole)] for one in asked]
    assert all(last < first for first, last in places) and places[0][1] <= 2 and places[-1][1] > 10
    corpus = whole.corpus
    assert corpus.training_frequency[corpus.find("queen")] < 20 and meaning.sightings(corpus, "king", ["luther"])[0] > 2
    assert len(corpus.tokens.ids) == pytest.approx(2e6, rel=0.05)
