import re

import numpy as np
import pytest

from wordlab import engine
from wordlab.engine.arrays import unit_rows
from wordlab.engine.service.runtime import runtime
from wordlab.engine.transformer.network import Transformer
from wordlab.engine.transformer.senses import uses_of

MONEY = r"rates? of interest|interest rates?|principal (and|or) interest|(pay|cent|bearing an?) interest"
PUBLIC = r"(public|national|general|common) interest|in the interest of"


def test_minilm_starts_from_one_vector_and_parts_the_senses_of_interest(minilm):
    uses = runtime.call(uses_of, minilm, engine.load_corpus("sotu"), "interest")
    assert uses.mean_cosine(0) > 0.98 and uses.mean_cosine(-1) < 0.8
    spread = np.linalg.norm(uses.points, axis=2).mean(1)
    assert spread[0] < spread[-2] / 3

    money, public = (
        np.array([at for at, passage in enumerate(uses.passages) if re.search(sense, str(passage))])
        for sense in (MONEY, PUBLIC)
    )
    assert min(len(money), len(public)) >= 8
    money_group = np.bincount(uses.groups[money]).argmax()
    assert (uses.groups[money] == money_group).mean() > 0.85
    assert (uses.groups[public] == money_group).mean() < 0.1

    def gap(layer):
        """How much more alike two uses of one sense are than two of different senses."""
        unit = unit_rows(uses.layers[layer])
        return np.sum((unit[money].mean(0) - unit[public].mean(0)) ** 2) / 2

    assert gap(0) < 0.01 and gap(-2) > 0.05


def test_each_row_is_the_words_own_pieces_whatever_else_is_in_the_batch(small):
    corpus = engine.load_corpus(text=["the dog sat on the cats", "cats sat"], min_count=1, holdout=0)
    found = engine.in_context(corpus, "Cats", model=small, layer=-1)
    assert found.passages == ["the dog sat on the cats", "cats sat"]
    transformer = Transformer.load(small)
    alone = transformer.network(**transformer.tokenizer("cats sat", return_tensors="pt")).last_hidden_state
    assert found.vectors[1] == pytest.approx(alone[0, 1:3].mean(0).detach().numpy(), abs=1e-5)  # cat, ##s


@pytest.mark.parametrize(
    ("asked", "told"), [({"layer": 3}, "layers are 0 to 2"), ({"most": 0}, "from 1 up"), ({"word": "cow"}, "is not in")]
)
def test_bad_arguments_are_named(small, tiny, asked, told):
    with pytest.raises(engine.WordlabError, match=told):
        engine.in_context(tiny, **{"word": "cat", "model": small, **asked})
