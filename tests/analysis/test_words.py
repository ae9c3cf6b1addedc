import pytest

from wordlab.engine.analysis import words
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.errors import WordlabError

from ..conftest import train


def test_an_unknown_word_gets_close_spellings(ice):
    with pytest.raises(WordlabError, match="Close spellings: steam"):
        ice.find("staem")
    with pytest.raises(WordlabError, match="raise the vocabulary cap"):
        ice.with_options(max_vocab=3).find("steam")


def test_sums_are_parsed_and_never_evaluated():
    assert words.parse_sum("king−man + 0.5*woman") == [(1, "king"), (-1, "man"), (0.5, "woman")]
    assert words.parse_sum("-1984 + well-known", {"well-known"}) == [(-1, "1984"), (1, "well-known")]
    assert words.parse_sum("print(1)") == [(1, "print(1)")]
    for bad in ("", "a b", "a +", "a + * b", "a * 2"):
        with pytest.raises(WordlabError, match="Join words"):
            words.parse_sum(bad)


def test_arithmetic_and_named_axes():
    view = Snapshot.of(train("analogies"))
    assert words.arithmetic(view, words.parse_sum("king - man + woman"))[0][0] == "queen"
    across = words.on_axes(view, ["boy", "father", "girl", "mother"], [words.parse_axis("man king, woman queen")])[:, 0]
    assert across[:2].max() < across[2:].min()


def test_an_unknown_or_empty_word_is_named_and_the_rest_are_kept(ice):
    found, problems = words.known(ice, ["Ice", "staem", " ", "gas", "ice", "staem"])
    assert found == ["ice", "gas"] and len(problems) == 1 and "“staem”" in problems[0]
    terms, problems = words.known_terms(ice, words.parse_sum("ice - 2 * Solid + oops"))
    assert terms == [(1, "ice"), (-2, "solid")] and "“oops”" in problems[0]


@pytest.mark.parametrize(
    "typed", ["man is to king as woman is to", " man  IS TO king, as woman is to what?", "man king woman"]
)
def test_an_analogy_may_be_typed_as_it_is_said(typed):
    assert words.analogy_terms(typed) == "man king woman"
