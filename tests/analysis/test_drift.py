from dataclasses import replace

import numpy as np
import pytest

from wordlab import engine
from wordlab.engine.analysis.drift import random_halves

from ..conftest import brief, train


@pytest.fixture(scope="module")
def halves():
    corpus = engine.load_corpus("sotu", max_vocab=2500)
    size = len(corpus.tokens.starts) // 2
    parts = [
        replace(corpus.tokens, ids=corpus.tokens.ids[starts[0] : starts[-1]], starts=starts - starts[0])
        for starts in (corpus.tokens.starts[: size + 1], corpus.tokens.starts[size:])
    ]
    return [replace(corpus, tokens=tokens) for tokens in random_halves(*parts, seed=7)]


def test_two_swapped_words_come_out_on_top_and_few_others_pass_by_chance(halves):
    first, second = halves
    swap = {"navy": "school", "school": "navy"}
    swapped = replace(second, tokens=replace(second.tokens, words=[swap.get(w, w) for w in second.tokens.words]))
    found = engine.drift(*(train(corpus, "wordrank", preset="quick", dim=30) for corpus in (first, swapped)))
    assert list(found.columns) == ["word", "drift", "noise"] and set(found.word[:2]) == set(swap)
    assert len(found) > 2000 and np.mean(found.drift > found.noise) < 0.03


def test_texts_with_little_in_common_are_refused(ice):
    with pytest.raises(engine.WordlabError, match="too few to line them up"):
        engine.drift(brief(ice), brief("chinese"))


def test_random_halves_deal_whole_documents_unless_one_is_much_of_its_text():
    articles = [engine.load_corpus(text=[[f"{side}{n}"] * 300 for n in range(30)]).tokens for side in "ab"]
    one, other = random_halves(*articles)
    assert not set(one.words) & set(other.words) and {word[0] for word in one.words} == {"a", "b"}
    books = [engine.load_corpus(text=[[side] * 2000]).tokens for side in "ab"]
    assert all(sorted(half.words) == ["a", "b"] for half in random_halves(*books))
