from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from wordlab import engine
from wordlab.engine.corpus.split import Share, Stretches, stretches
from wordlab.engine.errors import WordlabError
from wordlab.engine.measures.relatedness import Relatedness, draw_questions

from ..conftest import brief


def cosine(first, second):
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


def test_the_score_equals_brute_force(ice):
    test, matrix = Relatedness(ice), np.random.default_rng(0).normal(size=(len(ice.words), 5))
    right = [cosine(matrix[w], matrix[c]) > cosine(matrix[w], matrix[decoy]) for w, c, decoy in test.questions]
    found = test.score(matrix)
    assert (found.value, found.covered, found.asked) == (pytest.approx(np.mean(right)), len(right), len(right))
    order = np.random.default_rng(0).permutation(len(matrix))
    assert test.score(matrix[order], [ice.words[at] for at in order]) == found


def test_every_question_follows_the_rule():
    corpus = engine.load_corpus("sotu")
    questions = Relatedness(corpus).questions
    text = stretches(corpus.tokens, len(corpus.tokens.words), 0.05, Share.HELD_OUT)
    near = set()
    for start, end in pairwise(text.starts):
        ids = text.ids[start:end].tolist()
        for gap in range(1, 11):
            near.update(zip(ids, ids[gap:], strict=False), zip(ids[gap:], ids, strict=False))
    word, neighbour, decoy = questions.T
    assert set(zip(word.tolist(), neighbour.tolist(), strict=True)) <= near
    assert questions.min() == 100 and ((word != neighbour) & (word != decoy)).all()
    assert set((decoy - neighbour).tolist()) == set(range(-50, 51)) - {0}
    assert (Relatedness(corpus.with_options(window=2, min_count=20)).questions == questions).all()


def test_an_occurrence_is_drawn_by_the_root_of_its_words_rarity():
    text = Stretches(np.tile(np.arange(4, dtype=np.int32), 1000), np.array([0, 4000]))
    drawn = Counter(draw_questions(text, np.array([1600, 400, 100, 100]), 0, 4)[:, 0].tolist())
    assert [drawn[word] / drawn[0] for word in (1, 2, 3)] == pytest.approx([2, 4, 4], rel=0.06)


def test_shuffled_vectors_and_frequency_alone_score_chance():
    corpus = engine.load_corpus("sotu")
    test, matrix = Relatedness(corpus), engine.vectors(brief(corpus, "wordrank", dim=16, epochs=2, draws=2_000_000))
    assert test.score(matrix).interval[0] > 0.53
    shuffled = [test.score(np.random.default_rng(seed).permutation(matrix)) for seed in range(20)]
    assert np.mean([each.value for each in shuffled]) == pytest.approx(0.5, abs=0.003)
    assert sum(each.interval[0] < 0.5 < each.interval[1] for each in shuffled) >= 17
    angle = np.log(np.arange(1, len(matrix) + 1)) / 4
    assert test.score(np.stack([np.cos(angle), np.sin(angle)], 1)).value == pytest.approx(0.5, abs=0.015)
    assert test.score(np.zeros_like(matrix)).value == 0.5


def test_missing_words_are_left_out_or_count_as_guesses(ice):
    test, matrix = Relatedness(ice), engine.vectors(brief(ice))[:40]
    covered, counted = test.score(matrix), test.score(matrix, count_missing=True)
    assert covered.covered == (test.questions.max(1) < 40).sum() < covered.asked
    assert counted.value - 0.5 == pytest.approx((covered.value - 0.5) * covered.covered / covered.asked)


def test_imported_vectors_are_scored_on_a_given_text_and_no_holdout_is_refused(ice, tiny, tmp_path):
    run = brief(ice)
    engine.export(run, tmp_path / "vectors.txt")
    imported = engine.import_file(tmp_path / "vectors.txt")
    assert engine.relatedness(imported, corpus=ice).value == pytest.approx(engine.relatedness(run).value, abs=1e-3)
    with pytest.raises(WordlabError, match="corpus="):
        engine.relatedness(imported)
    with pytest.raises(WordlabError, match="held-out share"):
        engine.relatedness(brief(tiny))
