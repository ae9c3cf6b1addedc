"""The Compare and Words pages."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from wordlab import engine
from wordlab.engine.service.runtime import runtime
from wordlab.engine.storage.pins import Pins

from ..browser import go, press, settle, table, text, traces, until, visit
from ..conftest import brief, train


def test_compare_words_and_more_seeds(server, page):
    corpus = engine.load_corpus("analogies")
    runs = "&".join(f"run={train(corpus, name).id}" for name in ("glove", "wordrank", "lsa"))
    visit(page, f"{server.url}/words?{runs}&sum={quote('paris - france + italy')}")
    assert [cell.split()[0] for cell in table(page, "analogy")[0]] == ["queen"] * 3
    assert [cell.split()[0] for cell in table(page, "arithmetic")[0]] == ["rome"] * 3
    go(page, "Compare")
    assert "too few questions" in text(page) and "gap" in page.locator(".wl-verdict").inner_text()
    expect(page.get_by_text("The simple method to beat")).to_be_visible()
    press(page, "Against time")
    assert traces(page, "rank-time")[1]["name"] == "WordRank"
    press(page, "Disagreement")
    brief(corpus, "skipgram")
    page.get_by_role("button", name="Train two more seeds").dblclick()
    until(page, lambda: len(traces(page, "overlap")) == 3)
    expect(page.locator(".wl-progress")).to_have_count(0)
    settle(page)
    assert sorted(run.model.name for run in runtime.runs()[0] if run.model.seed) == ["glove"] * 2 + ["wordrank"] * 2

    box = page.get_by_test_id("stDataFrame").bounding_box()
    page.mouse.move(box["x"] + 50, box["y"] + 120, steps=3)
    page.mouse.click(box["x"] + 60, box["y"] + 125, delay=80)
    word = until(page, lambda: page.url.partition("clicked=")[2])
    page.reload()
    expect(page.get_by_text(f"Neighbours of “{word}”:")).to_be_visible()
    press(page, "Verdict")
    assert "means over 3 and 3 seeds" in text(page) and " to " in table(page, "seeds")[0][1]


def test_lesson_four_and_disagreement_each_keep_their_own_a(tab, ice):
    runs = [brief(ice, seed=seed, dim=4 + seed).id for seed in range(3)]
    visitor = tab("learn", lesson=4, run=runs, a=1.0).go("compare").set("View", "words")
    assert visitor.control("This run").value == 0 and visitor.go("learn").control("Power a").value == 1


def test_runs_on_two_texts_open_on_the_words_that_moved(tab):
    runs = [
        brief(engine.load_corpus(name, max_vocab=600), "wordrank", draws=10**6)
        for name in ("sotu-early", "sotu-modern")
    ]
    shown = tab("compare", run=[run.id for run in runs])
    word = "Any word that both texts use at least 20 times"
    assert shown.control(word).value in list(engine.drift(*runs).word[:20])
    assert "moved beyond chance" in shown.text and "apart" in shown.text
    assert len(shown.control(word).options) == len(engine.drift(*runs))
    [each for each in shown.set(word, "power").app.button if each.label == "Pin"][1].click().run()
    (pin,) = Pins().read()[0]
    assert "Near power in State of the Union" in pin.about and all("power" in row[1].text for row in pin.rows[1:])


@pytest.mark.parametrize(
    ("page", "query", "still_there"),
    [
        ("words", {"sum": "ice + oops"}, "arithmetic"),
        ("words", {"plot": "ice, oops, gas", "x": "ice stone oops, steam"}, "shared contexts"),
        (
            "words",
            {"view": "bias", "bias.a": "solid oops", "bias.b": "gas", "bias.x": "ice stone", "bias.y": "fog mist"},
            "weat",
        ),
        ("ratios", {"i": "oops"}, "ratios"),
        ("ratios", {"j": "", "probes": "gas, oops"}, "ratios"),
    ],
    ids=str,
)
def test_one_unknown_word_is_named_and_the_rest_is_shown(tab, ice, page, query, still_there):
    brief(ice)
    shown = tab(page, **query)
    assert "oops" in shown.text and shown.table(still_there)
    assert "plot" not in query or len(shown.chart("axes-1")["data"][0]["hovertext"]) == 2
