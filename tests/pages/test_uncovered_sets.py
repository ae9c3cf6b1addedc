"""A test set that covers none of a text's words is left out with a reason, and is no empty row, column or choice."""

import random

import pytest

from wordlab import engine
from wordlab.engine.measures.questions import STANDARD

from ..conftest import brief

REASON = "are left out, since the vocabulary covers none of their questions"


def chinese(**options):
    words = [f"{first}{second}" for first in "天地山水风云花草" for second in "人心色光声气"]
    chance = random.Random(0)
    text = "\n".join(" ".join(chance.choices(words, k=20)) for _ in range(300))
    return engine.load_corpus(text=text, **options)


@pytest.fixture
def runs():
    corpus = chinese()
    return [brief(corpus, name).id for name in ("glove", "wordrank")]


def test_compare_has_no_row_or_choice_for_them(tab, runs):
    visitor = tab("compare", run=runs)
    assert f"WS-353, SimLex-999 and Google analogies {REASON}" in visitor.text
    assert not any(row[0].startswith(tuple(STANDARD)) for row in visitor.table("scoreboard"))
    assert not any("section" in each.label for each in visitor.app.expander)
    visitor.set("View", "time")
    assert f"WS-353 and SimLex-999 {REASON}" in visitor.text
    assert "Test set" not in [each.label for each in visitor.app.selectbox]


def test_tune_offers_them_as_goals_only_for_a_text_that_they_cover(tab, runs):
    visitor = tab("tune", corpus="saved", text_of=runs[0], goal="WS-353")
    assert visitor.control("Goal").options == ["Content rank", "Relatedness", "Rank over all pairs"]
    assert REASON in visitor.text
    english = tab("tune", corpus="sotu-early", goal="WS-353")
    assert english.control("Goal").value == "WS-353" and REASON not in english.text


def test_runs_has_no_empty_column(tab, runs):
    brief(chinese(holdout=0))
    visitor = tab("runs")
    assert "with nothing held out" in visitor.text
    assert not any("–" in row for name in ("runs", "runs 2") for row in visitor.table(name))
