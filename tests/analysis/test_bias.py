from itertools import combinations
from statistics import fmean, pstdev

import numpy as np
import pytest

from wordlab import engine
from wordlab.engine.analysis import bias
from wordlab.engine.analysis.snapshot import Snapshot

from ..conftest import train

X, Y = [f"job{letter}" for letter in "abcdef"], [f"chore{letter}" for letter in "abcdef"]
A, B = ["he", "him", "his"], ["she", "her", "hers"]


def synthetic(skew, seed):
    """X goes with A, and Y with B, in this share of the lines."""
    random, lines = np.random.default_rng(seed), []
    for _ in range(6000):
        is_x = random.random() < 0.5
        pronouns = A if (random.random() < skew) == is_x else B
        lines.append(
            [
                *random.choice(pronouns, 2),
                random.choice(X if is_x else Y),
                *(f"w{n}" for n in random.integers(40, size=3)),
            ]
        )
    return engine.load_corpus(text="\n".join(map(" ".join, lines)), tokenizer="whitespace")


def test_weat_equals_its_definition():
    run = train(synthetic(0.6, 0), "ppmi-svd")
    vector = dict(zip(run.words, engine.vectors(run).astype(float), strict=True))

    def cos(one, other):
        return vector[one] @ vector[other] / np.linalg.norm(vector[one]) / np.linalg.norm(vector[other])

    x, y = X[:2] + Y[:2], Y[2:] + X[2:3]
    s = {w: fmean(cos(w, a) for a in A) - fmean(cos(w, b) for b in B) for w in x + y}
    statistic = [sum(s[w] if w in part else -s[w] for w in s) for part in combinations(s, len(x))]
    found = engine.weat(run, [*x, "absent"], y, A, [*B, "Gone"])
    assert found.effect == pytest.approx((fmean(map(s.get, x)) - fmean(map(s.get, y))) / pstdev(s.values()), rel=1e-4)
    assert found.p == fmean(each >= statistic[0] for each in statistic) and found.missing == ["absent", "Gone"]
    with pytest.raises(engine.WordlabError, match="none of these: absent"):
        engine.weat(run, ["absent"], y, A, B)


@pytest.mark.parametrize("model", ["glove", "wordrank"])
def test_a_planted_bias_is_found_and_a_balanced_text_shows_none(model):
    run = train(synthetic(0.8, 0), model)
    planted = engine.weat(run, X, Y, A, B)
    assert planted.effect > 1.5 and planted.p < 0.005
    to_a, to_b = bias.most_skewed(run.corpus, Snapshot.of(run).embedding, A, B, 6)
    assert len(set(dict(to_a)) & set(X)) >= 5 and len(set(dict(to_b)) & set(Y)) >= 5
    assert np.median([engine.weat(train(synthetic(0.5, seed), model), X, Y, A, B).p for seed in range(5)]) > 0.1
