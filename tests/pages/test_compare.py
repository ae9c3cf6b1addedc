"""The Compare page."""

from urllib.parse import quote

import engine

from ..browser import go, press, table, text, traces, until, visit
from ..conftest import train


def test_compare_words_and_a_second_seed(server, page):
    corpus = engine.load_corpus("analogies")
    runs = "&".join(f"run={train(corpus, name).id}" for name in ("glove", "wordrank", "lsa"))
    visit(page, f"{server.url}/words?{runs}&sum={quote('paris - france + italy')}")
    assert [cell.split()[0] for cell in table(page, "analogy")[0] + table(page, "arithmetic")[0]] == ["queen"] * 3 + [
        "rome"
    ] * 3
    go(page, "Compare")
    assert "too few questions" in table(page, "scoreboard")[0][1] and "no context scores" in text(page)
    press(page, "Against time")
    assert len(traces(page, "rank-time")) == 2
    press(page, "Disagreement")
    press(page, "Train a second seed of GloVe")
    until(
        page,
        lambda: (
            [trace["name"] for trace in traces(page, "overlap")] == ["GloVe against WordRank", "Two seeds of GloVe"]
        ),
    )
